import { defineConfig } from "vite";

// Phaser alone is 1.5 MB.
export default defineConfig({ build: { chunkSizeWarningLimit: 2000 } });
