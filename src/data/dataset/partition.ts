import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { groupRows } from "../table/groups.js";

/** Rows to deal out. Those of one group stay together; a group counts as its first row's class. */
export interface GroupedRows {
  readonly groupOf: Int32Array;
  readonly classes: Int32Array;
  /** How many rows each entry stands for. Default 1. */
  readonly weights?: Float64Array;
}

/** How many rows each group has. */
export function groupSizes(groupOf: Int32Array): Int32Array {
  const sizes = new Int32Array(groupOf.reduce((most, group) => Math.max(most, group + 1), 0));
  for (const group of groupOf) sizes[group]++;
  return sizes;
}

/**
 * Deals rows into parts of about the given shares of each class, and returns each row's part.
 * Part 0 gets a class's first group, so that training sees every class.
 */
export function partitionRows(
  { groupOf, classes, weights }: GroupedRows,
  shares: readonly number[],
  random: Random,
): Int32Array {
  const groupCount = groupOf.reduce((most, group) => Math.max(most, group + 1), 0);
  const sizes = new Float64Array(groupCount);
  const strata = new Int32Array(groupCount);
  for (let row = groupOf.length - 1; row >= 0; row--) {
    sizes[groupOf[row]] += weights ? weights[row] : 1;
    strata[groupOf[row]] = classes[row];
  }
  const totals: number[] = [];
  sizes.forEach((size, group) => {
    totals[strata[group]] = (totals[strata[group]] ?? 0) + size;
  });

  // Groups too large to even out later go first. The rest keep their random order, so that no part
  // collects the repeated rows.
  const shuffled = permutation(groupCount, random).filter((group) => sizes[group] > 0);
  const smallestShare = Math.min(...shares);
  const isLarge = (group: number) => sizes[group] > (totals[strata[group]] * smallestShare) / 4;
  const large = shuffled.filter(isLarge).sort((a, b) => sizes[b] - sizes[a]);
  const small = shuffled.filter((group) => !isLarge(group));

  const dealt = totals.map(() => new Float64Array(shares.length));
  const partOf = new Int32Array(groupCount);
  for (const groups of [large, small]) {
    for (const group of groups) {
      const filled = dealt[strata[group]];
      // The part that is least full for its share, counting half of this group (Sainte-Laguë).
      let best = 0;
      for (let part = 1; filled[0] > 0 && part < shares.length; part++) {
        const half = sizes[group] / 2;
        if ((filled[part] + half) / shares[part] < (filled[best] + half) / shares[best])
          best = part;
      }
      filled[best] += sizes[group];
      partOf[group] = best;
    }
  }
  return groupOf.map((group) => partOf[group]);
}

/**
 * For each row, 1 if it is for validation. Where one much repeated row fills a class's share of the
 * fit, all its other groups would go to validation, so that gets at most 1.5 × `share` of them.
 */
export function validationParts(rows: GroupedRows, share: number, random: Random): Int32Array {
  const { groupOf, classes } = rows;
  const partOf = partitionRows(rows, [1 - share, share], random);
  const firstRows = groupRows([groupOf], groupOf.length).firstRows;
  const room = groupSizes(firstRows.map((row) => classes[row])).map((groups) =>
    Math.ceil(1.5 * share * groups),
  );
  const held = firstRows.filter((row) => partOf[row] === 1);
  const counts = groupSizes(held.map((row) => classes[row]));
  if (counts.every((count, index) => count <= room[index])) return partOf;
  const kept = new Set<number>();
  for (const place of permutation(held.length, random)) {
    if (room[classes[held[place]]]-- > 0) kept.add(groupOf[held[place]]);
  }
  return groupOf.map((group) => +kept.has(group));
}
