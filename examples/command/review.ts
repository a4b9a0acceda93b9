// `evo-ids revise` and `evo-ids diff`: changing rules, and seeing what changed.
import { Command } from "commander";
import { type Detector, diffRules, InputError, printRules, reviseSignatures } from "evo-ids";
import { shareOrZero } from "../shared/arguments.js";
import { withFile } from "../shared/files.js";
import {
  checkOutput,
  labelled,
  labelledIfPossible,
  readDetector,
  readLogs,
  readLogsFor,
  writeDetector,
} from "./data.js";
import { type LabelFlags, labelFlags, type ReadFlags, readFlags } from "./options.js";

/** Rewrites the library's advice in terms of the command's flags. */
type Advise = (message: string) => string;

interface ReviseFlags extends ReadFlags, LabelFlags {
  readonly falseAlarms?: string;
  readonly missed?: string;
  readonly maxLostAttacks?: number;
  readonly maxNewAlarms?: number;
  readonly features?: string[];
  readonly ignore?: string[];
  readonly out?: string;
}

/** Marked rows are not a whole log, so no window features are counted over them. */
async function readMarked(path: string | undefined, detector: Detector, flags: ReadFlags) {
  if (path === undefined) return undefined;
  const [table] = await readLogs([path], flags);
  const absent = detector.features.filter((name) => !table.columnNames.includes(name));
  if (absent.length === 0) return table;
  throw new InputError(
    `${path} lacks ${absent.join(", ")}, which the rules test. Marked rows are whole lines of the log, under its header`,
  );
}

async function revise(model: string, files: string[], flags: ReviseFlags, advise: Advise) {
  const { out, features, ignore, maxLostAttacks, maxNewAlarms } = flags;
  const marked = { falseAlarms: flags.falseAlarms, missed: flags.missed };
  if (!marked.falseAlarms && !marked.missed) {
    throw new InputError("Give the marked rows as --false-alarms, --missed or both");
  }
  await checkOutput(out, [...files, ...Object.values(marked), flags.incidents]);
  const detector = await readDetector(model);
  const table = await readLogsFor([detector], files, flags);
  const data = await withFile(files.join(", "), () => labelled(table, flags, { features, ignore }));
  const reading = { ...flags, incidents: undefined };
  const feedback = {
    falseAlarms: await readMarked(marked.falseAlarms, detector, reading),
    missed: await readMarked(marked.missed, detector, reading),
  };
  const revised = reviseSignatures(detector, data, { ...feedback, maxLostAttacks, maxNewAlarms });

  const report = out ? console.log : console.error;
  report(diffRules(detector, revised, data).text);
  for (const { table, row, reason } of revised.unheeded) {
    report(`Not heeded: row ${row + 1} of ${marked[table]}: ${advise(reason)}`);
  }
  if (out) writeDetector(out, revised);
  else process.stdout.write(printRules(revised));
}

/** The `revise` command. */
export function reviseCommand(advise: Advise): Command {
  const command = new Command("revise")
    .description("Makes the least change to signatures that heeds marked rows, and shows it.")
    .argument("<detector>", "rule text or a JSON model")
    .argument("<files...>", "the logs that it was trained on")
    .option("--false-alarms <file>", "normal rows that alarmed")
    .option("--missed <file>", "attacks that did not")
    .option(
      "--max-lost-attacks <share>",
      "the share of attacks that silencing may lose",
      shareOrZero,
    )
    .option(
      "--max-new-alarms <share>",
      "the share of normal rows that may newly alarm",
      shareOrZero,
    )
    .option("--features <columns...>", "the only columns for new conditions")
    .option("--ignore <columns...>", "columns that new conditions may not test")
    .option("--out <file>", "saves the revised detector (default: prints its rules)");
  return labelFlags(readFlags(command)).action((model, files, flags) =>
    revise(model, files, flags, advise),
  );
}

async function diff(first: string, second: string, files: string[], flags: ReadFlags & LabelFlags) {
  const [before, after] = [await readDetector(first), await readDetector(second)];
  const table = files.length > 0 ? await readLogsFor([before, after], files, flags) : undefined;
  const data = table && (labelledIfPossible(table, flags, after) ?? table);
  console.log(diffRules(before, after, data).text);
}

/** The `diff` command. */
export function diffCommand(): Command {
  const command = new Command("diff")
    .description("Shows the rules that changed and, given logs, the verdicts that moved.")
    .argument("<before>", "rule text or a JSON model")
    .argument("<after>", "the same")
    .argument("[files...]", "logs to compare the verdicts on");
  return labelFlags(readFlags(command)).action(diff);
}
