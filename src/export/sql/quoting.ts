// Users' names and categories as SQL. They never leave their quotes.
import { InputError, showValue } from "../../internal/errors.js";

/** Throws if SQL cannot hold a text. `place` says where it stood. */
export function checkText(text: string, place = ""): string {
  if (!/[\0\p{Cs}]/u.test(text)) return text;
  throw new InputError(
    `toSql: SQL cannot hold ${showValue(text)}${place}, which has a NUL or is not Unicode`,
  );
}

/** A table's or a column's name in quotes. */
export function quoteName(name: string): string {
  if (name === "")
    throw new InputError("toSql: SQL has no empty names, but a table or column has one");
  return `"${checkText(name).replaceAll('"', '""')}"`;
}

/** A text in quotes. */
export function quoteText(text: string): string {
  return `'${checkText(text).replaceAll("'", "''")}'`;
}

/** A name as engines that ignore case compare it. They fold ASCII letters only. */
export function foldCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** A name as PostgreSQL keeps it: the characters that fit in 63 bytes of UTF-8. */
export function truncateName(name: string): string {
  let bytes = 0;
  const fits = (character: string) => {
    const code = character.codePointAt(0) as number;
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    return bytes <= 63;
  };
  return [...name].filter(fits).join("");
}
