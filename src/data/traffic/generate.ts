import * as z from "zod/mini";
import { createRandom, type Random, type Seed } from "../../evolution/random/random.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, parseWith, seedSchema } from "../../internal/schemas.js";
import { tableFromColumns } from "../table/build.js";
import type { Table } from "../table/table.js";
import { attackProfiles, drawSize, normalProfiles, type Profile } from "./profiles.js";

/** Options of {@link generateTraffic}. */
export interface TrafficOptions {
  /** Default 20,000. */
  readonly rows?: number;
  /** The chance that a row is an attack. Default 0.2. */
  readonly attackShare?: number;
  readonly seed?: Seed;
}

const BYTES_PER_PACKET = 1200;

function pickProfile(profiles: readonly Profile[], random: Random): Profile {
  let left = random.next();
  for (const profile of profiles) {
    left -= profile.share;
    if (left < 0) return profile;
  }
  return profiles[0];
}

function drawShare(usual: number, random: Random): number {
  return Math.round(100 * Math.min(Math.max(usual + 0.13 * random.normal(), 0), 1)) / 100;
}

/**
 * Invents labelled flows for trials: heavy-tailed sizes, categories, and five attack classes
 * (`flood`, `scan`, `bruteforce`, `tunnel`, `exfiltration`) that overlap with benign traffic.
 * The `label` column holds the class or `normal`, so `createDataset` needs no options.
 *
 * @example
 * const data = createDataset(generateTraffic({ rows: 5000, seed: 7 }));
 */
export function generateTraffic(options: TrafficOptions = {}): Table {
  const schema = z.strictObject({
    rows: z._default(integerSchema(1, limits.rows), 20_000),
    attackShare: z._default(numberSchema(0, 1), 0.2),
    seed: seedSchema(),
  });
  const { rows, attackShare, seed } = parseWith(schema, options, "generateTraffic");
  const random = createRandom(seed);
  const flows = Array.from({ length: rows }, () =>
    pickProfile(random.chance(attackShare) ? attackProfiles : normalProfiles, random),
  );
  const numbers = (draw: (flow: Profile, row: number) => number) =>
    new Float64Array(rows).map((_, row) => draw(flows[row], row));
  const sent = numbers((flow) => Math.round(drawSize(flow.sent, random)));
  const received = numbers((flow) => Math.round(drawSize(flow.received, random)));
  return tableFromColumns({
    duration: numbers((flow) => Math.round(1000 * drawSize(flow.duration, random)) / 1000),
    protocol: flows.map((flow) => flow.protocol),
    service: flows.map((flow) => random.pick(flow.services)),
    state: flows.map((flow) => random.pick(flow.states)),
    src_bytes: sent,
    dst_bytes: received,
    packets: numbers(
      (_, row) => 1 + random.int(4) + Math.ceil((sent[row] + received[row]) / BYTES_PER_PACKET),
    ),
    connections: numbers((flow) => Math.ceil(drawSize(flow.connections, random))),
    other_port_rate: numbers((flow) => drawShare(flow.otherPorts, random)),
    failure_rate: numbers((flow) => drawShare(flow.failures, random)),
    label: flows.map((flow) => flow.label),
  });
}
