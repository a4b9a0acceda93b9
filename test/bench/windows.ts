// Streams with windows and incidents beside JSON.parse alone, and the time that windows take a flow.
import { spawnSync } from "node:child_process";
import { appendFileSync, closeSync, openSync } from "node:fs";
import {
  addWindows,
  createDataset,
  createRandom,
  createWindowTracker,
  type Dataset,
  type Detector,
  parseRules,
  parseTable,
  trainScorecard,
  trainSignatures,
  withWindows,
  zeekWindows,
} from "evo-ids";
import { zeekFlow, zeekJsonLines } from "../support/flows.js";
import { cpuSeconds, freshNode, printTable, runSections, scratchFile } from "./harness.js";

const BATCH = 50_000;

/** An endless conn.log as JSON: 1,000 flows a second from ever new hosts, 2% of them a scan. */
function connLog() {
  const random = createRandom(1);
  let row = 0;
  function nextFlow() {
    const isScan = random.chance(0.02);
    const host = Math.floor(++row / 200) + (isScan ? 0 : 1 + random.int(2000));
    const isAnswered = random.chance(isScan ? 0.3 : 0.9);
    return {
      ts: Number((1.7e9 + row / 1000 - random.next()).toFixed(6)),
      uid: `C${random.next().toString(36).slice(2)}${row}`,
      "id.orig_h": isScan ? `172.16.0.${(row >> 14) & 255}` : `10.0.${host >> 8}.${host & 255}`,
      "id.orig_p": 32_768 + random.int(28_000),
      "id.resp_h": `192.0.2.${random.int(250)}`,
      "id.resp_p": random.chance(isScan ? 0.9 : 0.1) ? random.int(1024) : 443,
      proto: "tcp",
      service: isAnswered ? "ssl" : null,
      duration: Number(random.next().toFixed(6)),
      orig_bytes: random.int(2000),
      resp_bytes: isAnswered ? random.int(90_000) : 0,
      conn_state: isAnswered ? "SF" : "REJ",
      local_orig: true,
      local_resp: false,
      missed_bytes: 0,
      history: isAnswered ? "ShADadFf" : "Sr",
      orig_pkts: 1 + random.int(20),
      orig_ip_bytes: 40 + random.int(3000),
      resp_pkts: 1 + random.int(70),
      resp_ip_bytes: 40 + random.int(95_000),
      label: isScan ? "scan" : "normal",
    };
  }
  return (lines: number) =>
    `${zeekJsonLines(Array.from({ length: lines }, nextFlow)).join("\n")}\n`;
}

const PARSE_ONLY = `let rest = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (rest + chunk).split("\\n");
  rest = lines.pop();
  for (const line of lines) JSON.parse(line);
}`;

/** Runs a script on a log, and gives its processor time and its peak memory. */
function measure(log: string, ...command: string[]) {
  const onExit =
    "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));";
  const input = openSync(log, "r");
  const { stderr, status } = spawnSync(
    ...freshNode("--require", scratchFile("usage.cjs", onExit), ...command),
    { stdio: [input, "ignore", "pipe"], encoding: "utf8" },
  );
  closeSync(input);
  if (status !== 0) throw new Error(stderr);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  return {
    seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: Math.round(usage.maxRSS / 1024),
  };
}

function trained(train: (data: Dataset) => Detector) {
  const table = addWindows(parseTable(connLog()(20_000)), zeekWindows);
  return withWindows(train(createDataset(table)), zeekWindows);
}

const scans = "alert scan when source_60s_port_count > 50";
const beacons =
  "alert beacon when channel_1h_connection_count >= 20 and channel_1h_gap_regularity > 0.7";

function watch(title: string, lengths: number[], models: Record<string, Detector>) {
  const nextLines = connLog();
  const log = scratchFile("conn.json", "");
  const rows = [];
  let written = 0;
  for (const lines of lengths) {
    for (; written < lines; written += BATCH) appendFileSync(log, nextLines(BATCH));
    const bare = measure(log, scratchFile("parse.mjs", PARSE_ONLY));
    const runs = Object.entries(models).map(([program, detector]) => ({
      program,
      ...measure(
        log,
        "dist/command/main.js",
        "watch",
        scratchFile("model.json", JSON.stringify(detector)),
      ),
    }));
    for (const { program, seconds, megabytes } of [
      { program: "JSON.parse alone", ...bare },
      ...runs,
    ]) {
      rows.push({
        lines: lines.toLocaleString("en"),
        program,
        "lines a CPU second": Math.round(lines / seconds).toLocaleString("en"),
        "time over JSON.parse's": (seconds / bare.seconds).toFixed(2),
        "peak MB": megabytes,
      });
    }
  }
  printTable(title, rows);
}

function stream() {
  watch("`evo-ids watch` with incidents on a Zeek JSON log", [500_000], {
    "a rule without windows": parseRules("alert telnet when id.resp_p = 23"),
    "a rule for scans": parseRules(scans),
    "rules for scans and beacons": parseRules(`${scans}\n${beacons}`),
  });
}

function models() {
  watch("The same with models trained on zeekWindows", [500_000], {
    "a scorecard": trained(trainScorecard),
    "a signature set": trained(trainSignatures),
  });
}

function memory() {
  watch("The same over 5 million lines", [500_000, 5_000_000], {
    "a rule for scans": parseRules(scans),
  });
}

/** One host's flood of 10,000 flows a second, whose windows hold all of it. */
function order() {
  const random = createRandom(1);
  const orders = {
    "in order": (row: number) => row,
    "up to 10 flows late": (row: number) => row - random.int(10),
    "up to 10,000 flows late": (row: number) => row - random.int(10_000),
    "1 in 1,000 far ahead": (row: number) => row + (row % 1000 === 0 ? 1e8 : 0),
    "a log, then an older one": (row: number, flows: number) => row - (row < flows / 2 ? 0 : 1e8),
  };
  const rows = Object.entries(orders).flatMap(([name, placeOf]) =>
    [20_000, 200_000].map((flows) => {
      const records = Array.from({ length: flows }, (_, row) =>
        zeekFlow(
          1.7e9 + placeOf(row, flows) / 10_000,
          "10.0.0.1",
          `10.0.1.${random.int(250)}`,
          random.int(1024),
          "S0",
        ),
      );
      const { add } = createWindowTracker(zeekWindows);
      const seconds = cpuSeconds(() => {
        for (const record of records) add(record);
      });
      return {
        order: name,
        flows: flows.toLocaleString("en"),
        "µs a flow": ((1e6 * seconds) / flows).toFixed(1),
      };
    }),
  );
  printTable("A tracker with all 16 features of zeekWindows, on a flood", rows);
}

await runSections({ stream, models, memory, order });
