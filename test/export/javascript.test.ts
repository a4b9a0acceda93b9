import {
  anyOf,
  cgpPaper,
  createDataset,
  type Detector,
  defineDetector,
  featureNode,
  foldNodes,
  operationNode as node,
  numericFeature,
  toDot,
  toJavaScript,
  toSql,
  trainCgp,
} from "evo-ids";
import fc from "fast-check";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { importDetect, plainVerdict, recordsOf } from "../support/engines.js";
import { exportableDetectors } from "../support/exportable.js";
import { extremeNumbers, gappyTraffic } from "../support/gappy.js";
import {
  awkwardColumns,
  categoryDetector,
  graphDetector,
  graphDetectors,
  hostileCase,
  leaves,
  nearestCentreDetector,
  recordsOfColumns,
} from "./graphs.js";
import { categoryLists, manyRules, ruleDetectors, spelledColumns } from "./rules.js";

const awkwardRecords = recordsOfColumns(awkwardColumns);
const spelledRecords = recordsOfColumns(spelledColumns);
const large = nearestCentreDetector(40, [...leaves.slice(5), leaves[8]]);

async function expectAgreement(detector: Detector, records: readonly object[] = awkwardRecords) {
  const detect = await importDetect(detector);
  expect(records.map((record) => plainVerdict(detect(record)))).toStrictEqual(
    records.map((record) => plainVerdict(detector.detect(record))),
  );
}

/** What `tsc --checkJs --strict` says of these files. */
function typeErrors(files: Record<string, string>): string[] {
  const options: ts.CompilerOptions = {
    allowJs: true,
    checkJs: true,
    strict: true,
    noUnusedLocals: true,
    module: ts.ModuleKind.ES2022,
    lib: ["lib.es2015.d.ts", "lib.es2016.array.include.d.ts"],
    types: [],
    skipLibCheck: true,
    noEmit: true,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => files[name] ?? ts.sys.readFile(name);
  host.fileExists = (name) => name in files || ts.sys.fileExists(name);
  const program = ts.createProgram(Object.keys(files), options, host);
  return ts
    .getPreEmitDiagnostics(program)
    .map(
      ({ file, messageText }) =>
        `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
}

describe("toJavaScript", () => {
  it("agrees to the last bit on random graphs", async () => {
    await fc.assert(fc.asyncProperty(graphDetectors, (detector) => expectAgreement(detector)));
  });

  it("agrees with every kind of trained detector on missing and extreme values", async () => {
    const train = createDataset(gappyTraffic(800, 0.02));
    const records = recordsOf(gappyTraffic(200, 0.2, extremeNumbers));
    const paper = trainCgp(train, { ...cgpPaper, generations: 200 });
    for (const detector of [...Object.values(exportableDetectors(train)), paper]) {
      await expectAgreement(detector, records);
    }
  });

  it("reads every sort of cell as the library does, and fails where it fails", async () => {
    const cells = [
      ...[3, -0, NaN, Infinity, 5n, true, false, null, undefined, {}, [1]],
      ...["", " 4 ", "1e3", "0x10", "-inf", "NaN", "-", "?", "n/a", "true", "http", "80", "1,5"],
    ];
    const outcome = (detect: Detector["detect"], cell: unknown) => {
      try {
        return detect(new Proxy({}, { get: () => cell })).score;
      } catch {
        return "error";
      }
    };
    const weighted = (nodes: typeof leaves) =>
      foldNodes(
        "add",
        nodes.map((leaf, at) => node("multiply", leaf, 2 ** at)),
      );
    for (const score of [
      leaves[0],
      leaves[5],
      weighted(leaves.slice(7, -4)),
      weighted(leaves.slice(-4)),
    ]) {
      const detector = graphDetector(score);
      const detect = await importDetect(detector);
      expect(cells.map((cell) => outcome(detect, cell))).toEqual(
        cells.map((cell) => outcome(detector.detect, cell)),
      );
    }
  });

  it("reads every spelling of a value as the library does", async () => {
    await expectAgreement(graphDetector(featureNode(numericFeature("spelled", 7))), spelledRecords);
    const fields = fc.constantFrom("word", "real", "flag");
    const agrees = (name: string, categories: (string | null)[]) =>
      expectAgreement(categoryDetector(name, categories), spelledRecords);
    await fc.assert(fc.asyncProperty(fields, categoryLists, agrees), { numRuns: 40 });
  });

  it("gives the verdicts of random rule sets, with the rule that fired", async () => {
    async function agrees(detector: Detector) {
      const detect = await importDetect(detector);
      expect(spelledRecords.map(detect)).toStrictEqual(spelledRecords.map(detector.detect));
    }
    await fc.assert(fc.asyncProperty(ruleDetectors, agrees), { numRuns: 60 });
    await agrees(manyRules(1000, false));
  });

  it("names an absent key, even one that every object inherits", async () => {
    for (const name of ["bytes", "__proto__", "constructor"]) {
      const detect = await importDetect(graphDetector(featureNode(numericFeature(name))));
      expect(() => detect({})).toThrow(`"${name}"`);
    }
  });

  it("throws where a score is not finite, in place of calling it normal", async () => {
    const detect = await importDetect(graphDetector(node("divide", leaves[0], leaves[0])));
    expect(() => detect({ x: 0 })).toThrow("not a finite number");
  });

  it("has the inexact functions", async () => {
    const size = node("add", node("min", node("abs", leaves[0]), 9), 1);
    const terms = (["sin", "cos", "tan", "tanh", "exp", "log", "log1p"] as const).map((name) =>
      node(name, size),
    );
    await expectAgreement(graphDetector(foldNodes("add", [...terms, node("pow", size, 0.3)])));
  });

  it("cuts a large model into parts", async () => {
    expect(toJavaScript(large)).toContain("function part2(");
    await expectAgreement(large, awkwardRecords.slice(0, 14));
  });

  it("keeps hostile names and categories as text", async () => {
    const { detector, columns } = hostileCase();
    await expectAgreement(detector, recordsOfColumns(columns));
  });

  it("passes a strict type check, and types its callers", () => {
    const contradiction = graphDetector(node("equal", node("and", leaves[8], leaves[9]), 2));
    const detectors = [
      hostileCase().detector,
      large,
      contradiction,
      ...fc.sample(graphDetectors, 20),
      ...fc.sample(ruleDetectors, 15),
    ];
    const modules = detectors.map((detector, index) => [`/m${index}.js`, toJavaScript(detector)]);
    const errors = typeErrors({
      ...Object.fromEntries(modules),
      "/one.js": toJavaScript(graphDetector(leaves[0]), { comment: false }),
      "/good.ts": `import { detect } from "./one.js";
        interface Mine { x: number; tags: string[] }
        export const attack = (flow: Mine): boolean => detect(flow).attack || detect({ x: null, id: 1 }).attack;`,
      "/bad.ts": 'import { detect } from "./one.js"; detect({ y: 1 });',
    });
    expect(errors).toEqual([expect.stringMatching(/^\/bad\.ts: .*"x"' is missing/)]);
  });
});

describe.each([toJavaScript, toSql, toDot])("%o", (exporter) => {
  it("names the part of a model that cannot be exported", () => {
    const opaque = defineDetector({ kind: "forest", features: [], score: () => 1 });
    expect(() => exporter(anyOf(graphDetector(leaves[0]), opaque))).toThrow(
      "a forest detector cannot be exported",
    );
    expect(() => exporter(graphDetector(leaves[0]).graph() as never)).toThrow(
      "Expected a detector",
    );
  });
});
