/** A number rounded to so many significant digits. */
export function toDigits(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/**
 * The number with the fewest digits that is at least `low` and below `high`. Among equals it is the
 * one nearest the middle, which leaves unseen values the widest margin.
 *
 * @example
 * roundestBetween(519, 1032); // 1000
 */
export function roundestBetween(low: number, high: number): number {
  if (low <= 0 && high > 0) return 0;
  const largest = Math.ceil(Math.log10(Math.max(-low, high)));
  for (let exponent = largest; exponent > largest - 16; exponent--) {
    const nearest = Math.round((low + high) / 2 / 10 ** exponent);
    for (const digits of [nearest, nearest - 1]) {
      // Through text, since 3 × 0.1 is not 0.3.
      const value = Number(`${digits}e${exponent}`);
      if (value >= low && value < high) return value;
    }
  }
  return low;
}

/** Like {@link roundestBetween}, but a wide margin comes first: it keeps to the middle half of the gap. */
export function roundMiddle(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  const quarter = high / 4 - low / 4;
  if (Number.isInteger(low) && high - low <= 2) return low;
  for (let digits = 1; digits < 17; digits++) {
    const value = toDigits(middle, digits);
    if (Math.abs(value - middle) <= quarter && value >= low && value < high) return value + 0;
  }
  return low;
}
