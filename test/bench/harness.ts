// What the benchmarks share: timing, peers in other languages, and Markdown tables of results.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { summarize } from "evo-ids";

export function timed<Result>(work: () => Result) {
  const start = performance.now();
  const result = work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

/** The processor time of some work, which other processes disturb less than they do the clock. */
export function cpuSeconds(work: () => unknown) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function medianSeconds(repeats: number, work: () => unknown) {
  return summarize(Array.from({ length: repeats }, () => timed(work).seconds)).median;
}

export function seeds(count: number) {
  return Array.from({ length: count }, (_, index) => index + 1);
}

export function percent(share: number) {
  return (100 * share).toFixed(2);
}

/** Mean ± standard deviation, in percent. */
export function percentSpread(shares: number[]) {
  const { mean, standardDeviation } = summarize(shares);
  return `${percent(mean)} ± ${percent(standardDeviation)}`;
}

export function printTable(title: string, rows: Record<string, string | number>[]) {
  const names = Object.keys(rows[0]);
  const lines = [
    names,
    names.map(() => "---"),
    ...rows.map((row) => names.map((name) => row[name])),
  ];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

let scratch: string | undefined;

/** Writes a file that is deleted when the process ends, and returns its path. */
export function scratchFile(name: string, content: string | Uint8Array) {
  if (!scratch) {
    const folder = mkdtempSync(join(tmpdir(), "evo-ids-bench-"));
    process.on("exit", () => rmSync(folder, { recursive: true }));
    scratch = folder;
  }
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** Writes little-endian float64 for a peer: the row count, the column count, each column, the labels. */
export function matrixFile(
  name: string,
  columns: readonly ArrayLike<number>[],
  labels: ArrayLike<number>,
) {
  const numbers = new Float64Array(2 + labels.length * (columns.length + 1));
  numbers.set([labels.length, columns.length]);
  for (const [index, column] of [...columns, labels].entries()) {
    numbers.set(column, 2 + index * labels.length);
  }
  return scratchFile(name, new Uint8Array(numbers.buffer));
}

/**
 * Runs a Python or R script of `peers/` on one thread, and parses the JSON on its last line.
 * IDS_PEERS names the conda environment made from `peers/environment.yml`.
 */
export function runPeer(script: string, ...args: (string | number)[]) {
  const environment = process.env.IDS_PEERS;
  if (!environment)
    throw new Error("Set IDS_PEERS to the environment made from test/bench/peers/environment.yml");
  const program = join(environment, "bin", script.endsWith(".R") ? "Rscript" : "python");
  const path = fileURLToPath(new URL(`peers/${script}`, import.meta.url));
  const output = execFileSync(program, [path, ...args.map(String)], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: {
      ...process.env,
      OMP_NUM_THREADS: "1",
      OPENBLAS_NUM_THREADS: "1",
      PYTHONDONTWRITEBYTECODE: "1",
    },
  });
  return JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

/** The command that runs Node through a shell. A direct child's peak memory would start from ours. */
export function freshNode(...args: string[]): [string, string[]] {
  return ["sh", ["-c", '"$@"; exit $?', "sh", process.execPath, ...args]];
}

/** Runs the sections named on the command line, or all of them. */
export async function runSections(sections: Record<string, () => unknown>) {
  const asked = process.argv.slice(2);
  for (const name of asked.length > 0 ? asked : Object.keys(sections)) {
    if (!sections[name])
      throw new Error(`No section ${name}. There are: ${Object.keys(sections).join(", ")}`);
    await sections[name]();
  }
}

/** The mean of one figure from each of several runs. */
export function mean(values: readonly number[]): number {
  return summarize(values).mean;
}
