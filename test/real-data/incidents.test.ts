import {
  createDataset,
  createMonitor,
  createRecordReader,
  type Detector,
  findIncidents,
  type Incident,
  labelRows,
  parseRules,
  parseTable,
  trainSignatures,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { dataFolder, readData } from "../support/tasks.js";

const outline = (incidents: Incident[]) =>
  incidents.map(({ host, name, flows }) => `${host} ${name} ${flows}`).sort();

/** A log's incidents, after checking that a live monitor finds the same ones. */
function incidentsOf(detector: Detector, text: string) {
  const live: Incident[] = [];
  const monitor = createMonitor(detector, { onClose: (incident) => live.push(incident) });
  const reader = createRecordReader({
    onRecord: (record) => monitor.observe(record),
    onBadLine: ({ message }) => expect.unreachable(message),
  });
  reader.write(text);
  reader.end();
  monitor.end();
  const incidents = findIncidents(detector, parseTable(text));
  expect(outline(live)).toEqual(outline(incidents));
  return incidents;
}

describe.skipIf(!dataFolder)("incidents in real logs", () => {
  it("turns a day of calls to a controller into at most five", () => {
    const text = readData("iot23-8-1.csv.gz");
    const ticket = `alert ticket as "C&C" when id.resp_h in (198.18.0.7, 198.18.0.8) and ts < ${1533042911 + 6 * 3600}`;
    const detector = trainSignatures(createDataset(labelRows(parseTable(text), ticket)));
    const incidents = incidentsOf(detector, text);
    expect(incidents.reduce((sum, { flows }) => sum + flows, 0)).toBeGreaterThanOrEqual(
      0.99 * 8222,
    );
    expect(incidents.length).toBeLessThanOrEqual(5);
  });

  it("finds a server's beacon among at most ten, by a rule that names no address", () => {
    const beacon = parseRules(`alert beacon when service in (http, ssl)
      and channel_6h_connection_count >= 30 and channel_6h_gap_regularity > 0.7`);
    const incidents = incidentsOf(beacon, readData("server-3days.conn.log.gz"));
    expect(incidents.map(({ host }) => host)).toContain("198.18.0.54");
    expect(incidents.length).toBeLessThanOrEqual(10);
  });
});
