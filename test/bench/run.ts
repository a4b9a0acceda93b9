// npm run bench [-- FILE [SECTION…]], or npm run papers. Each file gets a fresh process, in which
// "evo-ids" is the built package. It is plain Node: tsx detaches an ArrayBuffer, after which V8
// checks for that at every use of a typed array. IDS_BUILD=require times the CommonJS build.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const files = [
  "methods",
  "builds",
  "cgp",
  "ga",
  "misuse",
  "rules",
  "signatures",
  "scorecard",
  "stacking",
  "fuzzy",
  "clustering",
  "formats",
  "windows",
  "export",
  "threads",
  "scale",
];
const papers = ["cgp", "stacking", "fuzzy", "misuse", "clustering"];
const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const tsconfig = here("tsconfig.json");
const commonJs = here("../../dist/cjs/index.js");
const build =
  process.env.IDS_BUILD === "require"
    ? { alias: { "evo-ids": commonJs }, external: [commonJs] }
    : {};

const [asked, ...sections] = process.argv.slice(2);
if (asked && asked !== "papers" && !files.includes(asked)) {
  throw new Error(`No benchmark ${asked}. There are: papers, ${files.join(", ")}`);
}
const jobs =
  asked === "papers"
    ? papers.map((file) => [file, "paper"])
    : asked
      ? [[asked, ...sections]]
      : files.map((file) => [file]);

console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0].model}`);
for (const [file, ...args] of jobs) {
  console.log(`\n## ${file}`);
  const outfile = here(`${file}.built.mjs`);
  buildSync({
    entryPoints: [here(`${file}.ts`)],
    outfile,
    tsconfig,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    ...build,
  });
  const { status } = spawnSync(process.execPath, [outfile, ...args], {
    stdio: "inherit",
    env: { ...process.env, TSX_TSCONFIG_PATH: tsconfig },
  });
  rmSync(outfile);
  if (status !== 0) process.exitCode = 1;
}
