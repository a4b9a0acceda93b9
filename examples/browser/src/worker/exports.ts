// A detector in each format that the page offers, or the reason why it has none.
import {
  type Detector,
  InputError,
  printRules,
  ruleSetOf,
  type SqlDialect,
  toDot,
  toJavaScript,
  toSigma,
  toSql,
  toText,
} from "evo-ids";

/** A file to download. It has either `content` or a `refusal`. */
export interface Export {
  readonly label: string;
  readonly file: string;
  readonly content?: string;
  readonly refusal?: string;
}

type Format = readonly [label: string, file: string, write: (detector: Detector) => string];

function sql(label: string, dialect: SqlDialect): Format {
  return [label, `detector.${dialect}.sql`, (detector) => toSql(detector, { dialect })];
}

function sigma(detector: Detector): string {
  if (ruleSetOf(detector)) return toSigma(detector);
  throw new InputError("Sigma states signatures only");
}

const rules: Format = ["Rules", "detector.rules", printRules];
const words: Format = ["Text", "detector.txt", toText];
const others: readonly Format[] = [
  ["Sigma", "detector.yml", sigma],
  sql("DuckDB", "duckdb"),
  sql("SQLite", "sqlite"),
  sql("PostgreSQL", "postgresql"),
  ["JavaScript", "detector.mjs", toJavaScript],
  ["DOT", "detector.dot", toDot],
  ["Model", "detector.json", (detector) => JSON.stringify(detector)],
];

/** An exporter's error gives the cause in its first sentence. The rest is advice for programmers. */
function causeOf({ message }: Error): string {
  const [, cause] = /^(?:to\w+: )?((?:"(?:\\.|[^"\\])*"|.)*?)(?:\. |$)/s.exec(message) as string[];
  return `${cause[0].toUpperCase()}${cause.slice(1)}.`;
}

/** Every format, in the order of its button. */
export function exportsOf(detector: Detector): Export[] {
  return [ruleSetOf(detector) ? rules : words, ...others].map(([label, file, write]) => {
    try {
      return { label, file, content: write(detector) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { label, file, refusal: causeOf(error) };
    }
  });
}
