/** What the library throws for bad data, options or stored models. The message names the cause. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** A value as an error message shows it: quoted, on one line and cut short. */
export function showValue(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  }
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** The first few of many values, for an error message. */
export function showValues(values: readonly unknown[], most = 12): string {
  const shown = values.slice(0, most).map(showValue).join(", ");
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}

/** Levenshtein's distance, in one row of its table. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    let left = i + 1;
    const above = row;
    row = above.map((_, j) => {
      if (j > 0) left = Math.min(left + 1, above[j] + 1, above[j - 1] + +(a[i] !== b[j - 1]));
      return left;
    });
  }
  return row[b.length];
}

/** ` Did you mean "x"?` for the nearest of `names`, or nothing if more than half of it would differ. */
export function nearestHint(name: string, names: readonly string[]): string {
  const fold = (text: string) => text.slice(0, 60).toLowerCase();
  let [nearest, least] = ["", fold(name).length / 2 + 0.5];
  for (const other of names) {
    const distance = editDistance(fold(name), fold(other));
    if (distance < least && other !== name) [nearest, least] = [other, distance];
  }
  return nearest && ` Did you mean ${showValue(nearest)}?`;
}

/** Throws unless `low ≤ value ≤ high`. Operators use this in place of zod, to stay small. */
export function checkRange(name: string, value: number, low: number, high = Infinity): void {
  if (typeof value === "number" && value >= low && value <= high) return;
  const range = high === Infinity ? `of at least ${low}` : `from ${low} to ${high}`;
  throw new InputError(`${name} must be a number ${range}, but is ${showValue(value)}`);
}

/** Like {@link checkRange}, for whole numbers. */
export function checkInteger(name: string, value: number, low: number, high = Infinity): void {
  checkRange(name, value, low, high);
  if (!Number.isInteger(value)) {
    throw new InputError(`${name} must be a whole number, but is ${value}`);
  }
}

/** The value of an option that must be a function. */
export function checkFunction<Value>(option: string, value: Value): Value {
  if (typeof value === "function") return value;
  throw new InputError(`"${option}" must be a function, but is ${showValue(value)}`);
}

/** Throws unless `options` is an object with no key but the `known` ones: `z.strictObject` without zod. */
export function checkOptions<Options extends object>(
  subject: string,
  options: Options,
  known: readonly (keyof Options)[],
): void {
  if (typeof options !== "object" || !options || Array.isArray(options)) {
    throw new InputError(`${subject} takes an object of options, but got ${showValue(options)}`);
  }
  for (const key in options) {
    if (options[key] === undefined || known.includes(key)) continue;
    throw new InputError(
      `${subject} has no option "${key}". It takes ${known.join(", ") || "none"}`,
    );
  }
}

/** The options of a factory that has none. */
export type NoOptions = Readonly<Record<string, never>>;
