// Reading text: whole beside pandas, in chunks at ten times KDD's size, and as a stream.
import { readFileSync } from "node:fs";
import {
  createDataset,
  createRandom,
  createRecordReader,
  createTableReader,
  parseTable,
  trainScorecard,
} from "evo-ids";
import { readData, taskFiles } from "../support/tasks.js";
import {
  cpuSeconds,
  medianSeconds,
  printTable,
  runPeer,
  runSections,
  scratchFile,
  seeds,
  timed,
} from "./harness.js";

const CHUNK = 1 << 16;
const REPEATS = 3;
const STREAM_COPIES = 650;

/** Copy n of the text has n before each duration, so that the copies' rows do not merge in training. */
function readCopies(text: string, copies: number) {
  const reader = createTableReader();
  let seconds = 0;
  for (let copy = 0; copy < copies; copy++) {
    for (let start = 0; start < text.length; start += CHUNK) {
      const chunk = text.slice(start, start + CHUNK).replaceAll("\n", `\n${copy || ""}`);
      seconds += timed(() => reader.write(chunk)).seconds;
    }
    reader.write("\n");
  }
  const end = timed(() => reader.end());
  return { table: end.result, seconds: seconds + end.seconds };
}

function large() {
  const text = readData(taskFiles.kdd[0]).trimEnd();
  const rows = [1, 10].map((copies) => {
    const { table, seconds } = readCopies(text, copies);
    const training = timed(() => trainScorecard(createDataset(table), { seed: 1 }));
    return {
      rows: table.rowCount,
      "text (MB)": Math.round((copies * text.length) / 1e6),
      "reading (s)": seconds.toFixed(1),
      "training (s)": training.seconds.toFixed(1),
      "µs a row": ((1e6 * (seconds + training.seconds)) / table.rowCount).toFixed(1),
      "peak memory (GB)": ((1024 * process.resourceUsage().maxRSS) / 1e9).toFixed(2),
    };
  });
  printTable("KDD in chunks, to a scorecard (target: linear time, at most 4 GB)", rows);
}

function generated(rows: number, columns: number, cell: (column: number) => string | number) {
  const line = (make: typeof cell) => Array.from({ length: columns }, (_, at) => make(at)).join();
  return [line((at) => `c${at}`), ...Array.from({ length: rows }, () => line(cell))].join("\n");
}

function whole() {
  const random = createRandom(1);
  const draw = () => (random.int(2 ** 30) + random.int(2 ** 23) / 2 ** 23) / 2 ** 30;
  const files = {
    kdd: () => readData(taskFiles.kdd[0]),
    unsw: () => readData(taskFiles.unsw[0]),
    "5 columns": () =>
      generated(500_000, 5, (at) => (at ? random.int(10 ** at) : `p${random.int(3)}`)),
    "500 columns": () =>
      generated(10_000, 500, (at) => (random.int(2) ? 0 : (100 * draw()).toFixed(at % 3))),
    "17 digits": () => generated(50_000, 20, () => 100 * draw()),
    categories: () =>
      generated(100_000, 20, (at) => (at ? `value-${random.int(at * at)}` : random.int(9))),
  };
  const rows = Object.entries(files).map(([file, make]) => {
    const path = scratchFile("table.csv", make());
    const text = readFileSync(path, "utf8");
    const ours = Math.min(...seeds(REPEATS).map(() => cpuSeconds(() => parseTable(text))));
    const pandas = runPeer("read_csv.py", path, REPEATS).seconds;
    return {
      file,
      "parseTable (s)": ours.toFixed(2),
      "pandas (s)": pandas.toFixed(2),
      "time against pandas": (ours / pandas).toFixed(2),
    };
  });
  printTable("CSV to a table, in CPU time (target: level with pandas' read_csv)", rows);
}

function stream() {
  const tsv = `${readData("zeek-conn.log.labeled.gz").trimEnd()}\n`;
  const lines: string[] = [];
  const asZeekWrites = (_: string, value: unknown) =>
    value === "true" || value === "false" ? value === "true" : (value ?? undefined);
  createRecordReader({ onRecord: (row) => lines.push(JSON.stringify(row, asZeekWrites)) }).write(
    tsv,
  );
  const json = `${lines.join("\n")}\n`;
  const rate = (readCopy: () => void) => {
    const seconds = medianSeconds(3, () => {
      for (let copy = 0; copy < STREAM_COPIES; copy++) readCopy();
    });
    return Math.round((STREAM_COPIES * lines.length) / seconds);
  };
  const bare = rate(() => json.split("\n", lines.length).map((line) => JSON.parse(line)));
  const rows = Object.entries({ "Zeek TSV": tsv, "Zeek JSON": json }).map(([format, text]) => {
    const reader = createRecordReader({ onRecord() {} });
    const ours = rate(() => reader.write(text));
    return {
      format,
      "records a second": ours,
      "JSON.parse alone": bare,
      ratio: (ours / bare).toFixed(2),
    };
  });
  printTable("Text to records", rows);
}

// `large` comes first, since it reports the peak memory of the process.
await runSections({ large, whole, stream });
