import {
  addWindows,
  findIncidents,
  generateConnLog,
  parseRules,
  recordAt,
  zeekWindows,
} from "evo-ids";
import { describe, expect, it } from "vitest";

describe("generateConnLog", () => {
  const rules = parseRules(`
    alert beacon when proto = tcp and channel_1h_connection_count >= 20 and channel_1h_gap_regularity > 0.7
    alert scan when source_1m_host_count > 30`);

  it("plants a beacon and a scan only where it is asked to", () => {
    const log = generateConnLog({ hours: 4, infected: "10.0.0.3", controller: "203.0.113.1" });
    expect(findIncidents(rules, log)).toMatchObject([
      { name: "scan", host: "10.0.0.3" },
      { name: "beacon", host: "10.0.0.3", firstPeers: ["203.0.113.1"] },
    ]);
    expect(findIncidents(rules, generateConnLog({ hours: 4 }))).toEqual([]);
  });

  it("is seeded, starts when it is told to, and logs some flows late", () => {
    const options = { hours: 2, start: "2025-01-01T00:00:00Z", seed: 4 };
    const log = generateConnLog(options);
    expect(generateConnLog(options)).toEqual(log);
    expect(Number(recordAt(log, 0).ts) - 1_735_689_600).toSatisfy(
      (lag: number) => lag >= 0 && lag < 120,
    );
    expect(addWindows(log, zeekWindows).windowCounts.late).toBeGreaterThan(0);
  });

  it("refuses options that it could not use", () => {
    expect(() => generateConnLog({ start: "noon" })).toThrow("start: expected a time");
    expect(() => generateConnLog({ controller: "203.0.113.1" })).toThrow('needs "infected"');
  });
});
