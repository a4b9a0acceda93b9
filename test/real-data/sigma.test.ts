import { readFileSync } from "node:fs";
import { join } from "node:path";
import { measureRules, parseRules, toSigma, zeekToEcs } from "evo-ids";
import { describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { fromJSONSchema } from "zod";
import { dataFolder, loadTask } from "../support/tasks.js";

describe.skipIf(!dataFolder)("toSigma", () => {
  it("writes rules that the specification's schema accepts", () => {
    const file = join(dataFolder as string, "sigma-detection-rule-schema.json");
    const schema = fromJSONSchema(JSON.parse(readFileSync(file, "utf8")));
    const flood = parseRules("alert flood as dos when flag = S0 and not count < 20");
    const zeek = parseRules(`
      alert ${"long".repeat(80)} when history in (S, "S*") and (service is missing or duration > 1e-7)
      alert local score 0.5 when local_orig = T and id.resp_p != 22
      allow backups when id.orig_h in (10.0.5.0/24, fe80::/10)`);
    const yaml = [
      toSigma(measureRules(flood, loadTask("nsl").test)),
      toSigma(zeek),
      toSigma(zeek, { fields: zeekToEcs, author: "Network team" }),
    ];
    const rules = parseAllDocuments(yaml.join("---\n")).map((document) => document.toJS());
    expect(rules.map((rule) => schema.safeParse(rule).error)).toEqual(Array(5).fill(undefined));
    expect(rules[0].description).toMatch(/Measured: \d+ attacks/);
    for (const damage of [{ level: "severe" }, { id: "1" }, { detection: {} }]) {
      expect(schema.safeParse({ ...rules[0], ...damage }).success).toBe(false);
    }
  });
});
