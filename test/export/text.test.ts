import {
  constantNode,
  featureNode,
  foldNodes,
  labelledNode,
  operationNode as node,
  numericFeature,
  parseRules,
  toDot,
  toText,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { graphDetector, hostileCase, leaves } from "./graphs.js";

describe("toText", () => {
  it("prefixes every line, and lets no other character break one", () => {
    const detector = graphDetector(leaves[0], undefined, "one\ntwo\rthree\u001b[2J");
    expect(toText(detector, { prefix: "# " })).toBe(
      "# one\n# two\\u{d}three\\u{1b}[2J\n# attack when score > 0",
    );
  });
});

describe("toDot", () => {
  const bytes = () => featureNode(numericFeature("bytes"));
  const scaled = labelledNode("scale", [bytes()], node("multiply", bytes(), 0.5));
  const detector = graphDetector(node("subtract", scaled, node("greater", bytes(), 512)));

  it("draws each feature once, hides inner workings and orders operands", () => {
    expect(toDot(detector).split("\n  ").slice(3)).toEqual([
      'n1 [label="bytes", shape=ellipse];',
      'n2 [label="scale"];',
      "n1 -> n2;",
      'n3 [label="a > 512"];',
      "n1 -> n3;",
      'n4 [label="a − b"];',
      "n2 -> n4 [label=a];",
      "n3 -> n4 [label=b];",
      'score [label="score\\nattack when above 0", style=bold];',
      "n4 -> score;\n}\n",
    ]);
  });

  it("draws a rule as one box", () => {
    expect(toDot(parseRules("alert big when bytes > 512"))).toContain('label="big\\nbytes > 512"');
  });

  it("draws a long sum as one box", () => {
    const terms = Array.from({ length: 20_000 }, (_, limit) => node("atLeast", limit, bytes()));
    const drawing = toDot(graphDetector(foldNodes("add", [constantNode(7), ...terms])));
    expect(drawing.match(/sum.*"|"a ≤ 12"/g)).toEqual(['"a ≤ 12"', 'sum(…, 7)"']);
  });

  it("shows inner workings on request", () => {
    expect(toDot(detector, { detailed: true })).toContain('"a × 0.5"');
  });

  it("keeps apart nodes whose constants only look alike", () => {
    const near = node("add", node("greater", bytes(), 1.00001), node("greater", bytes(), 1.00002));
    expect(toDot(graphDetector(near)).match(/a > 1/g)).toHaveLength(2);
  });

  it("keeps hostile names inside their quotes", () => {
    const withoutStrings = toDot(hostileCase().detector).replace(/"(?:[^"\\\n]|\\.)*"/g, "S");
    for (const line of withoutStrings.split("\n").slice(3, -2)) {
      expect(line).toMatch(/^ {2}\w+(?: -> \w+)?(?: \[label=[Sabc](?:, \w+=\w+)?\])?;$/);
    }
  });
});
