// Builds dist/esm, dist/cjs and dist/command. `--no-types` leaves out the declarations, which take most of the time.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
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
    // Or an inlined constant leaves a bare import behind, which users' bundlers warn of.
    optimization: { inlineConst: false },
    output: { dir: `dist/${format}`, format, preserveModules: true, preserveModulesRoot: "src" },
  });
  writeFileSync(`dist/${format}/package.json`, JSON.stringify({ type, sideEffects: false }));
}

// The command carries its own packages, so that they are no dependency of those who only import.
// It carries the library too, and so starts sooner than it would by loading each module.
const { output } = await build({
  input: ["examples/command/main.ts", "examples/command/worker.ts"],
  external: (id) => Object.hasOwn(manifest.dependencies, id.split("/")[0]),
  platform: "node",
  transform: { define: { __filename: "import.meta.url" } },
  resolve: { alias: { "evo-ids": resolve("src/index.ts") } },
  output: { dir: "dist/command" },
});
chmodSync(manifest.bin["evo-ids"], 0o755);
const bundled = output.flatMap(({ moduleIds }) =>
  moduleIds.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
);
const licences = [...new Set(bundled)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const text = file
    ? readFileSync(`${folder}/${file}`, "utf8")
    : `Copyright ${author.name ?? author}`;
  return `# ${name} (${license})\n\n${text}`;
});
writeFileSync("dist/command/LICENSES.md", licences.join("\n\n"));

if (!process.argv.includes("--no-types")) {
  const compiler = "node_modules/typescript/bin/tsc";
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
  cpSync("dist/esm", "dist/cjs", { recursive: true, filter: (path) => !/\.js(on)?$/.test(path) });
}
