// The groups of flags that several commands share. A flag is named after the library's option.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { FlowFields, IncidentOptions, Renaming } from "evo-ids";
import { count } from "../shared/arguments.js";
import type { FileOptions } from "../shared/read.js";

/** How to read logs. */
export interface ReadFlags extends FileOptions {
  readonly rename?: Renaming;
  readonly fields?: Partial<FlowFields>;
}

/** How to label them. */
export interface LabelFlags {
  readonly incidents?: string;
  readonly label?: string;
  /** `true` is the flag with no label after it: all rows are attacks. */
  readonly normal?: string[] | true;
  readonly unlabelled?: string[];
  readonly attackClass?: string;
}

/** How to group alerts. */
export type IncidentFlags = Omit<IncidentOptions, "fields">;

/** Collects arguments such as `old=new`. */
export function pairs(text: string, earlier: Renaming = {}): Renaming {
  const [, name, value] = /^(.+?)=(.+)$/.exec(text) ?? [];
  if (name) return { ...earlier, [name]: value };
  throw new InvalidArgumentError("It must be two names joined by =.");
}

function encoding(text: string): string {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    throw new InvalidArgumentError("Try utf-8, windows-1252 or utf-16le.");
  }
}

function header(text: string): boolean | string[] {
  return text === "yes" || text === "no" ? text === "yes" : text.split(",");
}

/** Adds the {@link ReadFlags}. */
export function readFlags(command: Command): Command {
  return command
    .optionsGroup("Reading:")
    .option("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)", encoding)
    .option("--format <name>", "the format, if it is not recognised")
    .option("--delimiter <text>", "what separates values, if it is ambiguous")
    .option("--header <yes|no|a,b,c>", "whether there is a header, or the columns' names", header)
    .addOption(
      new Option("--decimal <mark>", "the decimal mark, if it is ambiguous").choices([".", ","]),
    )
    .option("--categorical <columns...>", "columns of categories that look like numbers")
    .option("--optional <fields...>", "more fields that a JSON line may leave out")
    .option("--rename <old=new...>", "reads a column under another name", pairs)
    .option(
      "--fields <part=column...>",
      "a flow's time, source, destination, port and so on",
      pairs,
    );
}

/** The part of the flags that the library's readers take. */
export function readOptions(flags: ReadFlags): FileOptions {
  const { encoding, format, delimiter, header, decimal, categorical, optional } = flags;
  return { encoding, format, delimiter, header, decimal, categorical, optional };
}

/** Adds the {@link LabelFlags}. */
export function labelFlags(command: Command): Command {
  return command
    .optionsGroup("Labels:")
    .addOption(
      new Option(
        "--incidents <file>",
        "labels the rows by alert rules that describe incidents",
      ).conflicts(["label", "normal", "attackClass"]),
    )
    .option("--label <column>", "the column of labels, if it is not obvious")
    .option("--normal [labels...]", "the labels of normal rows; give none if all rows are attacks")
    .option("--unlabelled <labels...>", "more labels whose rows are left out")
    .option("--attack-class <column>", "the column that names each attack's class");
}

/** Adds the {@link IncidentFlags}. */
export function incidentFlags(command: Command): Command {
  return command
    .optionsGroup("Incidents:")
    .option("--quiet-seconds <count>", "the silence that ends an incident (default: 3600)", count)
    .option("--flood-sources <count>", "more sources than this are one flood (default: 50)", count);
}
