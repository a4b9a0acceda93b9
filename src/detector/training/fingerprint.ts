import type { Dataset } from "../../data/dataset/dataset.js";
import { wordsOf } from "../../data/table/groups.js";
import { getColumn, storageOf } from "../../data/table/table.js";
import { digest } from "../../internal/digest.js";
import { identityOf } from "../../internal/identity.js";

/** What a training's states depend on. */
export interface Fingerprint {
  readonly method: string;
  /** A digest of the features and classes. */
  readonly data: string;
  /** Each option as text, or as a digest where that is long. */
  readonly options: Readonly<Record<string, string>>;
  /** In the same form, the defaults of version 1 checkpoints that have since changed or gone. */
  readonly formerDefaults?: Readonly<Record<string, string>>;
}

/** A digest of everything in a dataset that a trainer reads. */
export function digestDataset({ table, features, classes, classNames }: Dataset): string {
  const columns = features.flatMap((name) => {
    const column = getColumn(table, name);
    const categories = column.kind === "categorical" ? column.categories : [];
    return [name, JSON.stringify(categories), wordsOf(storageOf(column))];
  });
  return digest([...columns, JSON.stringify(classNames), classes]);
}

function optionText(value: unknown): string {
  if (typeof value === "function") return identityOf(value);
  if (typeof value !== "object" || value === null) return String(value);
  // A CGP function goes by its name, as in a stored model: source text differs from build to build.
  if ("name" in value && "arity" in value) return `${value.name}/${value.arity}`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${key}: ${optionText(field)}`).join(", ")}}`;
}

/** Options as a fingerprint holds them. */
export function digestOptions(options: object): Record<string, string> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => {
      const text = optionText(value);
      return [name, text.length > 60 ? `#${digest([text])}` : text];
    }),
  );
}
