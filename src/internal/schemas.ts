// Schemas are made by functions, so that importing a module runs nothing.
import * as z from "zod/mini";
import { InputError, showValue, showValues } from "./errors.js";

function boundText(
  issue: { origin: string; exact?: boolean },
  side: string,
  bound: unknown,
): string {
  const subject = issue.origin === "number" ? "a number of" : "a length of";
  return `expected ${subject} ${issue.exact ? "exactly" : side} ${bound}`;
}

/** What was expected, in fewer bytes than zod's English, which every model loader would carry. */
function issueText(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return `expected ${issue.expected}`;
    case "invalid_value":
      return `expected one of ${showValues(issue.values)}`;
    case "unrecognized_keys":
      return `unrecognized key ${showValues(issue.keys)}`;
    case "too_small":
      return boundText(issue, issue.inclusive ? "at least" : "more than", issue.minimum);
    case "too_big":
      return boundText(issue, issue.inclusive ? "at most" : "less than", issue.maximum);
    case "invalid_union":
      if (Array.isArray(issue.options)) return `expected one of ${showValues(issue.options)}`;
      return "not of a form that is allowed";
    default:
      return "not of a form that is allowed";
  }
}

function rangeText(low: number, high: number, largest: number): string {
  return high === largest ? `of at least ${low}` : `from ${low} to ${high}`;
}

function attempt<Schema extends z.ZodMiniType>(schema: Schema, value: unknown) {
  return z.safeParse(schema, value, { error: issueText, reportInput: true });
}

/**
 * Checks `value` against a zod schema and returns it with the defaults filled in.
 * The error starts with `subject` and names the first field that is wrong.
 */
export function parseWith<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const result = attempt(schema, value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const { path, message, code } = issue;
  const discriminator = code === "invalid_union" ? issue.discriminator : undefined;
  const input = discriminator ? Object(issue.input)[discriminator] : issue.input;
  const field = path.length > 0 ? `${path.map(String).join(".")}: ` : "";
  const found = code === "unrecognized_keys" ? "" : ` (found ${showValue(input)})`;
  throw new InputError(`${subject}: ${field}${message}${found}`);
}

/** A whole number from `low` to `high`. */
export function integerSchema(low: number, high = Number.MAX_SAFE_INTEGER) {
  return z
    .number()
    .check(
      z.refine(
        (value) => Number.isInteger(value) && value >= low && value <= high,
        `expected a whole number ${rangeText(low, high, Number.MAX_SAFE_INTEGER)}`,
      ),
    );
}

/** A finite number from `low` to `high`. */
export function numberSchema(low: number, high = Number.MAX_VALUE) {
  return z
    .number()
    .check(
      z.refine(
        (value) => value >= low && value <= high,
        `expected a number ${rangeText(low, high, Number.MAX_VALUE)}`,
      ),
    );
}

/** A list of at most `most` items. */
export function listSchema<Item extends z.ZodMiniType>(item: Item, most: number) {
  return z
    .array(item)
    .check(z.refine(({ length }) => length <= most, `expected at most ${most} items`));
}

/** A number strictly between 0 and 1. */
export function shareSchema() {
  return z.number().check(z.gt(0), z.lt(1));
}

/** A number above 0, up to 1. */
export function positiveShareSchema() {
  return z.number().check(z.gt(0), z.lte(1));
}

/** A function, such as an operator or a cost. Its signature is left to the compiler. */
export function functionSchema<Signature>() {
  return z.custom<Signature>((value) => typeof value === "function", "expected a function");
}

/** The schema of a `seed` option. */
export function seedSchema() {
  return z._default(z.union([z.number(), z.string()], "expected a number or a string"), 1);
}

/** An operator or a cost, with its default. Zod would call a default that is itself a function. */
export function operatorSchema<Signature>(usual: Signature) {
  return z._default(functionSchema<Signature>(), () => usual as z.core.util.NoUndefined<Signature>);
}

/** The schema of a `maxRows` option. `Infinity` turns sampling off. */
export function maxRowsSchema(usual: number) {
  const isEnough = (rows: unknown) =>
    rows === Infinity || (Number.isInteger(rows) && Number(rows) >= 100);
  return z._default(
    z.custom<number>(isEnough, "expected a whole number of at least 100, or Infinity"),
    usual,
  );
}
