// A budget of false alarms, given as incidents a day.
import type { Table } from "../../data/table/table.js";
import { InputError, showValue } from "../../internal/errors.js";
import { withThreshold } from "../assemble.js";
import type { Detector } from "../detector.js";
import { groupAlerts, type Log, readLog } from "./find.js";
import type { IncidentOptions } from "./incident.js";

const DAY = 86_400;

/** How many days a log covers. A silence of over a day is a break in it, or a wrong time. */
function daysOf({ times, order }: Log): number {
  let seconds = 0;
  for (let place = 1; place < order.length; place++) {
    const gap = times[order[place]] - times[order[place - 1]];
    if (gap <= DAY) seconds += gap;
  }
  return seconds / DAY;
}

/**
 * Raises the threshold, if it must, until like traffic gives at most `incidentsPerDay`. Pass a log
 * without attacks that the detector was not trained on.
 */
export function withIncidentsPerDay<Kind extends Detector>(
  detector: Kind,
  quietLog: Table,
  incidentsPerDay: number,
  options: IncidentOptions = {},
): Kind {
  if (!(Number.isFinite(incidentsPerDay) && incidentsPerDay > 0)) {
    throw new InputError(
      `incidentsPerDay must be a number above 0, but is ${showValue(incidentsPerDay)}`,
    );
  }
  const log = readLog(detector, quietLog, options, "withIncidentsPerDay");
  const expected = incidentsPerDay * daysOf(log);
  if (expected < 1) {
    const hours = (days: number) => Number((24 * days).toPrecision(3));
    throw new InputError(
      `${incidentsPerDay} incidents a day take at least ${hours(1 / incidentsPerDay)} hours of log to measure, but this one has ${hours(daysOf(log))}`,
    );
  }
  // The lower tenth of a Poisson count (normal approximation): a rate over budget rarely gives so few.
  const allowed = Math.max(Math.floor(expected - 1.28 * Math.sqrt(expected) - 0.5), 0);
  const scores = withThreshold(detector, 0).score(log.table);
  const alerts = scores
    .filter((score) => score > detector.threshold)
    .sort()
    .reverse();
  const thresholds = [...new Set(alerts), detector.threshold];
  const incidentsAbove = (threshold: number) =>
    groupAlerts(withThreshold(detector, threshold), log, (row) => scores[row] > threshold);
  const fits = (place: number) => incidentsAbove(thresholds[place]).length <= allowed;
  // From the top in doubling steps, then by halving: very many alerts run together into few incidents.
  let [good, bad] = [0, 1];
  while (bad < thresholds.length && fits(bad)) {
    [good, bad] = [bad, Math.max(bad + 1, Math.min(2 * bad, thresholds.length - 1))];
  }
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  if (good === 0 && alerts.length > 0 && isHighestScore(detector, alerts)) {
    const [worst] = incidentsAbove(thresholds[1]);
    throw new InputError(
      `Only a threshold that silences every alert gives ${incidentsPerDay} incidents a day. Mend the detector or allow what is harmless, such as ${showValue(worst.name)} on ${showValue(worst.host)}`,
    );
  }
  return withThreshold(detector, thresholds[good]);
}

/** Whether the top alert's score is as high as the detector's go: its best rule's, or one that is tied. */
function isHighestScore(detector: Detector, descending: Float64Array): boolean {
  const { rules } = detector as { rules?: readonly { action?: string; score?: number }[] };
  const alerting = rules?.filter(({ action }) => action === "alert") ?? [];
  if (alerting.length === 0)
    return descending[0] === descending[1] && descending[0] === descending.at(-1);
  return alerting.every(({ score = 1 }) => score <= descending[0]);
}
