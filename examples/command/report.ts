// The text that the command prints.
import {
  type Dataset,
  type Detector,
  detectionRateAt,
  type Evaluation,
  evaluate,
  type Finding,
  type Incident,
  measureRules,
  nameText,
  rocCurve,
  ruleSetOf,
  rulesDetector,
  summarize,
  type Table,
} from "evo-ids";
import type { Rows } from "./split.js";

const BUDGETS = [0.01, 0.001];
const SHOWN_INCIDENTS = 10;

/** A name from the data, quoted if it could break a line or drive the terminal. */
const shown = (name: string) => (/^[\w .:&+/-]+$/.test(name) ? name : nameText(name));
const whole = (count: number) => count.toLocaleString("en");
const percent = (share: number) =>
  Number.isNaN(share) ? "too few rows" : `${(100 * share).toFixed(2)}%`;

/** The first `names` columns to the left, and figures to the right. */
function aligned(rows: readonly (readonly string[])[], names = 1): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  const pad = (cell: string, column: number) =>
    column < names ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join("   ")}`.trimEnd()).join("\n");
}

/** What is trained on, what is tested on, and what was left out. */
export function dataReport({ train, test, how }: Rows): string {
  const attacks = train.labels.reduce((total, label) => total + label, 0);
  // A split hands the same count to both sides.
  const isSplit = train.classNames === test?.classNames;
  const unlabelled = train.unlabelledRows + (isSplit ? 0 : (test?.unlabelledRows ?? 0));
  const learnt = new Set(train.classes);
  const unseen = train.classNames.filter((_, index) => index > 0 && !learnt.has(index));
  return [
    `Training on ${whole(train.rowCount)} rows (${whole(attacks)} attacks) with ${train.features.length} features.`,
    ...train.excluded.map(({ name, reason }) => `  not a feature: ${shown(name)} (${reason})`),
    unlabelled > 0 && `  left out: ${whole(unlabelled)} rows without a label`,
    test && `Testing on ${whole(test.rowCount)} rows: ${how}.`,
    unseen.length > 0 &&
      `  only there, and so not learnt: ${unseen.map(shown).join(", ")}. --test-share 0 trains on all rows`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A detector's results on labelled rows. A rate that they are too few to measure is not given. */
export function resultReport(detector: Detector, test: Dataset, train?: Dataset): string {
  const result = evaluate(detector, test, { train });
  const { unseenRows, intervals, falsePositiveRate } = result;
  const normals = result.falsePositives + result.trueNegatives;
  const hasBoth = normals > 0 && normals < test.rowCount;
  const curve = hasBoth ? rocCurve(test.labels, detector.score(test.table)) : undefined;
  const rate = (title: string, name: keyof typeof intervals) => [
    title,
    percent(result[name]),
    Number.isNaN(result[name]) ? "" : intervals[name].map(percent).join(" to "),
    unseenRows ? percent(unseenRows[name]) : "",
  ];
  const figure = (title: string, text: string) => [title, text, "", ""];
  const figures = [
    [
      "",
      "all rows",
      "95% interval",
      unseenRows ? `${whole(unseenRows.rows)} that repeat no training row` : "",
    ],
    rate("accuracy", "accuracy"),
    rate("detection rate", "detectionRate"),
    rate("false-positive rate", "falsePositiveRate"),
    figure(
      "false alarms in 10,000 normal rows",
      normals > 0 ? (1e4 * falsePositiveRate).toFixed(1) : percent(NaN),
    ),
    ...BUDGETS.map((budget) =>
      figure(
        `detection rate at ${100 * budget}% false positives`,
        percent(curve && normals * budget >= 1 ? detectionRateAt(curve, budget) : NaN),
      ),
    ),
  ];
  const classes = result.byClass.map(({ name, rows, detectionRate }) => [
    shown(name),
    whole(rows),
    percent(detectionRate),
  ]);
  return [
    `On ${whole(test.rowCount)} test rows:\n${aligned(figures)}`,
    ...(classes.length > 1 ? [aligned([["attack class", "rows", "detected"], ...classes])] : []),
  ].join("\n\n");
}

/** What a black box scores on the same rows. */
export function boostingReport({ accuracy, detectionRate, falsePositiveRate }: Evaluation): string {
  return `A boosted model, which nobody can read, on the same split: accuracy ${percent(accuracy)}, detection rate ${percent(detectionRate)}, false-positive rate ${percent(falsePositiveRate)}.`;
}

function countAlarms(detector: Detector, table: Table): number {
  return detector.predict(table).reduce((total, alarm) => total + alarm, 0);
}

/** How many rows alarm. */
export function alarmsReport(detector: Detector, table: Table): string {
  const alarms = countAlarms(detector, table);
  return `${whole(alarms)} of ${whole(table.rowCount)} rows alarm (${percent(alarms / table.rowCount)}).`;
}

/** The rows that each rule holds on, or `undefined` if the detector is not made of rules. */
export function rulesReport(detector: Detector, data: Dataset | Table): string | undefined {
  const rules = ruleSetOf(detector)?.rules;
  if (!rules) return undefined;
  if ("labels" in data) {
    const lines = measureRules(detector, data).rules.map(({ id, measured }) => [
      shown(id),
      ...[measured?.attacks, measured?.alone, measured?.falseAlarms].map((n) =>
        n === undefined ? "" : whole(n),
      ),
    ]);
    return aligned([["rule", "attacks", "alone", "normal rows"], ...lines]);
  }
  const lines = rules.map(({ id, formula }) => [
    shown(id),
    whole(countAlarms(rulesDetector({ rules: [{ id, formula }] }), data)),
  ]);
  return aligned([["rule", "rows"], ...lines]);
}

/** The worst incidents. */
export function incidentsReport(incidents: readonly Incident[]): string {
  if (incidents.length === 0) return "No incidents.";
  const time = (seconds: number) =>
    new Date(1000 * seconds).toJSON()?.replace(/\.\d+/, "") ?? `${seconds}`;
  const lines = incidents
    .slice(0, SHOWN_INCIDENTS)
    .map(({ name, host, role, first, last, flows, peers }) => [
      shown(name),
      `${role === "source" ? "from" : "to"} ${shown(host ?? "unknown")}`,
      time(first),
      time(last),
      whole(flows),
      whole(peers),
    ]);
  const table = aligned([["incident", "host", "first", "last", "flows", "peers"], ...lines], 4);
  return `Incidents: ${whole(incidents.length)}, the worst first.\n${table}`;
}

/** The audit's findings. */
export function auditReport(findings: readonly Finding[]): string {
  if (findings.length === 0) return "The audit found nothing.";
  return ["Before you trust it:", ...findings.map(({ text }) => `  - ${text}`)].join("\n");
}

/** Each run's results and their spread, in the columns of the 2018 paper's Table 1. */
export function runsReport(results: readonly Evaluation[], firstSeed: number): string {
  const columns = ["detectionRate", "balancedErrorRate", "accuracy"] as const;
  const summaries = columns.map((column) => summarize(results.map((result) => result[column])));
  return aligned([
    ["seed", "detection rate", "FAR = (FPR + FNR) / 2", "accuracy"],
    ...results.map((result, run) => [
      String(firstSeed + run),
      ...columns.map((column) => percent(result[column])),
    ]),
    ["mean", ...summaries.map(({ mean }) => percent(mean))],
    ["deviation", ...summaries.map(({ standardDeviation }) => percent(standardDeviation))],
  ]);
}
