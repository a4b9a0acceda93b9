import { InputError, showValue } from "./errors.js";

/** Throws unless `stored` is an object of this `format` at a version up to `newest`. */
export function checkFormat(stored: unknown, format: string, newest: number): void {
  if (typeof stored === "string") {
    throw new InputError(`Expected an ${format} but found text: pass it through JSON.parse first`);
  }
  const header: { format?: unknown; version?: unknown } = Object(stored);
  if (header.format !== format) {
    throw new InputError(`This is not an ${format}: its "format" is ${showValue(header.format)}`);
  }
  if (typeof header.version === "number" && header.version > newest) {
    throw new InputError(
      `This ${format} has version ${header.version}, newer than the ${newest} that this release reads: upgrade evo-ids`,
    );
  }
}
