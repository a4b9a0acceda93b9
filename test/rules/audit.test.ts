import {
  anyOf,
  auditDetector,
  createDataset,
  createRandom,
  measureRules,
  parseRules,
  printRules,
  tableFromRecords,
  trainBoosting,
  withThreshold,
} from "evo-ids";
import { expect, test } from "vitest";

/** A day of 40 hosts. A tenth of the flows upload much, and another tenth go unanswered. */
function day(seed, change = (flow) => flow) {
  const random = createRandom(seed);
  return tableFromRecords(
    Array.from({ length: 2000 }, (_, row) => {
      const label = random.pick([...Array(8).fill("normal"), "upload", "scan"]);
      const flow = {
        ts: 1.7e9 + 43 * row,
        src_ip: `10.0.0.${random.int(40)}`,
        dest_port: random.pick([80, 443, 53]),
        bytes: label === "upload" ? 1e6 + random.int(1e6) : 100 + random.int(5000),
        state: label === "scan" ? "S0" : random.pick(["SF", "SF", "RSTO"]),
        label,
      };
      return change(flow, row);
    }),
  );
}

const features = ["dest_port", "bytes", "state"];
const labelled = (table) => createDataset(table, { features });
const text = "alert upload when bytes > 900000 alert scan when state = S0";
const training = labelled(day(1));
const detector = parseRules(printRules(measureRules(parseRules(text), training)));
const summary = (findings) =>
  findings.map(({ kind, rule, field }) => `${kind} ${rule ?? field ?? ""}`.trim());

test("it is quiet on fresh rows of the training traffic, labelled or not", () => {
  const boosted = trainBoosting(training, { rounds: 5 });
  for (const seed of [2, 3, 4]) {
    expect(auditDetector(detector, day(seed))).toEqual([]);
    expect(auditDetector(detector, labelled(day(seed)))).toEqual([]);
    expect(auditDetector(boosted, day(seed), { training })).toEqual([]);
  }
});

test("it finds a rule whose evidence is one host, or one hour", () => {
  const planted = day(2, (flow, row) => {
    if (flow.label === "upload") return { ...flow, src_ip: "10.0.0.7" };
    return flow.label === "scan" ? { ...flow, ts: 1.7e9 + row } : flow;
  });
  const findings = auditDetector(detector, labelled(planted));
  expect(summary(findings)).toEqual(["one-host upload", "one-hour scan"]);
  expect(findings[0].text).toContain("10.0.0.7");
});

test("it finds detection that rests on a port, with the share that would be lost", () => {
  const table = day(2, (flow) => (flow.label === "scan" ? { ...flow, dest_port: 23 } : flow));
  const data = labelled(table);
  const scans = data.classes.filter((index) => data.classNames[index] === "scan").length;
  const attacks = data.labels.filter(Boolean).length;
  const byPort = parseRules(text.replace("state = S0", "dest_port = 23"));
  expect(auditDetector(byPort, data)).toMatchObject([
    { kind: "evasion", field: "dest_port", share: expect.closeTo(scans / attacks, 9) },
  ]);
  expect(summary(auditDetector(detector, data, { freeFields: ["bytes"] }))).toEqual([
    "evasion bytes",
  ]);
});

test("it finds a detector that alarms when no rule holds", () => {
  const card = parseRules("base +1 add answered -2 when state != S0");
  for (const bold of [card, anyOf(detector, card), withThreshold(parseRules(text), -0.5)]) {
    expect(summary(auditDetector(bold, day(2)))).toEqual(["alarms-by-default"]);
  }
  expect(auditDetector(withThreshold(card, 1), day(2))).toEqual([]);
});

test("it finds rules that fire far more and far less than in training", () => {
  const changed = day(2, (flow, row) => ({
    ...flow,
    bytes: flow.bytes % 5000,
    state: row % 2 ? "S0" : flow.state,
  }));
  const findings = auditDetector(detector, changed);
  expect(summary(findings)).toEqual(["rate upload", "rate scan"]);
  expect(findings.map(({ text }) => /more|less/.exec(text)[0])).toEqual(["less", "more"]);
});

test.each([
  ["bytes", (flow) => ({ ...flow, bytes: flow.bytes * 8 })],
  ["bytes", (flow) => ({ ...flow, bytes: flow.bytes < 3000 ? null : flow.bytes })],
  ["state", (flow) => ({ ...flow, state: flow.state === "SF" ? "established" : flow.state })],
])("it finds a drift of %s", (field, change) => {
  expect(summary(auditDetector(detector, day(2, change)))).toEqual([`drift ${field}`]);
  const boosted = trainBoosting(training, { rounds: 5 });
  expect(summary(auditDetector(boosted, day(2, change), { training }))).toContain(`drift ${field}`);
});

test("it finds the words that the log writes in another way", () => {
  const edited = parseRules(`
    alert scan when state in (REJ, s0)
    alert absent when state = OTH
    allow web when dest_port = https`);
  expect(auditDetector(edited, day(2)).map(({ text }) => text)).toEqual([
    "The rule scan tests state for s0, but that field has only S0, and letter case counts.",
    "The rule web tests dest_port for https, but that field holds only numbers.",
  ]);
  const gaps = tableFromRecords([{ service: "dns" }, { service: null }]);
  const [{ text }] = auditDetector(parseRules('alert a when service = "-"'), gaps);
  expect(text).toMatch(/only "is missing" matches/);
});
