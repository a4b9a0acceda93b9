import { type Cell, createDataset, createRandom, type Random, tableFromRecords } from "evo-ids";

/** A dataset of made-up records, each with a `label`. */
export function invent(
  rows: number,
  record: (random: Random, row: number) => Record<string, Cell>,
  seed = 1,
) {
  const random = createRandom(seed);
  const table = tableFromRecords(Array.from({ length: rows }, (_, row) => record(random, row)));
  return createDataset(table, { features: table.columnNames.filter((name) => name !== "label") });
}

/** Reads a rule's text without the library. It knows plain names only. */
export function textHolds(text: string, record: Record<string, unknown>): boolean {
  const words = text.replace(/[()]/g, " $& ").replaceAll(",", "").trim().split(/ +/);
  function term(): boolean {
    const name = words.shift() as string;
    if (name === "(") return junction();
    if (name === "not") return !term();
    const [test, value] = words.splice(0, 2);
    if (test === "in")
      return words.splice(0, words.indexOf(")") + 1).includes(record[name] as string);
    if (test === "is" || record[name] === null) return test === "is" && record[name] === null;
    if (test === ">" || test === "<=")
      return Number(record[name]) > Number(value) === (test === ">");
    return (record[name] === value) === (test === "=");
  }
  function junction(): boolean {
    let result = term();
    for (let gate = words.shift(); gate === "and" || gate === "or"; gate = words.shift()) {
      const next = term();
      result = gate === "and" ? result && next : result || next;
    }
    return result;
  }
  return junction();
}
