import {
  type Cell,
  type Checkpoint,
  createDataset,
  createRandom,
  evaluate,
  generateTraffic,
  loadDetector,
  recordAt,
  selectColumns,
  tableFromColumns,
  trainNovelty,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { throughJson } from "../support/json.js";

const traffic = generateTraffic({ rows: 3000 });
const data = createDataset(traffic);
const test = createDataset(generateTraffic({ rows: 5000, seed: 2 }));
const quick = { clusters: 8, maxIterations: 6 };
const detector = trainNovelty(data, quick);

function quietTable(extra: Record<string, (row: number) => Cell> = {}, length = 1000) {
  const random = createRandom(1);
  const makers: typeof extra = {
    bytes: () => 500 + 50 * random.normal(),
    protocol: () => random.pick(["tcp", "udp"]),
    urgent: () => 0,
    ...extra,
  };
  const columns = Object.entries(makers).map(([name, make]) => [
    name,
    Array.from({ length }, (_, row) => make(row)),
  ]);
  return tableFromColumns(Object.fromEntries(columns));
}
const usual = { bytes: 500, protocol: "tcp", urgent: 0 };

describe("trainNovelty", () => {
  it("catches attacks that it never saw, near its budget of 1% or another", () => {
    const strict = evaluate(detector, test);
    const loose = evaluate(trainNovelty(data, { ...quick, falsePositiveRate: 0.1 }), test);
    expect(strict.falsePositiveRate).toBeLessThan(0.025);
    expect(strict.detectionRate).toBeGreaterThan(0.25);
    expect(loose.falsePositiveRate).toBeCloseTo(0.1, 1);
    expect(loose.detectionRate).toBeGreaterThan(strict.detectionRate);
  });

  it("keeps the laws of detectors", () => {
    checkDetectorLaws(detector, test.table, { numRuns: 5 });
    const gappy = quietTable({ delay: (row) => [null, Infinity, row][row % 3], none: () => null });
    checkDetectorLaws(trainNovelty(gappy, quick), gappy, { numRuns: 10 });
  });

  it("does not learn the attacks of a table that has a label column", () => {
    expect(trainNovelty(traffic, quick).toJSON()).toEqual(detector.toJSON());
    const ignoring = trainNovelty(traffic, { ...quick, ignore: ["label"] });
    expect(ignoring.toJSON()).toEqual(detector.toJSON());
    const unclear = quietTable({ label: (row) => (row % 2 ? "red" : "green") });
    expect(() => trainNovelty(unclear)).toThrow(/"label" looks like a label/);
    const attacks = generateTraffic({ rows: 50, attackShare: 1 });
    expect(() => trainNovelty(attacks)).toThrow(/normal/);
  });

  it("chooses a table's features as a dataset's are chosen", () => {
    const table = quietTable({ src_ip: (row) => `10.0.0.${row % 200}` });
    const featuresWith = (options: object) =>
      trainNovelty(table, { ...quick, ...options }).features;
    expect(featuresWith({})).toEqual(["bytes", "protocol", "urgent"]);
    expect(featuresWith({ ignore: ["urgent"] })).toEqual(["bytes", "protocol"]);
    expect(featuresWith({ features: ["bytes"] })).toEqual(["bytes"]);
    expect(() => trainNovelty(data, { ignore: ["state"] })).toThrow(/createDataset/);
  });

  it.each([
    [{ bytes: 5000 }, /^bytes = 5000, usually \d+ in cluster \d+$/],
    [{ protocol: "gre" }, /^protocol = gre, which is new$/],
    [{ urgent: 0.001 }, /^urgent = 0.001, always 0 in training$/],
  ])("alarms on %j and says why", (change, reason) => {
    const quiet = trainNovelty(quietTable(), quick);
    expect(quiet.detect(usual).attack).toBe(false);
    const { attack, reasons } = quiet.explain({ ...usual, ...change });
    expect(attack).toBe(true);
    expect(reasons[0].text).toMatch(reason);
  });

  it("does not alarm on a new value where new values are routine", () => {
    const table = quietTable({ agent: (row) => (row % 4 ? "curl" : `client ${row}`) });
    const routine = trainNovelty(table, { clusters: 2, features: table.columnNames });
    const [known, fresh] = ["curl", "wget"].map((agent) => routine.detect({ ...usual, agent }));
    expect(fresh.score).toBeGreaterThan(known.score);
    expect(fresh.attack).toBe(false);
    expect(routine.detect({ ...usual, agent: "curl", bytes: 5000 }).attack).toBe(true);
  });

  it("says that a value is missing, and does not quote its fill", () => {
    const { reasons } = trainNovelty(quietTable(), quick).explain({ ...usual, bytes: null });
    expect(reasons.map(({ text }) => text).filter((text) => /^bytes/.test(text))).toEqual([
      expect.stringMatching(/^bytes is missing, usually/),
    ]);
  });

  it.each([1, 2, 3, 4, 5, 6])("is not blinded by one huge value, in row %i", (at) => {
    const bytes = (row: number) => (row === at ? 2 ** 64 : 400 + (row % 200));
    const spoilt = trainNovelty(quietTable({ bytes }, 600), quick);
    expect(spoilt.detect({ ...usual, bytes: 2000 }).attack).toBe(true);
  });

  it("does not take a column's commonest value for an outlier", () => {
    const rate = (row: number) => (row % 10 ? 0 : 0.85 + (row % 7) / 1000);
    const quiet = trainNovelty(quietTable({ rate }), quick);
    const alarms = [0, 0.4].map((value) => quiet.detect({ ...usual, rate: value }).attack);
    expect(alarms).toEqual([false, true]);
  });

  it("ranks a flood first, though 13 of its rows are in the log", () => {
    const isFlood = (row: number) => row % 100 === 7;
    const random = createRandom(2);
    const size = (normal: number, flood: number) => (row: number) =>
      isFlood(row) ? flood * (1 + random.next() / 50) : normal * Math.exp(random.normal() / 3);
    const columns = { bytes: size(500, 60), packets: size(10, 400), seconds: size(5, 0.1) };
    const poisoned = trainNovelty(quietTable(columns, 1300), { falsePositiveRate: 0.03 });
    const fresh = [...poisoned.predict(quietTable(columns, 2000))];
    expect(fresh.filter((_, row) => isFlood(row))).toEqual(new Array(20).fill(1));
    expect(fresh.filter((alarm, row) => alarm && !isFlood(row)).length).toBeLessThan(60);
  });

  it("sets idle columns apart, and still sees a change in any column", () => {
    const random = createRandom(3);
    const idle = Array.from({ length: 60 }, (_, at) => [
      `idle${at}`,
      at % 4 ? () => 100 + random.normal() : () => `v${Math.floor(9 * random.next() ** 2)}`,
    ]);
    const table = quietTable({
      ...Object.fromEntries(idle),
      sent: (row) => (row % 2 ? 100 : 900) + 20 * random.normal(),
      received: (row) => (row % 2 ? 900 : 100) + 20 * random.normal(),
    });
    const wide = trainNovelty(table, quick);
    const flow = recordAt(table, 0);
    const changes = [{}, { received: 900 }, { idle1: 110 }];
    expect(changes.map((change) => wide.detect({ ...flow, ...change }).attack)).toEqual([
      false,
      true,
      true,
    ]);
    const { score, reasons } = wide.explain({ ...flow, idle1: 110 });
    expect(reasons[0].text).toMatch(/^idle1 = 110, usually [\d.]+$/);
    expect(reasons.reduce((sum, { points = 0 }) => sum + points, 0)).toBeCloseTo(score, 6);
    checkDetectorLaws(wide, table, { numRuns: 2 });
  });

  it("gives reasons whose points add up to the score", () => {
    for (let row = 0; row < 50; row++) {
      const { score, reasons } = detector.explain(recordAt(test.table, row));
      expect(reasons.reduce((sum, { points = 0 }) => sum + points, 0)).toBeCloseTo(score, 6);
    }
  });

  it("describes each cluster", () => {
    expect(detector.describe().match(/^ {2}cluster \d+, /gm)).toHaveLength(8);
  });

  it("trains on 200 rows, on a sample, and on categories alone", () => {
    const small = trainNovelty(quietTable({}, 200));
    const sampled = trainNovelty(quietTable(), { maxRows: 100 });
    const words = trainNovelty(selectColumns(traffic, ["protocol", "service", "state", "label"]));
    for (const each of [small, sampled]) {
      expect([500, 5000].map((bytes) => each.detect({ ...usual, bytes }).attack)).toEqual([
        false,
        true,
      ]);
    }
    expect(words.detect({ protocol: "gre", service: "?!", state: "odd" }).attack).toBe(true);
  });

  it("refuses a budget that its rows cannot measure", () => {
    expect(() => trainNovelty(quietTable({}, 150))).toThrow(/200 normal rows.*"falsePositiveRate"/);
    const loose = trainNovelty(quietTable({}, 40), { falsePositiveRate: 0.05 });
    expect(loose.detect({ ...usual, bytes: 5000 }).attack).toBe(true);
  });

  it("gives the same model from a checkpoint of a shorter run", () => {
    let resume: Checkpoint | undefined;
    trainNovelty(data, {
      ...quick,
      maxIterations: 2,
      onProgress(progress) {
        resume = throughJson(progress.checkpoint());
      },
    });
    expect(trainNovelty(data, { ...quick, resume }).toJSON()).toEqual(detector.toJSON());
  });

  it.each([
    [/"center":\[/, '"center":[1,'],
    [/"category":\d+/, '"category":99'],
    [/"values":\[/, '"values":[99,'],
    [/"precision":\[/, '"precision":[-'],
  ])("refuses a model that is damaged at %s", (part, damage) => {
    const text = JSON.stringify(detector).replace(part, damage);
    expect(() => loadDetector(JSON.parse(text))).toThrow(/novelty model is damaged/);
  });
});
