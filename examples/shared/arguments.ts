// Parsers for command-line values.
import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";

/** A whole number of at least 1. */
export function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number of at least 1.");
}

/** A whole number of at least 0. */
export function seed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

/** A number between 0 and 1. */
export function share(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError("It must be between 0 and 1: 0.01 is 1%.");
}

/** A share that may be 0. */
export function shareOrZero(text: string): number {
  return /^0(?:\.0*)?$/.test(text) ? 0 : share(text);
}

/** A path from where the user stood, which npm leaves for the package's folder. */
export function path(text: string): string {
  return resolve(process.env.INIT_CWD ?? ".", text);
}

/** A number above 0. */
export function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}
