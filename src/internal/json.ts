// JSON has no typed arrays, infinities, NaN or −0. They travel as `{ $: tag, value }`.
import { InputError, showValue } from "./errors.js";
import { modelLimits } from "./limits.js";

/** A value that `JSON.stringify` and `JSON.parse` carry unchanged. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const typedArrays = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};
type TypedArrayName = keyof typeof typedArrays;

const specialNumbers = ["NaN", "Infinity", "-Infinity", "-0"];

function isTypedArrayName(name: unknown): name is TypedArrayName {
  return typeof name === "string" && Object.hasOwn(typedArrays, name);
}

function encodeNumber(value: number): number | string {
  if (Object.is(value, -0)) return "-0";
  return Number.isFinite(value) ? value : String(value);
}

function decodeNumber(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value === "string" && specialNumbers.includes(value)) return Number(value);
  throw new InputError(`The stored data is damaged: ${showValue(value)} is not a number`);
}

/** Writing and reading count alike, so that whatever is saved can be loaded. */
function sizeGuard(): (values: number, depth: number) => void {
  let total = 0;
  return (values, depth) => {
    total += values;
    if (total > modelLimits.storedValues) {
      throw new InputError(`Stored data may hold at most ${modelLimits.storedValues} values`);
    }
    if (depth > modelLimits.storedDepth) {
      throw new InputError(`Stored data may be nested at most ${modelLimits.storedDepth} deep`);
    }
  };
}

function mapFields<Result>(object: object, convert: (value: unknown) => Result) {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(fields.map(([key, value]) => [key, convert(value)]));
}

/**
 * Turns plain data into JSON without loss: typed arrays, infinities, NaN and −0 included.
 * Anything that {@link fromJson} could not bring back, such as a function or a `Map`, throws.
 */
export function toJson(data: unknown): Json {
  const count = sizeGuard();
  function encode(value: unknown, depth: number): Json {
    count(Array.isArray(value) ? value.length : 1, depth);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      const number = encodeNumber(value);
      return typeof number === "number" ? number : { $: "number", value: number };
    }
    if (Array.isArray(value)) return value.map((item) => encode(item, depth + 1));
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (isTypedArrayName(type)) {
      const numbers = value as ArrayLike<number>;
      count(numbers.length, depth);
      return { $: type, value: Array.from(numbers, encodeNumber) };
    }
    if (type !== "Object") throw new InputError(`Only plain data can be stored, not ${type}`);
    const fields = mapFields(value as object, (item) => encode(item, depth + 1));
    return "$" in fields ? { $: "object", value: fields } : fields;
  }
  return encode(data, 0);
}

/** Brings back the data that {@link toJson} was given. */
export function fromJson(json: unknown): unknown {
  const count = sizeGuard();
  function decode(item: unknown, depth: number): unknown {
    count(Array.isArray(item) ? item.length : 1, depth);
    if (typeof item !== "object" || item === null) return item;
    const decodeChild = (child: unknown) => decode(child, depth + 1);
    if (Array.isArray(item)) return item.map(decodeChild);
    if (!("$" in item)) return mapFields(item, decodeChild);
    const value = "value" in item ? item.value : undefined;
    if (item.$ === "number") return decodeNumber(value);
    if (item.$ === "object" && typeof value === "object" && value) {
      return mapFields(value, decodeChild);
    }
    if (isTypedArrayName(item.$) && Array.isArray(value)) {
      count(value.length, depth);
      const numbers = value.map(decodeNumber);
      const array = new typedArrays[item.$](numbers);
      if (numbers.every((number, index) => Object.is(number, array[index]))) return array;
    }
    throw new InputError(`The stored data is damaged: a ${showValue(item.$)} value is not valid`);
  }
  return decode(json, 0);
}
