import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** Compiles the command from its sources into a folder, and returns its script. */
export function bundleCommand(outdir: string) {
  const source = (name) =>
    fileURLToPath(new URL(`../../examples/command/${name}.ts`, import.meta.url));
  buildSync({
    entryPoints: [source("main"), source("worker")],
    outdir,
    bundle: true,
    platform: "node",
    format: "esm",
    // Its packages are CommonJS.
    define: { __filename: "import.meta.url" },
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  });
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
  return join(outdir, "main.js");
}
