// `evo-ids watch`: reads a log on standard input, and writes its incidents as JSON lines.
import { pipeline } from "node:stream/promises";
import { Command, Option } from "commander";
import { InputError, renameFields } from "evo-ids";
import { count } from "../shared/arguments.js";
import { readDetector } from "./data.js";
import { incidentFlags, readFlags } from "./options.js";
import { type WatchFlags, watchLog } from "./watch-log.js";

/** How often a silent input is checked for incidents that are over. */
const IDLE_SECONDS = 10;

async function watch(model: string, flags: WatchFlags, report: (problem: string) => void) {
  const stored = await readDetector(model);
  // Renaming the model's fields once costs less than renaming those of each record.
  const names = Object.entries(flags.rename ?? {}).map(([theirs, ours]) => [ours, theirs]);
  const detector = flags.rename ? renameFields(stored, Object.fromEntries(names)) : stored;
  const log = watchLog(detector, flags, report);

  let idle = 0;
  const timer = setInterval(() => {
    if (idle > 0) process.stdout.write(log.wait(idle));
    idle += IDLE_SECONDS;
  }, 1000 * IDLE_SECONDS).unref();

  // The next chunk is not read until the last one's lines have been taken, so memory stays flat.
  async function* lines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    for await (const chunk of chunks) {
      idle = 0;
      yield log.write(chunk);
    }
    yield log.end();
  }

  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  try {
    await pipeline(process.stdin, lines, process.stdout, { signal: stop.signal, end: false });
  } catch (error) {
    // Neither Ctrl-C nor a reader that has seen enough, such as `head`, is a failure.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EPIPE" && code !== "ABORT_ERR") throw error;
  } finally {
    clearInterval(timer);
    process.stdout.write(log.close());
  }
  const counts = log.summary();
  console.error(JSON.stringify(counts));
  if (counts.flows === 0 && counts.bad + counts.skipped > 0) {
    throw new InputError("No line could be scored");
  }
}

/** The `watch` command. `advise` puts a problem in the command's own terms. */
export function watchCommand(advise: (problem: string) => string): Command {
  const command = new Command("watch")
    .description("Scores the log on standard input, and writes its incidents as JSON lines.")
    .argument("<detector>", "rule text or a JSON model")
    .option("--alerts", "writes each alert as well")
    .addOption(
      new Option("--no-incidents", "writes each alert, and no incidents").conflicts([
        "quietSeconds",
        "floodSources",
        "maxOpen",
      ]),
    )
    .option("--keep <fields...>", "more fields to copy into each alert");
  return incidentFlags(readFlags(command))
    .option("--max-open <count>", "the most incidents open at once (default: 10000)", count)
    .addHelpText("after", "\nBad lines, and the counts at the end, go to standard error.")
    .action((model, flags) => watch(model, flags, (problem) => console.error(advise(problem))));
}
