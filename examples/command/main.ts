#!/usr/bin/env node
// The `evo-ids` command. It uses the library's public API alone.
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { renameOptions } from "../shared/advice.js";
import { exportCommand } from "./export.js";
import { diffCommand, reviseCommand } from "./review.js";
import { testCommand } from "./test.js";
import { trainCommand } from "./train.js";
import { watchCommand } from "./watch.js";

/** What stands here for the library's advice that is not an option of the same name. */
const equivalents = new Map([
  ["trainNovelty", "--method novelty"],
  ["renameColumns", "--rename"],
  ["toSql", "--to sql"],
  ["createDataset", "The data"],
]);

function withFlags(message: string, command?: Command): string {
  const flagOf = (name: string) =>
    command?.options.find((flag) => flag.attributeName() === name)?.long;
  const plain = message.replace("pass normal: []", "give --normal alone");
  return renameOptions(plain, (name) => flagOf(name) ?? equivalents.get(name));
}

// npm runs a script in the package's folder, but a user's paths start from where the user stood.
const { npm_package_name, npm_lifecycle_event = "", INIT_CWD } = process.env;
if (
  npm_package_name === "evo-ids" &&
  ["start", "stream"].includes(npm_lifecycle_event) &&
  INIT_CWD
) {
  process.chdir(INIT_CWD);
}

// A reader that has seen enough, such as `head`, is no failure, and the work goes on without it.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && stream === process.stdout) throw error;
  });
}

let running: Command | undefined;
const advise = (message: string) => withFlags(message, running);
const program = new Command("evo-ids")
  .description("From a team's own logs to a few rules, and from those to alerts.")
  .version(manifest.version)
  .hook("preAction", (_, command) => {
    running = command;
  });
const commands = [
  trainCommand(),
  testCommand(),
  watchCommand(advise),
  exportCommand(),
  reviseCommand(advise),
  diffCommand(),
];
for (const command of commands) program.addCommand(command);

await program.parseAsync().catch((error: Error) => {
  console.error(`error: ${advise(error.message)}`);
  process.exitCode = 1;
});
