// The iterative process of Diaz-Gomez and Hougen (2007), sections 2.1 and 3.1.
import {
  type CheckedProblem,
  checkProblem,
  type MisuseKey,
  type MisuseProblem,
  possiblePatterns,
  spend,
} from "./problem.js";

/** Why a possible intrusion cannot have happened together with the compatible ones. */
export interface Exclusion<Key> {
  readonly pattern: Key;
  /** The types of activity of which they leave too little for it. */
  readonly overspends: readonly Key[];
}

/** The intrusions that an activity can explain, by index or by name, in the patterns' order. */
export interface Intrusions<Key> {
  /** Those that may have happened, each on its own. */
  readonly possible: Key[];
  /** Some that may all have happened together. No other possible one can join them. */
  readonly compatible: Key[];
  /** The rest, in disjoint groups that may each have happened together. */
  readonly exclusive: Key[][];
  /** One for each exclusive intrusion. */
  readonly exclusions: Exclusion<Key>[];
  /** The total risk of the compatible ones. */
  readonly risk: number;
}

/** Puts each of some possible patterns, in turn, into the first group that has room for it. */
function groupPatterns(problem: CheckedProblem, patterns: readonly number[]): number[][] {
  const { starts, types, needs, activity } = problem;
  const groups: number[][] = [];
  // By type, then by group, with holes where a group has spent nothing.
  const spent = Array.from(activity, (): number[] => []);
  // Groups only fill up, so one that was too full for a need is never tried for it again.
  const firstOpen = Array.from(activity, () => new Map<number, number>());

  function nextOpen(entry: number, from: number): number {
    const spentByGroup = spent[types[entry]];
    const most = activity[types[entry]] - needs[entry];
    let group = from;
    while (group < spentByGroup.length && spentByGroup[group] > most) group++;
    return group;
  }

  for (const pattern of patterns) {
    const [first, end] = [starts[pattern], starts[pattern + 1]];
    let group = 0;
    for (let entry = first; entry < end; entry++) {
      const known = firstOpen[types[entry]];
      const open = nextOpen(entry, known.get(needs[entry]) ?? 0);
      known.set(needs[entry], open);
      group = Math.max(group, open);
    }
    for (let tried = -1; tried !== group; ) {
      tried = group;
      for (let entry = first; entry < end; entry++) group = nextOpen(entry, group);
    }
    for (let entry = first; entry < end; entry++) {
      spent[types[entry]][group] = (spent[types[entry]][group] ?? 0) + needs[entry];
    }
    if (group === groups.length) groups.push([]);
    groups[group].push(pattern);
  }
  return groups;
}

/** Reports possible patterns. The `favoured` ones among them have the first claim to be compatible. */
export function reportIntrusions<Key extends number | string>(
  problem: CheckedProblem<Key>,
  patterns: readonly number[],
  favoured: readonly number[] = [],
): Intrusions<Key> {
  const { patternKeys, typeKeys, starts, types, needs, risks } = problem;
  const inOrder = (some: readonly number[]) => [...some].sort((a, b) => a - b);
  const keysOf = (some: readonly number[]) => inOrder(some).map((index) => patternKeys[index]);
  const [compatible = [], ...exclusive] = groupPatterns(problem, [
    ...new Set([...favoured, ...patterns]),
  ]);
  const left = problem.activity.slice();
  for (const pattern of compatible) spend(problem, pattern, left);
  const exclusions = inOrder(exclusive.flat()).map((pattern) => {
    const overspends: Key[] = [];
    for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
      if (needs[entry] > left[types[entry]]) overspends.push(typeKeys[types[entry]]);
    }
    return { pattern: patternKeys[pattern], overspends };
  });
  return {
    possible: keysOf(patterns),
    compatible: keysOf(compatible),
    exclusive: exclusive.map(keysOf),
    exclusions,
    risk: inOrder(compatible).reduce((total, pattern) => total + risks[pattern], 0),
  };
}

/**
 * Finds every intrusion that an activity can explain, and which of them can have happened together,
 * given that an event belongs to one intrusion at most. Earlier patterns are taken first.
 *
 * @example
 * findIntrusions({ patterns: [[3, 0], [2, 1], [0, 9]], activity: [4, 1] });
 * // possible: [0, 1], compatible: [0], exclusive: [[1]]
 */
export function findIntrusions<Problem extends MisuseProblem>(
  problem: Problem,
): Intrusions<MisuseKey<Problem>> {
  const checked = checkProblem(problem);
  return reportIntrusions(checked, possiblePatterns(checked));
}
