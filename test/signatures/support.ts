import { createDataset, createRandom, formulaSize, tableFromRecords } from "evo-ids";

/** Made-up flows, which `labelOf` labels. No field but those it reads says anything. */
export function flows(rows: number, labelOf, seed = 1) {
  const random = createRandom(seed);
  const records = Array.from({ length: rows }, () => {
    const flow = {
      proto: random.pick(["tcp", "udp", "icmp"]),
      service: random.pick(["http", "dns", "ssh", "-", null]),
      code: random.pick([21, 22, 25, 53, 80, 110, 443, 3389, 8080, 9000]),
      bytes: Math.round(Math.exp(8 * random.next())),
      delay: random.chance(0.1) ? null : random.next(),
    };
    return { ...flow, label: labelOf(flow, random) || "normal" };
  });
  return createDataset(tableFromRecords(records));
}

export function sizeOf({ rules }) {
  return rules.reduce((size, { formula }) => size + formulaSize(formula), 0);
}

export function textsOf({ rules }) {
  return rules.map(({ text }) => text).sort();
}
