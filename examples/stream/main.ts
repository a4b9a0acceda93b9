// Reads a Zeek or Suricata log on standard input, and writes one JSON alert a line.
import { readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { program } from "commander";
import { type Detector, loadDetector } from "evo-ids";
import { watchLog } from "./alerts.js";

program
  .name("stream")
  .description("Scores the flows on standard input, and writes one JSON alert a line.")
  .argument("<model>", "a detector saved as JSON")
  .option("--keep <fields...>", "more fields to copy into each alert")
  .option("--optional <fields...>", "more fields that a JSON line may leave out")
  .addHelpText("after", "\nBad lines, and the counts at the end, go to standard error.")
  .parse();

function readModel(path: string): Detector {
  try {
    return loadDetector(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw new Error(`Cannot load ${path}: ${(error as Error).message}`);
  }
}

async function stream(path: string): Promise<void> {
  const { alerts, summary } = watchLog(readModel(path), {
    ...program.opts(),
    report: console.error,
  });
  // Alerts must go on when nobody reads the reports any more.
  process.stderr.on("error", () => {});
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  try {
    await pipeline(process.stdin.setEncoding("utf8"), alerts, process.stdout, {
      signal: stop.signal,
    });
  } catch (error) {
    // Neither Ctrl-C nor a reader that has seen enough, such as `head`, is a failure.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EPIPE" && code !== "ABORT_ERR") throw error;
  }
  const counts = summary();
  console.error(JSON.stringify(counts));
  if (counts.flows === 0 && counts.bad + counts.skipped > 0)
    throw new Error("No line could be scored");
}

await stream(program.args[0]).catch((error: Error) => program.error(error.message));
