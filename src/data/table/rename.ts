import { InputError, showValue, showValues } from "../../internal/errors.js";
import { checkTable, createTable, type Table } from "./table.js";

/** Old names, each with its new one. */
export type Renaming = Readonly<Record<string, string>>;

/** Makes a function from old names to new ones. It is an error to rename one that is not `known`. */
export function renamer(subject: string, names: Renaming, known: readonly string[]) {
  if (typeof names !== "object" || names === null || Array.isArray(names)) {
    throw new InputError(`${subject} takes an object of new names, but got ${showValue(names)}`);
  }
  const renamed = new Map(Object.entries(names));
  for (const [from, to] of renamed) {
    if (!known.includes(from)) {
      throw new InputError(
        `${subject}: there is no ${showValue(from)} to rename, only ${showValues(known)}`,
      );
    }
    if (typeof to !== "string" || to === "") {
      throw new InputError(`${subject}: ${showValue(from)} needs a name, but got ${showValue(to)}`);
    }
  }
  return (name: string) => renamed.get(name) ?? name;
}

/**
 * The same table, without a copy, with some columns under new names.
 *
 * @example
 * renameColumns(eve, { dest_port: "id.resp_p" });
 */
export function renameColumns(table: Table, names: Renaming): Table {
  checkTable(table);
  const rename = renamer("renameColumns", names, table.columnNames);
  return { ...table, ...createTable(table.columnNames.map(rename), table.columns) };
}
