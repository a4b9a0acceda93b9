// Builds dist/esm and dist/cjs. `--no-types` leaves out the declarations, which take most of the time.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.values(manifest.exports).flatMap(
  (subpath) => subpath.import?.replace(/^\.\/dist\/esm\/(.*)\.js$/, "src/$1.ts") ?? [],
);
const isPackage = (id) => /^[@a-z][^:]*$/.test(id);

rmSync("dist", { recursive: true, force: true });

for (const [format, type] of Object.entries({ esm: "module", cjs: "commonjs" })) {
  // One file for each module, so that subpaths share one copy and bundlers drop whole files.
  // Rolldown's CommonJS exports are plain properties. Behind esbuild's getters, training is far slower.
  await build({
    input: entries,
    external: isPackage,
    platform: "neutral",
    output: { dir: `dist/${format}`, format, preserveModules: true, preserveModulesRoot: "src" },
  });
  writeFileSync(`dist/${format}/package.json`, JSON.stringify({ type, sideEffects: false }));
}

if (!process.argv.includes("--no-types")) {
  const compiler = "node_modules/typescript/bin/tsc";
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
  cpSync("dist/esm", "dist/cjs", { recursive: true, filter: (path) => !/\.js(on)?$/.test(path) });
}
