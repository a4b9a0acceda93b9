// Invented kinds of traffic. Each attack has a benign look-alike, so no single threshold parts them.
import type { Random } from "../../evolution/random/random.js";

/** A log-normal quantity: its median, and the standard deviation of its logarithm. */
export type Spread = readonly [median: number, sigma: number];

/** A draw from a log-normal distribution. */
export function drawSize([median, sigma]: Spread, random: Random): number {
  return median * Math.exp(sigma * random.normal());
}

/** One kind of flow. A value that stands in a list twice is twice as likely. */
export interface Profile {
  readonly label: string;
  /** Its share among the normal profiles, or among the attacks. */
  readonly share: number;
  readonly protocol: string;
  readonly services: readonly string[];
  readonly states: readonly string[];
  readonly duration: Spread;
  readonly sent: Spread;
  readonly received: Spread;
  /** Recent connections from the same source. */
  readonly connections: Spread;
  /** The usual share of those that go to another port, and that fail. */
  readonly otherPorts: number;
  readonly failures: number;
}

const finished = ["SF", "SF", "SF", "SF", "SF", "SF", "SF", "RSTO"];

/** Benign traffic. */
export const normalProfiles: readonly Profile[] = [
  // Browsing.
  {
    label: "normal",
    share: 0.52,
    protocol: "tcp",
    services: ["https", "https", "http"],
    states: finished,
    duration: [1.2, 1.4],
    sent: [900, 0.9],
    received: [14_000, 1.6],
    connections: [9, 1],
    otherPorts: 0.08,
    failures: 0.03,
  },
  // Name look-ups.
  {
    label: "normal",
    share: 0.27,
    protocol: "udp",
    services: ["dns"],
    states: ["SF"],
    duration: [0.02, 1],
    sent: [48, 0.35],
    received: [130, 0.6],
    connections: [14, 1],
    otherPorts: 0.1,
    failures: 0.02,
  },
  // Mail and shells.
  {
    label: "normal",
    share: 0.1,
    protocol: "tcp",
    services: ["ssh", "smtp", "ftp"],
    states: finished,
    duration: [25, 1.7],
    sent: [4_000, 1.3],
    received: [5_000, 1.4],
    connections: [3, 0.9],
    otherPorts: 0.1,
    failures: 0.08,
  },
  // Backups, which look like exfiltration.
  {
    label: "normal",
    share: 0.04,
    protocol: "tcp",
    services: ["ssh", "ssh", "https"],
    states: finished,
    duration: [200, 1],
    sent: [900_000, 1.3],
    received: [40_000, 1],
    connections: [4, 0.8],
    otherPorts: 0.05,
    failures: 0.02,
  },
  // Clients that retry a server that is down, which look like floods and scans.
  {
    label: "normal",
    share: 0.05,
    protocol: "tcp",
    services: ["https", "http", "other"],
    states: ["S0", "REJ"],
    duration: [0.01, 1.5],
    sent: [0, 0],
    received: [0, 0],
    connections: [14, 1],
    otherPorts: 0.15,
    failures: 0.55,
  },
  // Monitoring.
  {
    label: "normal",
    share: 0.02,
    protocol: "icmp",
    services: ["echo"],
    states: ["SF"],
    duration: [0.005, 1],
    sent: [64, 0.2],
    received: [64, 0.2],
    connections: [20, 1],
    otherPorts: 0,
    failures: 0.05,
  },
];

/** Attacks. */
export const attackProfiles: readonly Profile[] = [
  {
    label: "flood",
    share: 0.3,
    protocol: "tcp",
    services: ["http", "https"],
    states: ["S0", "S0", "REJ"],
    duration: [0.004, 1.5],
    sent: [0, 0],
    received: [0, 0],
    connections: [220, 0.8],
    otherPorts: 0.03,
    failures: 0.9,
  },
  {
    label: "flood",
    share: 0.1,
    protocol: "icmp",
    services: ["echo"],
    states: ["SF"],
    duration: [0.003, 1],
    sent: [700, 0.8],
    received: [0, 0],
    connections: [260, 0.8],
    otherPorts: 0,
    failures: 0.2,
  },
  {
    label: "scan",
    share: 0.28,
    protocol: "tcp",
    services: ["other", "other", "http", "ssh", "smtp"],
    states: ["REJ", "REJ", "S0", "RSTO"],
    duration: [0.006, 1.5],
    sent: [0, 0],
    received: [0, 0],
    connections: [45, 1.2],
    otherPorts: 0.75,
    failures: 0.75,
  },
  {
    label: "bruteforce",
    share: 0.17,
    protocol: "tcp",
    services: ["ssh", "ssh", "ftp"],
    states: finished,
    duration: [3, 0.7],
    sent: [1_300, 0.4],
    received: [2_200, 0.4],
    connections: [24, 0.8],
    otherPorts: 0.03,
    failures: 0.3,
  },
  {
    label: "tunnel",
    share: 0.1,
    protocol: "udp",
    services: ["dns"],
    states: ["SF"],
    duration: [0.08, 1],
    sent: [190, 0.35],
    received: [260, 0.6],
    connections: [50, 0.9],
    otherPorts: 0.03,
    failures: 0.03,
  },
  {
    label: "exfiltration",
    share: 0.05,
    protocol: "tcp",
    services: ["https", "https", "ftp"],
    states: finished,
    duration: [90, 1.1],
    sent: [2_500_000, 1.2],
    received: [4_000, 0.9],
    connections: [2, 0.7],
    otherPorts: 0.05,
    failures: 0.02,
  },
];
