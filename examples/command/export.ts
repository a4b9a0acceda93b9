// `evo-ids export`: a detector in the language of whatever will run it.
import { Command, Option } from "commander";
import {
  type Detector,
  InputError,
  printRules,
  type SigmaOptions,
  type SqlOptions,
  toDot,
  toJavaScript,
  toSigma,
  toSql,
  zeekToEcs,
} from "evo-ids";
import { writeText } from "../shared/files.js";
import { checkOutput, readDetector } from "./data.js";
import { pairs } from "./options.js";

/** The flags that go to an exporter as its options. It refuses any that is not its own. */
type Options = SigmaOptions & SqlOptions;

function withoutOptions(print: (detector: Detector) => string) {
  return (detector: Detector, options: Options) => {
    const [given] = Object.keys(options);
    if (given) throw new InputError(`${given}: this format has no such option`);
    return print(detector);
  };
}

const exporters: Record<string, (detector: Detector, options: Options) => string> = {
  sigma: toSigma,
  sql: toSql,
  javascript: withoutOptions(toJavaScript),
  dot: withoutOptions(toDot),
  rules: withoutOptions(printRules),
  json: withoutOptions(JSON.stringify),
};

async function exportDetector(
  model: string,
  flags: Options & { to: string; out?: string; ecs?: boolean; ignoreCase?: boolean },
) {
  const { to, out, ecs, ignoreCase, ...options } = flags;
  await checkOutput(out, [model]);
  const mapped = {
    ...options,
    ...(ecs && { fields: { ...zeekToEcs, ...options.fields } }),
    ...(ignoreCase && { cased: false }),
  };
  const text = `${exporters[to](await readDetector(model), mapped).trimEnd()}\n`;
  if (out) writeText(out, text);
  else process.stdout.write(text);
}

/** The `export` command. */
export function exportCommand(): Command {
  return new Command("export")
    .description("Writes a detector as Sigma, SQL, JavaScript, a graph, rule text or JSON.")
    .argument("<detector>", "rule text or a JSON model")
    .addOption(new Option("--to <format>").choices(Object.keys(exporters)).makeOptionMandatory())
    .option("--out <file>", "where to write it (default: standard output)")
    .optionsGroup("Sigma:")
    .option("--ecs", "names Zeek's fields as Elastic does, which drops orig_bytes and resp_bytes")
    .option("--fields <ours=theirs...>", "other names for fields", pairs)
    .option("--logsource <key=value...>", "such as product=zeek service=conn", pairs)
    .option("--ignore-case", "for a back end that cannot match letter case")
    .option("--author <name>", "who signs the rules")
    .optionsGroup("SQL:")
    .addOption(
      new Option("--dialect <name>", "default: duckdb").choices(["duckdb", "sqlite", "postgresql"]),
    )
    .option("--table <name>", "the table or view to read (default: flows)")
    .option("--keep <columns...>", "columns to give beside each verdict")
    .option("--allow-inexact", "allows sin, log and the like, which engines round differently")
    .action(exportDetector);
}
