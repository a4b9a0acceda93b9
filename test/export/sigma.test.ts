import {
  anyOf,
  type Formula,
  parseRules,
  type RuleDraft,
  rulesDetector,
  type SigmaOptions,
  toSigma,
  withExceptions,
  withThreshold,
  zeekToEcs,
} from "evo-ids";
import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { formulasOf } from "./rules.js";

/** Truth as SQL has it: `and` is the least, `or` the most, and `not` is 1 minus it. */
const [FALSE, UNKNOWN, TRUE] = [0, 0.5, 1];

function matchesText(pattern: string, text: string, isCased: boolean) {
  const source = pattern.replace(/\\([\\*?])|./gsu, (whole, escaped) => {
    if (whole === "*" || whole === "?") return whole === "*" ? ".*" : ".";
    return `\\u{${(escaped ?? whole).codePointAt(0).toString(16)}}`;
  });
  return new RegExp(`^${source}$`, isCased ? "su" : "sui").test(text);
}

function matchesValue(modifier: string | undefined, value, cell) {
  if (modifier === "cidr") {
    const [address, range] = [ipaddr.parse(cell), ipaddr.parseCIDR(value)];
    return address.kind() === range[0].kind() && address.match(range);
  }
  if (typeof value === "string") return matchesText(value, String(cell), modifier === "cased");
  const tests = { lt: cell < value, lte: cell <= value, gt: cell > value, gte: cell >= value };
  return modifier ? tests[modifier] : cell === value;
}

/** Whether a Sigma rule matches an event, on a back end where a test of null gives `ofNull`. */
function matches({ detection }, event, ofNull: number) {
  function ofField([key, values]) {
    const [field, modifier] = key.split("|");
    const cell = event[field] ?? null;
    if (values === null) return Number(cell === null);
    if (cell === null) return ofNull;
    return Number([values].flat().some((value) => matchesValue(modifier, value, cell)));
  }
  const words = detection.condition.match(/[()]|\w+/g);
  const take = (word: string) => words[0] === word && words.shift();
  function term() {
    if (take("not")) return TRUE - term();
    if (!take("(")) {
      const maps = [detection[words.shift()]].flat();
      return Math.max(...maps.map((map) => Math.min(...Object.entries(map).map(ofField))));
    }
    const inner = anyTerm();
    take(")");
    return inner;
  }
  const allTerms = () => Math.min(term(), take("and") ? allTerms() : TRUE);
  const anyTerm = () => Math.max(allTerms(), take("or") ? anyTerm() : FALSE);
  return anyTerm() === TRUE;
}

const documentsOf = (yaml: string) =>
  parseAllDocuments(yaml, { version: "1.1" }).map((one) => one.toJS());
const sigmaOf = (text: string, options?: SigmaOptions) =>
  documentsOf(toSigma(parseRules(text), options));

const pick = <Item>(items: readonly Item[]) => fc.constantFrom(...items);
const texts = ["S", "s", "Sh", "S*", "S?", "a\\*", "a\\", "it's", "no", "007", "-"];
const events = fc.record({
  history: pick([...texts, "NaN", "", null]),
  bytes: pick([0, 1e-7, 22, 1e21, null]),
  local: pick([true, false, "T", "F", "true", "t", null]),
  host: pick(["10.0.5.7", "10.0.6.1", "fe80::1", null]),
});
const numbers = pick([0, 1e-7, 22, 1e21]);
const equality = pick(["=", "!="]);
const conditions = fc.oneof(
  fc.record({ field: pick(["history"]), test: equality, value: pick(texts) }),
  fc.record({
    field: pick(["history"]),
    test: pick(["in"]),
    value: fc.subarray(texts, { minLength: 1 }),
  }),
  fc.record({
    field: pick(["bytes"]),
    test: pick(["<", "<=", ">", ">=", "=", "!="]),
    value: numbers,
  }),
  fc.record({ field: pick(["local"]), test: equality, value: pick(["T", "false"]) }),
  fc.record({
    field: pick(["host"]),
    test: pick(["in"]),
    value: fc.subarray(["10.0.5.9/24", "fe80::/10", "10.0.6.1"], { minLength: 1 }),
  }),
  fc.record({
    field: pick(["history", "bytes", "local", "host"]),
    test: pick(["is"]),
    value: pick(["missing"]),
  }),
);
const formulas = formulasOf(conditions as fc.Arbitrary<Formula>);

describe("toSigma", () => {
  it("gives our verdicts, whether a test of null is false or unknown", () => {
    const allows = fc.array(formulas, { maxLength: 2 });
    const someEvents = fc.array(events, { minLength: 20, maxLength: 20 });
    fc.assert(
      fc.property(formulas, allows, someEvents, (formula, allowing, records) => {
        const filters = allowing.map(
          (one, at): RuleDraft => ({ id: `a${"!".repeat(at)}`, action: "allow", formula: one }),
        );
        const detector = rulesDetector({ rules: [{ id: "rule", formula }, ...filters] });
        const [rule] = documentsOf(toSigma(detector));
        const expected = records.map((record) => detector.detect(record).attack);
        for (const ofNull of [FALSE, UNKNOWN]) {
          expect(records.map((record) => matches(rule, record, ofNull))).toEqual(expected);
        }
      }),
    );
  });

  it("writes a rule with its log source, level, figures and filters", () => {
    const detector = parseRules(
      `alert irc as "C&C" score 0.9 when proto = tcp and id.resp_p in (6667, 6697)`,
    );
    expect(documentsOf(toSigma(withExceptions(detector, "allow lab when uid is missing")))).toEqual(
      [
        {
          title: "irc",
          id: expect.stringMatching(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/),
          status: "experimental",
          description:
            'Class: "C&C"\nReliability: 0.9\nAlerts when proto = tcp and id.resp_p in (6667, 6697)',
          logsource: { product: "zeek", service: "conn" },
          detection: {
            selection: { "proto|cased": "tcp", "id.resp_p": [6667, 6697] },
            filter_lab: [{ uid: null }, { uid: expect.arrayContaining(["-", "\\?"]) }],
            condition: "selection and not filter_lab",
          },
          level: "medium",
        },
      ],
    );
  });

  it("keeps a rule's UUID until its name or its condition changes", () => {
    const idOf = (text: string) => sigmaOf(text).at(-1).id;
    const id = idOf("alert a when x > 1");
    expect(idOf("alert b when y > 1 alert a score 0.5 when x > 1 allow c when y = 0")).toBe(id);
    expect([idOf("alert b when x > 1"), idOf("alert a when x > 2")]).not.toContain(id);
  });

  it("writes only the rules that alarm", () => {
    const detector = parseRules("alert a score 0.5 when x > 1 alert b score 0.99 when x > 2");
    const levels = (threshold: number) =>
      documentsOf(toSigma(withThreshold(detector, threshold))).map(({ level }) => level);
    expect([levels(0), levels(0.5)]).toEqual([["low", "high"], ["high"]]);
    expect(() => levels(0.99)).toThrow("no alert rule scores above");
    expect(() => levels(-1)).toThrow("every row alarms");
  });

  it("maps Zeek to ECS, with its units and its ICMP codes", () => {
    const text =
      "alert a when duration > 0.07 and local_orig = T and proto != udp and id.resp_p = 3";
    const [rule] = sigmaOf(text, { fields: zeekToEcs, cased: false });
    expect(rule.detection.selection).toEqual({
      "event.duration|gt": 7e7,
      "zeek.connection.local_orig": true,
    });
    const event = {
      "event.duration": 8e7,
      "zeek.connection.local_orig": true,
      "network.transport": "icmp",
    };
    const verdicts = [3, 4].map((code) =>
      matches(rule, { ...event, "zeek.connection.icmp.code": code }, UNKNOWN),
    );
    expect(verdicts).toEqual([true, false]);
  });

  it.each([
    ["add odd +1 when x > 1", "adds points"],
    ["alert odd when source_60s_port_count > 9", "a window feature"],
    ["alert a when x > 1 allow odd when ts > 2024-03-01T10:00:00Z", "with a time"],
    ['alert odd when "a|b" > 1', "cannot be empty or hold"],
    ["alert odd when orig_bytes > 1", "dropped"],
  ])("names the rule that it cannot state: %s", (text, cause) => {
    expect(() => sigmaOf(text, { fields: zeekToEcs })).toThrow(new RegExp(`rule "odd" .*${cause}`));
  });

  it("refuses other detectors and unknown options", () => {
    const detector = parseRules("alert a when x > 1");
    expect(() => toSigma(anyOf(detector, detector))).toThrow("needs a signature set");
    expect(() => toSigma(detector, { field: {} } as never)).toThrow("field");
  });
});
