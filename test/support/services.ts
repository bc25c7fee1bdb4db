// The services that tests run against: those of the benchmarks, and nginx.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { find, isListening, launchService, temporaryFolder } from "../../loadtest/services.ts";

export * from "../../loadtest/services.ts";

/** Runs deploy/nginx.conf with a self-signed certificate, changing only its ports and paths. */
export async function startNginx(port, processPorts) {
  const folder = temporaryFolder();
  // Under root, its workers are another user.
  chmodSync(folder, 0o755);
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1";
  const files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem";
  execFileSync(find("openssl", "openssl"), `${request} ${files}`.split(" "), { cwd: folder, stdio: "pipe" });
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/footfall/tls", folder)
    .replace(/:(2567|2568)\b/g, (_, shipped) => `:${processPorts[shipped - 2567]}`);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
  const main = `daemon off; pid nginx.pid; events {} http { access_log off; ${paths.join(" ")}\n${site} }`;
  writeFileSync(join(folder, "nginx.conf"), main);
  const words = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  const run = await launchService(find("nginx", "nginx-light"), words, () => isListening(port), {
    stopSignal: "SIGTERM",
  });
  const certificate = readFileSync(join(folder, "fullchain.pem"), "utf8");
  return Object.assign(run, { url: `https://127.0.0.1:${port}`, certificate });
}
