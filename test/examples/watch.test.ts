import {
  addWindows,
  createDataset,
  type Detector,
  eveWindows,
  parseRules,
  parseTable,
  trainScorecard,
  type WindowDefinition,
  withWindows,
  zeekWindows,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { watchLog } from "../../examples/command/watch-log.js";
import { eveLines, scannedLog, zeekJsonLines, zeekTsvLines } from "../support/flows.js";

const flows = scannedLog(600);

function trainOn(lines: string[], windows: WindowDefinition) {
  const table = addWindows(parseTable(lines.join("\n")), windows);
  const detector = withWindows(trainScorecard(createDataset(table)), windows);
  return { detector, scores: [...detector.score(table)].filter((score) => score > 0) };
}

function watch(detector: Detector, lines: string[], incidents = false) {
  const problems: string[] = [];
  const log = watchLog(detector, { keep: ["label"], incidents }, (problem) =>
    problems.push(problem),
  );
  const chunks = lines.join("\n").match(/.{1,997}/gs) ?? [];
  const output = [...chunks.map((chunk) => log.write(Buffer.from(chunk))), log.end(), log.close()];
  return { output: output.join(""), problems, ...log.summary() };
}

const zeek = trainOn(zeekTsvLines(flows), zeekWindows);
const parseLines = (output: string) =>
  output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("watchLog", () => {
  it.each([
    ["TSV", zeekTsvLines],
    ["JSON", zeekJsonLines],
  ])("raises the alerts of training on a Zeek %s log", (_, write) => {
    const alerts = parseLines(watch(zeek.detector, write(flows)).output);
    expect(alerts.map(({ score }) => score)).toEqual(zeek.scores);
    expect(alerts.at(-1)).toMatchObject({
      flow: { "id.orig_h": "10.0.0.202", label: expect.stringMatching(/scan|probe/) },
      category: expect.stringMatching(/scan|probe/),
      reasons: expect.arrayContaining([
        expect.objectContaining({ text: expect.stringMatching(/source_|destination_/) }),
      ]),
    });
  });

  it("reads EVE flows among other events", () => {
    const lines = eveLines(flows);
    const { detector, scores } = trainOn(lines, eveWindows);
    lines.splice(5, 0, '{"event_type":"stats","stats":{}}');
    const { output, skipped, bad } = watch(detector, lines);
    expect(parseLines(output).map(({ score }) => score)).toEqual(scores);
    expect([skipped, bad]).toEqual([1, 0]);
  });

  it("reports and counts a bad line, and goes on", () => {
    const lines = zeekJsonLines(flows);
    lines.splice(2, 0, '{"ts":17', lines[0].replace(/"ts":[\d.]+/, '"ts":"noon"'));
    const { output, problems, bad } = watch(zeek.detector, lines);
    expect(problems).toEqual([
      expect.stringMatching(/^Line 3: /),
      expect.stringMatching(/^Line 4: .*noon/),
    ]);
    expect([bad, parseLines(output).length]).toEqual([2, zeek.scores.length]);
  });

  it("closes an incident after a silence of the input", () => {
    const log = watchLog(zeek.detector, { incidents: true, quietSeconds: 600 }, () => {});
    const opened = parseLines(log.write(Buffer.from(`${zeekJsonLines(flows).join("\n")}\n`)));
    expect(log.wait(10)).toBe("");
    expect(parseLines(log.wait(700)).map(({ closedBy }) => closedBy)).toEqual(
      opened.map(() => "quiet"),
    );
  });

  it("writes each alert, and says so, where a log has no hosts", () => {
    const { output, problems } = watch(
      parseRules("alert big when n > 5"),
      ["n,m", "1,1", "9,1"],
      true,
    );
    expect(parseLines(output)).toMatchObject([{ event: "alert", line: 3, rule: "big" }]);
    expect(problems).toEqual([expect.stringContaining("no times and hosts")]);
  });
});
