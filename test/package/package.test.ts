import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { createProject, root, run } from "./project.js";

vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

const projects = { tarball: createProject(), git: createProject() };
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tarball = join(projects.tarball.folder, `evo-ids-${manifest.version}.tgz`);

beforeAll(() => {
  run(root, "npm", "pack", "--pack-destination", projects.tarball.folder);
  projects.tarball.install(tarball, "fast-check", "@types/node@20");
  // Without the optional peer, which the root entry must not need.
  projects.git.install(`git+${pathToFileURL(root)}`);
});

afterAll(() => {
  for (const { folder } of Object.values(projects)) rmSync(folder, { recursive: true });
});

test("publint and attw find nothing wrong", () => {
  expect(run(root, "npx", "publint", "--strict", tarball)).toContain("All good");
  expect(run(root, "npx", "attw", tarball)).toContain("No problems found");
});

test("every module with an index has a subpath", () => {
  const indexes = readdirSync(join(root, "src"), { recursive: true }).filter((file) =>
    file.endsWith("index.ts"),
  );
  const entries = Object.values(manifest.exports).flatMap((entry) => entry.import ?? []);
  expect(entries.sort()).toEqual(indexes.map((file) => `./dist/esm/${file.slice(0, -2)}js`).sort());
});

const program = `
import { createDataset, evaluate, generateTraffic, loadDetector, parseTable, recordAt, splitDataset, trainClusters, trainScorecard } from "evo-ids";
import { trainCgp } from "evo-ids/cgp";

const { train, test } = splitDataset(createDataset(generateTraffic({ rows: 2000 })));
const detectors = [trainCgp(train, { generations: 500 }), trainScorecard(train), trainClusters(train)];
const results = detectors.map((trained) => {
  const detector = loadDetector(JSON.parse(JSON.stringify(trained)));
  const attack: boolean = detector.detect(recordAt(test.table, 0)).attack;
  return { attack, accuracy: evaluate(detector, test).accuracy };
});
// @ts-expect-error The types are real, not any.
const misuse = () => trainCgp(train, { generations: "many" });
console.log(JSON.stringify({ results, rows: parseTable("a,b\\n1,2").rowCount }));
`;

test.each(["tarball", "git"])(
  "from a %s, it trains and detects alike under ESM and CJS",
  (source) => {
    const project = projects[source];
    for (const file of ["main.mts", "main.cts"]) project.write(file, program);
    project.compile("main.mts", "main.cts");
    const [esm, cjs] = ["main.mjs", "main.cjs"].map((file) => JSON.parse(project.node(file)));
    expect(cjs).toEqual(esm);
    expect(esm.rows).toBe(1);
    for (const { accuracy } of esm.results) expect(accuracy).toBeGreaterThan(0.88);
  },
);

test.each(["tarball", "git"])("from a %s, the command trains, tests and exports", (source) => {
  const project = projects[source];
  const command = (...args) => run(project.folder, "npx", "--no", "--", "evo-ids", ...args);
  const rows = Array.from(
    { length: 300 },
    (_, n) => `${n % 17},${n % 3 ? "SF" : "S0"},${+!(n % 3)}`,
  );
  project.write("flows.csv", ["bytes,state,label", ...rows].join("\n"));
  command("train", "flows.csv", "--features", "bytes", "state", "--out", "detector.rules");
  expect(command("test", "detector.rules", "flows.csv")).toContain("100 of 300 rows alarm");
  expect(command("export", "detector.rules", "--to", "sigma")).toContain("state|cased:");
  expect(existsSync(join(project.folder, "node_modules/commander"))).toBe(false);
});

describe("bundles", () => {
  function bundle(contents: string) {
    const { outputFiles, metafile } = buildSync({
      stdin: { contents, resolveDir: projects.tarball.folder },
      bundle: true,
      minify: true,
      format: "esm",
      platform: "browser",
      write: false,
      metafile: true,
    });
    const [{ inputs }] = Object.values(metafile.outputs);
    const files = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
    return { files, code: outputFiles[0].text, bytes: gzipSync(outputFiles[0].contents).length };
  }

  test("each operator is under 2 kB gzipped, or 4 kB if it reads the data", async () => {
    const names = Object.keys(await import("evo-ids")).filter((name) =>
      /(Mutation|Crossover|Selection)$/.test(name),
    );
    const sizes = names.map(
      (name) => [name, bundle(`export { ${name} } from "evo-ids"`).bytes] as const,
    );
    console.log(`largest operator: ${Math.max(...sizes.map(([, bytes]) => bytes))} bytes`);
    expect(sizes.length).toBeGreaterThan(15);
    // Those of signatures search the training rows for their change, and share that code.
    const limitOf = (name: string) => (/^(\w+Rule|rule|signature)[MC]/.test(name) ? 4000 : 2000);
    expect(sizes.filter(([name, bytes]) => bytes >= limitOf(name))).toEqual([]);
  });

  test("loading and running a CGP model is under 17 kB gzipped, with no trainer", () => {
    const { bytes, files } = bundle(`
      import { cgpKind, createLoader } from "evo-ids";
      export const detect = (model, record) => createLoader([cgpKind])(model).detect(record);`);
    console.log(`CGP loader: ${bytes} bytes`);
    expect(bytes).toBeLessThan(17_000);
    expect(
      files.filter((file) => /trainer|training|evolution|fitness|seedrandom/.test(file)),
    ).toEqual([]);
  });

  test("the library's own code neither evaluates text nor draws unseeded numbers", () => {
    const sources = readdirSync(join(root, "src"), { recursive: true }).filter((file) =>
      file.endsWith(".ts"),
    );
    const isTainted = (file) =>
      /\beval\(|new Function|Math\.random\(/.test(readFileSync(join(root, "src", file), "utf8"));
    expect(sources.filter(isTainted)).toEqual([]);
  });
});

describe("the manual's samples", () => {
  const pages = [
    "README.md",
    "test/fixtures/0.1.0/manual.md",
    ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
  ];
  const samples = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      Array.from(
        readFileSync(join(root, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms),
        ([, code], index) => ({ name: `samples/${page}.${index + 1}`, code }),
      ),
    );

  beforeAll(() => {
    for (const { name, code } of samples) projects.tarball.write(`${name}.mts`, code);
    projects.tarball.compile(...samples.map(({ name }) => `${name}.mts`));
  });

  test.each(samples.map(({ name }) => name))("%s compiles and runs", (name) => {
    expect(() => projects.tarball.node(`${name}.mjs`)).not.toThrow();
  });
});
