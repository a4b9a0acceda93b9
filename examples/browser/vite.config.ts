import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

// No script may call eval. Graphviz, which lays out the CGP graph, is WebAssembly; Plot adds a style.
const policy = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
].join("; ");

export default defineConfig({
  resolve: { alias: { "evo-ids": fileURLToPath(new URL("../../src/index.ts", import.meta.url)) } },
  worker: { format: "es" },
  // A header, since a worker does not inherit the policy of a page's <meta>.
  preview: { host: "127.0.0.1", headers: { "Content-Security-Policy": policy } },
});
