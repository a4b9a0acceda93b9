import { createDataset, createRandom, tableFromColumns } from "evo-ids";

/** 300 rows that `bytes` separates, but for one normal row in which it is `huge`. */
export function withOneHugeValue(huge: number) {
  const random = createRandom(1);
  const label = Array.from({ length: 300 }, (_, row) => +(row % 3 === 0));
  const bytes = label.map((attack) => 100 + 2000 * attack + 400 * random.next());
  bytes[1] = huge;
  return createDataset(tableFromColumns({ bytes, noise: label.map(() => random.next()), label }));
}
