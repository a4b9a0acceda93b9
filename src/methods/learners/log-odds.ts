/** The probability that goes with these log-odds. */
export function probabilityOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** The log-odds of a probability, kept finite at 0 and 1. */
export function logOddsOf(probability: number): number {
  return Math.log((probability + Number.EPSILON) / (1 - probability + Number.EPSILON));
}

/** The logistic loss of a score, given the row's label. It cannot overflow. */
export function logLoss(logOdds: number, label: number): number {
  const wrongness = label === 1 ? -logOdds : logOdds;
  return Math.max(wrongness, 0) + Math.log1p(Math.exp(-Math.abs(wrongness)));
}
