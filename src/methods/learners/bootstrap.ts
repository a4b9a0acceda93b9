import type { Random } from "../../evolution/random/random.js";

/** A row with this many copies is in every bootstrap sample, about that many times. */
const MANY_COPIES = 16;
const QUANTILES = 256;

/** For each whole mean under `MANY_COPIES`, evenly spaced quantiles of the Poisson distribution. */
function poissonQuantiles(): Uint8Array {
  return new Uint8Array(MANY_COPIES * QUANTILES).map((_, at) => {
    const mean = Math.floor(at / QUANTILES);
    let chance = Math.exp(-mean);
    let times = 0;
    for (let left = ((at % QUANTILES) + 0.5) / QUANTILES - chance; left > 0; left -= chance) {
      chance *= mean / ++times;
    }
    return times;
  });
}

/**
 * Makes a function that draws a bootstrap sample of rows with these weights, and says how often each
 * is in it. The array that it returns is reused.
 */
export function bootstrapper(weights: Float64Array): (random: Random) => Float64Array {
  const quantiles = poissonQuantiles();
  const drawn = weights.slice();
  return (random) => {
    // One random number has a byte for each of four rows.
    for (let row = 0, bytes = 0; row < weights.length; row++, bytes >>= 8) {
      if (row % 4 === 0) bytes = random.int(2 ** 32) | 0;
      const copies = Math.ceil(weights[row]);
      if (copies >= MANY_COPIES) continue;
      drawn[row] = (quantiles[copies * QUANTILES + (bytes & 255)] * weights[row]) / copies;
    }
    return drawn;
  };
}
