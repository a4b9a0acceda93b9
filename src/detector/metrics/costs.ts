import { checkOptions, checkRange } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { type Confusion, falseNegativeRate, falsePositiveRate, rate } from "./confusion.js";

/** What a trainer minimises. Any function of the counts will do. */
export interface Cost {
  (confusion: Confusion): number;
  /** Promises that one more error never lowers the cost, which lets a search drop bad children early. */
  readonly monotone?: boolean;
}

/** Marks a cost as one that no error can lower, and gives it an identity for checkpoints. */
export function monotoneCost(id: string, cost: (confusion: Confusion) => number): Cost {
  return Object.assign(
    identified(id, (confusion: Confusion) => cost(confusion)),
    { monotone: true },
  );
}

/**
 * The cost of Alyasiri et al. (2018), section 3.3: FNR² + FPR². The squares are reconstructed, since
 * the available text lost its exponents.
 */
export const squaredRatesCost: Cost = /* @__PURE__ */ monotoneCost(
  "squaredRatesCost",
  (confusion) => falseNegativeRate(confusion) ** 2 + falsePositiveRate(confusion) ** 2,
);

/**
 * The mean price of a row's error. With the default prices it is 1 − accuracy.
 *
 * @example
 * errorCost({ falsePositive: 1, falseNegative: 20 }); // a miss is worth twenty false alarms
 */
export function errorCost(prices: { falsePositive?: number; falseNegative?: number } = {}): Cost {
  checkOptions("errorCost", prices, ["falsePositive", "falseNegative"]);
  const { falsePositive = 1, falseNegative = 1 } = prices;
  checkRange("falsePositive", falsePositive, 0, Number.MAX_VALUE);
  checkRange("falseNegative", falseNegative, 0, Number.MAX_VALUE);
  return monotoneCost(`errorCost(${falsePositive}, ${falseNegative})`, (counts) =>
    rate(
      falsePositive * counts.falsePositives + falseNegative * counts.falseNegatives,
      counts.truePositives + counts.falseNegatives + counts.trueNegatives + counts.falsePositives,
    ),
  );
}
