// An invented office network, as Zeek would log it. The beacon has a look-alike in the hosts' time checks.
import * as z from "zod/mini";
import { createRandom, type Random, type Seed } from "../../evolution/random/random.js";
import { integerSchema, numberSchema, parseWith, seedSchema } from "../../internal/schemas.js";
import { tableFromRecords } from "../table/build.js";
import type { Table } from "../table/table.js";
import { cellToSeconds } from "../table/times.js";
import { drawSize, type Spread } from "./profiles.js";

/** Options of {@link generateConnLog}. */
export interface ConnLogOptions {
  /** When it begins: ISO 8601, or seconds since 1970. Default `"2024-03-01T00:00:00Z"`. */
  readonly start?: string | number;
  /** At most 744. Default 24. */
  readonly hours?: number;
  /** Ordinary hosts, from 10.0.0.1 on, each with about 35 flows an hour. At most 250. Default 12. */
  readonly hosts?: number;
  /** The address of a host that calls `controller` every two minutes or so, and scans for Telnet once. */
  readonly infected?: string;
  /** Default `"203.0.113.9"`. */
  readonly controller?: string;
  readonly seed?: Seed;
}

/** One sort of flow. */
interface Activity {
  readonly port: number;
  readonly proto: "tcp" | "udp";
  readonly service: string | null;
  readonly duration: Spread;
  readonly sent: Spread;
  readonly received: Spread;
  /** The chance that the other end does not accept it. */
  readonly failures: number;
}

// biome-ignore format: one activity to a line
const activities = {
  web: { port: 443, proto: "tcp", service: "ssl", duration: [2, 1.5], sent: [1200, 0.9], received: [14_000, 1.6], failures: 0.03 },
  names: { port: 53, proto: "udp", service: "dns", duration: [0.02, 1], sent: [48, 0.35], received: [130, 0.6], failures: 0.01 },
  clock: { port: 123, proto: "udp", service: "ntp", duration: [0.01, 0.4], sent: [48, 0], received: [48, 0], failures: 0.01 },
  shell: { port: 22, proto: "tcp", service: "ssh", duration: [90, 1.5], sent: [4000, 1.3], received: [9000, 1.4], failures: 0.08 },
  beacon: { port: 443, proto: "tcp", service: "ssl", duration: [0.4, 0.5], sent: [600, 0.3], received: [2500, 0.6], failures: 0.01 },
  scan: { port: 23, proto: "tcp", service: null, duration: [0.1, 0.5], sent: [10, 0.5], received: [60, 0.5], failures: 0.95 },
} as const satisfies Record<string, Activity>;

const SCANNED_HOSTS = 200;

function drawFlow(
  activity: Activity,
  ts: number,
  source: string,
  destination: string,
  random: Random,
) {
  const state = !random.chance(activity.failures)
    ? "SF"
    : activity.proto === "tcp" && random.chance(0.5)
      ? "REJ"
      : "S0";
  const size = (spread: Spread, scale = 1) =>
    state === "SF" ? Math.round(scale * drawSize(spread, random)) / scale : null;
  return {
    ts: Math.round(1e6 * ts) / 1e6,
    uid: `C${random.int(2 ** 30).toString(36)}${random.int(2 ** 30).toString(36)}`,
    "id.orig_h": source,
    "id.orig_p": 32_768 + random.int(28_000),
    "id.resp_h": destination,
    "id.resp_p": activity.port,
    proto: activity.proto,
    service: state === "SF" ? activity.service : null,
    duration: size(activity.duration, 1e6),
    orig_bytes: size(activity.sent),
    resp_bytes: size(activity.received),
    conn_state: state,
  };
}

/**
 * Invents an unlabelled Zeek conn.log for trials, with hosts and times. As in a real one, a flow is
 * logged when it ends, so its start times are a little out of order.
 *
 * @example
 * const log = generateConnLog({ hours: 12, infected: "10.0.0.7" });
 */
export function generateConnLog(options: ConnLogOptions = {}): Table {
  const isTime = (value: string | number) => Number.isFinite(cellToSeconds(value));
  const schema = z
    .strictObject({
      start: z._default(
        z.union([z.string(), z.number()]).check(z.refine(isTime, "expected a time")),
        "2024-03-01T00:00:00Z",
      ),
      hours: z._default(numberSchema(1, 744), 24),
      hosts: z._default(integerSchema(1, 250), 12),
      infected: z.optional(z.string()),
      controller: z.optional(z.string()),
      seed: seedSchema(),
    })
    .check(
      z.refine(
        ({ infected, controller }) => Boolean(infected || !controller),
        '"controller" needs "infected"',
      ),
    );
  const {
    start,
    hours,
    hosts,
    infected,
    controller = "203.0.113.9",
    seed,
  } = parseWith(schema, options, "generateConnLog");
  const random = createRandom(seed);
  const first = Number(cellToSeconds(start));
  const flows: ReturnType<typeof drawFlow>[] = [];
  const atRandom = (mean: number) => () => -mean * Math.log(1 - random.next());
  const every = (mean: number, jitter: number) => () =>
    mean * (1 + jitter * (2 * random.next() - 1));

  function repeat(
    activity: Activity,
    gap: () => number,
    source: string,
    destination: () => string,
  ): void {
    for (let time = gap() * random.next(); time < 3600 * hours; time += gap()) {
      flows.push(drawFlow(activity, first + time, source, destination(), random));
    }
  }

  for (let host = 1; host <= hosts; host++) {
    const source = `10.0.0.${host}`;
    // The cube makes a few sites popular.
    repeat(
      activities.web,
      atRandom(180),
      source,
      () => `198.51.100.${1 + Math.floor(250 * random.next() ** 3)}`,
    );
    repeat(activities.names, atRandom(360), source, () => "10.0.1.53");
    repeat(activities.clock, every(1024, 0.01), source, () => "192.0.2.123");
    repeat(activities.shell, atRandom(3600), source, () => `10.0.1.${1 + random.int(4)}`);
  }
  if (infected) {
    repeat(activities.beacon, every(120, 0.2), infected, () => controller);
    const began = first + (3600 * hours - 60) * random.next();
    for (let target = 1; target <= SCANNED_HOSTS; target++) {
      flows.push(
        drawFlow(activities.scan, began + target / 10, infected, `10.0.2.${target}`, random),
      );
    }
  }
  const end = ({ ts, duration }: (typeof flows)[number]) => ts + (duration ?? 5);
  return tableFromRecords(flows.sort((a, b) => end(a) - end(b)));
}
