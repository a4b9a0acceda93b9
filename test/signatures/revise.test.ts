import {
  parseRules,
  reviseSignatures,
  rulesDetector,
  tableFromRecords,
  withThreshold,
} from "evo-ids";
import { expect, test } from "vitest";
import { flows, textsOf } from "./support.js";

const data = flows(
  2000,
  ({ code, bytes, proto }) =>
    ((code === 22 && bytes > 100) || (code === 9000 && proto === "udp")) && "attack",
);
const detector = parseRules(`
  alert ssh score 0.9 when code = 22 and bytes > 100
  alert odd score 0.8 when code = 9000 and proto = udp
  alert written when code = 666
  allow monitor when service = probe
`);
const rows = (...changes) =>
  tableFromRecords(
    changes.map((change) => ({
      proto: "tcp",
      service: "http",
      code: 80,
      bytes: 500,
      delay: 0.5,
      ...change,
    })),
  );
const textOf = ({ rules }, id) => rules.find((rule) => rule.id === id).text;

test("a false alarm narrows only the rule that fired, and no other verdict moves", () => {
  const falseAlarms = rows(
    { code: 22, service: "backup" },
    { code: 22, service: "backup", bytes: 900 },
  );
  const revised = reviseSignatures(withThreshold(detector, 0.5), data, { falseAlarms });
  expect([...revised.predict(falseAlarms)]).toEqual([0, 0]);
  expect(revised.predict(data.table)).toEqual(detector.predict(data.table));
  expect(revised).toMatchObject({ threshold: 0.5, unheeded: [] });
  expect(revised.rules.map(({ id, score, text }) => [id, score, text])).toEqual(
    detector.rules.map(({ id, score, text }) => [
      id,
      score,
      id === "ssh" ? `${text} and not service = backup` : text,
    ]),
  );
});

test("a near miss widens a rule, and a new kind of attack gets its own", () => {
  const missed = rows(
    { code: 2222 },
    { code: 2222, bytes: 700 },
    { proto: "gre", bytes: 5 },
    { proto: "gre", bytes: 60, code: 53 },
  );
  const revised = reviseSignatures(detector, data, { missed });
  expect(textOf(revised, "ssh")).toBe("code in (22, 2222) and bytes > 100");
  expect(textOf(revised, "attack-proto")).toBe("proto = gre");
  expect(revised.predict(data.table)).toEqual(detector.predict(data.table));
});

test("it says which rows it could not heed, and leaves locked rules to the letter", () => {
  const pinned = parseRules(
    "alert ssh score 0.9 pinned when code = 22\nalert written when code = 666\nallow monitor when service = probe",
  );
  const feedback = {
    falseAlarms: rows({}, { code: 22 }, { code: 666 }),
    missed: rows({ service: "probe" }, {}),
  };
  const revised = reviseSignatures(pinned, data, feedback);
  expect(textsOf(revised)).toEqual(textsOf(pinned));
  expect(revised.unheeded).toEqual([
    { table: "falseAlarms", row: 1, rule: "ssh", reason: expect.stringContaining("pinned") },
    { table: "falseAlarms", row: 2, rule: "written", reason: expect.stringContaining("no score") },
    { table: "missed", row: 0, rule: "monitor", reason: expect.stringContaining("allow") },
    { table: "missed", row: 1, reason: expect.stringContaining("false alarms") },
  ]);
});

test("a scorecard, records in place of a table and an unknown option are refused", () => {
  expect(() => reviseSignatures(detector, data, { missed: [{ code: 1 }] })).toThrow(
    /Expected a table/,
  );
  expect(() => reviseSignatures(detector, data, { wrong: rows({}) })).toThrow(/wrong/);
  const card = rulesDetector({ rules: [{ id: "ssh", text: "code = 22", points: 1 }] });
  expect(() => reviseSignatures(card, data, {})).toThrow(/scorecard/);
});
