import {
  checkInteger,
  checkOptions,
  checkRange,
  InputError,
  showValue,
} from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import type { NamedCounts } from "./problem.js";

/** One line of an audit trail. */
export interface AuditEvent {
  readonly user: string;
  /** A number in any unit, or a date, which counts in milliseconds. */
  readonly time: number | Date;
  /** The type of activity, such as `"failed_login"`. */
  readonly type: string;
}

/** What one user did from `start` up to, but not including, `end`. */
export interface ActivityWindow {
  readonly user: string;
  readonly start: number;
  readonly end: number;
  readonly activity: NamedCounts;
}

/** Options of {@link countActivity}. */
export interface ActivityOptions {
  /** The length of a window, in the unit of the events' times. */
  readonly window: number;
  /**
   * How many windows cover each moment. Default 1. With n, one starts every `window` / n, so that an
   * intrusion shorter than the rest of a window is never cut in two.
   */
  readonly overlap?: number;
  /** Types to list with a count of 0 where they did not occur, such as a detector's `features`. */
  readonly types?: readonly string[];
}

function checkedTime(event: AuditEvent, index: number, step: number): number {
  for (const field of ["user", "type"] as const) {
    if (typeof event?.[field] === "string") continue;
    const found = showValue(event?.[field]);
    throw new InputError(`Event ${index + 1}: ${field} must be text, but is ${found}`);
  }
  const time = event.time instanceof Date ? event.time.getTime() : event.time;
  // Further out, neighbouring windows could not be told apart.
  const furthest = Math.min(step * 2 ** 52, Number.MAX_VALUE);
  checkRange(`Event ${index + 1}: time`, time, -furthest, furthest);
  return time;
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Value;
}

/**
 * Counts audit events, in any order, into each user's activity in each time window. Windows start at
 * multiples of their length. Those with events are returned, by time and then by user.
 *
 * @example
 * for (const { user, activity } of countActivity(events, { window: 60_000 })) {
 *   report(user, findIntrusions({ patterns, activity }));
 * }
 */
export function countActivity(
  events: Iterable<AuditEvent>,
  options: ActivityOptions,
): ActivityWindow[] {
  checkOptions("countActivity", options, ["window", "overlap", "types"]);
  const { window, overlap = 1, types = [] } = options;
  checkRange("window", window, 1e-9, Number.MAX_SAFE_INTEGER);
  checkInteger("overlap", overlap, 1, limits.windowsPerEvent);
  const step = window / overlap;
  const zeros = types.map((type) => [type, 0] as const);
  const slots = new Map<number, Map<string, Map<string, number>>>();
  let index = 0;
  for (const event of events) {
    const last = Math.floor(checkedTime(event, index++, step) / step);
    for (let slot = last - overlap + 1; slot <= last; slot++) {
      const users = entryOf(slots, slot, () => new Map<string, Map<string, number>>());
      const counts = entryOf(users, event.user, () => new Map<string, number>(zeros));
      counts.set(event.type, (counts.get(event.type) ?? 0) + 1);
    }
  }
  const byKey = <Key>([a]: [Key, unknown], [b]: [Key, unknown]) => (a < b ? -1 : 1);
  return [...slots].sort(byKey).flatMap(([slot, users]) =>
    [...users].sort(byKey).map(([user, counts]) => ({
      user,
      start: slot * step,
      end: (slot + overlap) * step,
      activity: Object.fromEntries(counts),
    })),
  );
}
