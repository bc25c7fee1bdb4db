import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  base: "./",
  resolve: { conditions: ["footfall-source", ...defaultClientConditions] },
  // Phaser alone is 1.5 MB. It loads while the player types a name.
  build: {
    outDir: "../dist/page",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1800,
    rolldownOptions: { input: ["index.html", "ops/index.html"] },
  },
});
