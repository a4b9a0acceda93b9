import {
  createDataset,
  createRandom,
  generateTraffic,
  tableFromColumns,
  trainingRows,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_BINS } from "../../src/fitting/bins.js";
import { binRows, fitBinnings } from "../../src/methods/learners/binning.js";
import { type Growth, TreeBuilder } from "../../src/methods/learners/grow.js";
import { childOf, LEAF, linkTree, runningSums } from "../../src/methods/learners/tree.js";

function rowsOf(columns: Record<string, number[]>) {
  const features = Object.keys(columns);
  const label = columns[features[0]].map((_, row) => row % 2);
  const table = tableFromColumns({ ...columns, label });
  return trainingRows(createDataset(table, { label: "label", normal: 0, features }));
}

describe("bins", () => {
  it("count the edges below a value", () => {
    const edgeLists = fc.uniqueArray(fc.integer({ min: -300, max: 300 }), {
      maxLength: 255,
      size: "max",
    });
    fc.assert(
      fc.property(edgeLists, fc.integer({ min: -301, max: 301 }), (list, value) => {
        const { bins } = binRows(
          [{ edges: Float64Array.from(list).sort() }],
          [Float64Array.of(value)],
          1,
        );
        expect(bins[0]).toBe(list.filter((edge) => edge < value).length);
      }),
    );
  });

  function binsOf(values: number[]) {
    const rows = rowsOf({ x: values, id: [...values.keys()] });
    return binRows(fitBinnings(rows), rows.columns, rows.rowCount).bins.subarray(0, values.length);
  }

  it("give each of a few values its own, even neighbours in floating point", () => {
    expect([...binsOf([5, 1 + 2 ** -52, 1, -1e30, 1 + 2 ** -51])]).toEqual([4, 2, 1, 0, 3]);
  });

  it("are at most 256 and in order, however the values bunch", () => {
    fc.assert(
      fc.property(fc.integer({ min: 200, max: 900 }), fc.nat(6), (length, power) => {
        const random = createRandom(length);
        const values = Array.from({ length }, () => Math.round(length * random.next() ** power));
        const rows = rowsOf({
          x: values,
          y: values.map((value) => -value),
          id: [...values.keys()],
        });
        for (const binning of fitBinnings(rows)) {
          const edges = "edges" in binning ? [...binning.edges] : expect.unreachable();
          expect(edges.length).toBeLessThan(MAX_BINS);
          expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
        }
      }),
      { numRuns: 30 },
    );
  });

  it("keep the one rare value in a long column of zeros", () => {
    const bins = binsOf(Array.from({ length: 30_000 }, (_, row) => +(row === 12_345)));
    expect([bins[0], bins[12_345]]).toEqual([0, 1]);
  });

  it("share many values out evenly, and isolate a common one", () => {
    const values = Array.from({ length: 6000 }, (_, row) => (row % 10 === 0 ? 1032.5 : row));
    const bins = binsOf(values);
    const sizes = new Array<number>(MAX_BINS).fill(0);
    for (const bin of bins) sizes[bin]++;
    expect(sizes[bins[0]]).toBe(600);
    expect(Math.max(...sizes.filter((size) => size !== 600))).toBeLessThan(45);
  });
});

interface Example {
  readonly values: number[];
  readonly gradient: number;
  readonly hessian: number;
}

/** Best-first growth with every cut tried on the raw values. Returns each example's output. */
function plainOutputs(examples: Example[], { maxLeaves, l2 }: Growth) {
  const sum = (leaf: Example[], field: "gradient" | "hessian") =>
    leaf.reduce((total, one) => total + one[field], 0);
  const worth = (leaf: Example[]) => sum(leaf, "gradient") ** 2 / (sum(leaf, "hessian") + l2);
  const splitsOf = (leaf: Example[]) =>
    [0, 1, 2].flatMap((feature) =>
      [...new Set(leaf.map(({ values }) => values[feature]))].map((cut) => {
        const sides = [true, false].map((isLeft) =>
          leaf.filter(({ values }) => values[feature] <= cut === isLeft),
        );
        return { leaf, sides, gain: worth(sides[0]) + worth(sides[1]) - worth(leaf) };
      }),
    );
  let leaves = [examples];
  while (leaves.length < maxLeaves) {
    const [best] = leaves.flatMap(splitsOf).sort((a, b) => b.gain - a.gain);
    leaves = [...leaves.filter((leaf) => leaf !== best.leaf), ...best.sides];
  }
  const outputs = new Map(
    leaves.flatMap((leaf) => {
      const output = sum(leaf, "gradient") / (sum(leaf, "hessian") + l2);
      return leaf.map((example) => [example, output] as const);
    }),
  );
  return examples.map((example) => Math.round(1000 * (outputs.get(example) as number)) + 0);
}

describe("the tree builder", () => {
  const rules = { maxDepth: 64, minHessian: 0.01, minGain: 1e-9, l2: 1, featureShare: 1 };

  it.each(["tree", "node"] as const)(
    "drawing for each %s, grows what plain code does",
    (drawFor) => {
      const random = createRandom(drawFor);
      const draw = (values: number) => Array.from({ length: 400 }, () => random.int(values));
      const rows = rowsOf({ a: draw(70), b: draw(9), c: draw(2) });
      const growth = { ...rules, maxLeaves: 10, drawFor };
      const builder = new TreeBuilder(rows, growth);
      for (let trial = 0; trial < 3; trial++) {
        const examples = Array.from(rows.labels, (_, row) => {
          const values = rows.columns.map((values) => values[row]);
          const gradient = (Math.sin(values[0] / 6) + Math.cos(values[1]) + random.next()) / 4;
          return { values, gradient, hessian: 1 + random.next() };
        });
        for (const [row, { gradient, hessian }] of examples.entries())
          builder.include(row, gradient, hessian);
        const outputs = runningSums(builder.binned, rows.rowCount)([builder.grow(random)]);
        expect([...outputs]).toEqual(plainOutputs(examples, growth));
      }
    },
  );

  it.each([false, true])("keeps to its limits, with randomCuts %s", (randomCuts) => {
    const rows = trainingRows(createDataset(generateTraffic({ rows: 800 })));
    const growth = {
      ...rules,
      maxLeaves: 12,
      maxDepth: 5,
      minHessian: 10,
      drawFor: "node",
      randomCuts,
    } as const;
    const builder = new TreeBuilder(rows, growth);
    for (const [row, label] of rows.labels.entries()) builder.include(row, 2 * label - 1, 1);
    const tree = linkTree(builder.grow(createRandom(1)));
    const sums = runningSums(builder.binned, rows.rowCount)([tree]);
    const sizes = new Map<number, number>();
    for (let row = 0; row < rows.rowCount; row++) {
      let [node, depth] = [0, 0];
      for (; tree.features[node] !== LEAF; depth++) node = childOf(tree, node, builder.binned, row);
      expect(depth).toBeLessThanOrEqual(5);
      expect(sums[row]).toBe(tree.values[node]);
      sizes.set(node, (sizes.get(node) ?? 0) + 1);
    }
    expect(sizes.size).toBeGreaterThan(5);
    expect(sizes.size).toBeLessThanOrEqual(12);
    expect(Math.min(...sizes.values())).toBeGreaterThanOrEqual(10);
  });
});
