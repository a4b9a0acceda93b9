// The one grouping of alerts into incidents, for live monitors and for whole logs.
import { type DataRecord, ownText } from "../../data/table/cells.js";
import { limits } from "../../internal/limits.js";
import type { Reason, Verdict } from "../detector.js";
import { compareIncidents, type Incident } from "./incident.js";

type Host = string | null;

/** A flow that alarmed. Its reasons and its record are asked for only if they will be kept. */
export interface Alert {
  readonly time: number;
  readonly source: Host;
  readonly destination: Host;
  readonly verdict: Verdict;
  reasons(): readonly Reason[];
  record(): DataRecord;
}

interface Settings {
  readonly quietSeconds: number;
  readonly floodSources: number;
  readonly maxOpen: number;
  onOpen?(incident: Incident): void;
  onClose?(incident: Incident): void;
}

interface OpenIncident {
  readonly id: number;
  readonly host: Host;
  readonly role: Incident["role"];
  readonly index: Index;
  first: number;
  last: number;
  /** When it closes, if no more alerts come. */
  due: number;
  flows: number;
  verdict: Verdict;
  reasons: readonly Reason[];
  readonly peers: Set<Host>;
  readonly examples: DataRecord[];
  readonly merged: number[];
}

/** Open incidents by host. Flows that come late can give one host several. */
type ByHost = Map<Host, Set<OpenIncident>>;

/** The open incidents of one rule or class. */
interface Index {
  readonly name: string;
  readonly source: ByHost;
  readonly destination: ByHost;
  /** The sources that have only one peer, by that peer. They may yet prove to be a flood. */
  readonly byOnlyPeer: ByHost;
}

const EXAMPLES = 3;
const SHOWN_PEERS = 10;
/** An alert is tried against each open incident of its host and rule, so a log that runs backward needs a limit. */
const OPEN_FOR_HOST = 100;

function enter(byHost: ByHost, host: Host, incident: OpenIncident): void {
  byHost.set(host, (byHost.get(host) ?? new Set<OpenIncident>()).add(incident));
}

function leave(byHost: ByHost, host: Host, incident: OpenIncident): void {
  const incidents = byHost.get(host);
  if (incidents?.delete(incident) && incidents.size === 0) byHost.delete(host);
}

function ownHost(host: Host): Host {
  return host && ownText(host);
}

function firstPeersOf({ peers }: OpenIncident): Host[] {
  const shown: Host[] = [];
  for (const peer of peers) if (shown.push(peer) === SHOWN_PEERS) break;
  return shown;
}

function report(incident: OpenIncident): Incident {
  const { id, host, role, first, last, flows, reasons } = incident;
  const { rule, category, score } = incident.verdict;
  return {
    id,
    name: incident.index.name,
    ...(rule !== undefined && { rule }),
    ...(category !== undefined && { category }),
    host,
    role,
    first,
    last,
    flows,
    peers: incident.peers.size,
    firstPeers: firstPeersOf(incident),
    score,
    reasons,
    examples: [...incident.examples],
    merged: [...incident.merged],
  };
}

/** Groups alerts as they come. Each alert is counted in exactly one incident that closes. */
export class IncidentGrouper {
  private readonly indexes = new Map<string, Index>();
  private readonly open = new Set<OpenIncident>();
  private opened = 0;
  private peersHeld = 0;
  private now = -Infinity;
  private nextSweep = Infinity;

  constructor(private readonly settings: Settings) {}

  add(alert: Alert): void {
    const { time, source, destination, verdict } = alert;
    const index = this.indexOf(verdict.rule ?? verdict.category ?? "attack");
    const known =
      this.near(index.source.get(source), time) ??
      this.near(index.destination.get(destination), time);
    const incident = known ?? this.start(index, alert);
    if (verdict.score > incident.verdict.score) {
      incident.verdict = verdict;
      incident.reasons = alert.reasons();
    }
    if (incident.examples.length < EXAMPLES) incident.examples.push(alert.record());
    incident.flows++;
    this.addPeer(incident, incident.role === "source" ? destination : source);
    this.extend(incident, time, time);
    if (!known) this.settings.onOpen?.(report(incident));
    this.keepWithinLimits();
  }

  /** Closes the incidents that have been quiet for too long at this time. */
  advance(now: number): void {
    this.now = now;
    if (!(now > this.nextSweep)) return;
    let soonest = Infinity;
    for (const incident of this.open) {
      if (now > incident.due) this.close(incident, "quiet");
      else soonest = Math.min(soonest, incident.due);
    }
    // At most 60 passes in a quiet time, however many incidents fall due in it.
    this.nextSweep = Math.max(soonest, now + this.settings.quietSeconds / 60);
  }

  /** The incidents that are open, worst first. */
  list(): Incident[] {
    return Array.from(this.open, report).sort(compareIncidents);
  }

  /** Closes them all. */
  end(): void {
    for (const incident of this.open) this.close(incident, "end");
  }

  private indexOf(name: string): Index {
    const index = this.indexes.get(name) ?? {
      name,
      source: new Map(),
      destination: new Map(),
      byOnlyPeer: new Map(),
    };
    this.indexes.set(name, index);
    return index;
  }

  private isNear({ first, last }: OpenIncident, time: number): boolean {
    return Math.max(first - time, time - last) <= this.settings.quietSeconds;
  }

  /** The incident that an alert at this time belongs to. A late alert between two joins them. */
  private near(incidents: Iterable<OpenIncident> = [], time: number): OpenIncident | undefined {
    let found: OpenIncident | undefined;
    for (const incident of incidents) {
      if (!this.isNear(incident, time)) continue;
      if (found) this.merge(found, incident);
      else found = incident;
    }
    return found;
  }

  /** Opens the alert's source's incident or, if that source is one too many, its destination's. */
  private start(index: Index, alert: Alert): OpenIncident {
    const { time, source, destination, verdict } = alert;
    const { floodSources } = this.settings;
    const sources = index.byOnlyPeer.get(destination) ?? new Set();
    const others =
      sources.size < floodSources ? [] : [...sources].filter((other) => this.isNear(other, time));
    const isFlood = others.length >= floodSources;
    const incident: OpenIncident = {
      id: ++this.opened,
      host: ownHost(isFlood ? destination : source),
      role: isFlood ? "destination" : "source",
      index,
      first: time,
      last: time,
      due: time,
      flows: 0,
      verdict,
      reasons: alert.reasons(),
      peers: new Set(),
      examples: [],
      merged: [],
    };
    this.open.add(incident);
    const siblings = index[incident.role].get(incident.host);
    if (siblings?.size === OPEN_FOR_HOST) this.close([...siblings][0], "limit");
    enter(index[incident.role], incident.host, incident);
    if (isFlood) for (const other of others) this.merge(incident, other);
    return incident;
  }

  private addPeer(incident: OpenIncident, peer: Host): void {
    const { peers, index, role } = incident;
    if (peers.has(peer) || peers.size === limits.incidentPeers) return;
    const own = ownHost(peer);
    if (role === "source" && peers.size === 0) enter(index.byOnlyPeer, own, incident);
    else this.forgetOnlyPeer(incident);
    peers.add(own);
    this.peersHeld++;
  }

  private forgetOnlyPeer(incident: OpenIncident): void {
    if (incident.role !== "source" || incident.peers.size !== 1) return;
    leave(incident.index.byOnlyPeer, firstPeersOf(incident)[0], incident);
  }

  /** The quiet time runs from now if the alerts were logged late, so that the rest of them can follow. */
  private extend(incident: OpenIncident, first: number, last: number): void {
    incident.first = Math.min(incident.first, first);
    incident.last = Math.max(incident.last, last);
    incident.due = Math.max(incident.last, this.now) + this.settings.quietSeconds;
    this.nextSweep = Math.min(this.nextSweep, incident.due);
  }

  private merge(incident: OpenIncident, part: OpenIncident): void {
    this.forget(part);
    if (part.verdict.score > incident.verdict.score) {
      incident.verdict = part.verdict;
      incident.reasons = part.reasons;
    }
    incident.examples.push(...part.examples.slice(0, EXAMPLES - incident.examples.length));
    for (const id of [part.id, ...part.merged]) incident.merged.push(id);
    incident.flows += part.flows;
    for (const peer of part.role === incident.role ? part.peers : [part.host])
      this.addPeer(incident, peer);
    this.extend(incident, part.first, part.last);
  }

  /** Closes the tenth that have been quiet longest, so that the sort is paid for by many alerts. */
  private keepWithinLimits(): void {
    const { maxOpen } = this.settings;
    const maxPeers = maxOpen === Infinity ? Infinity : maxOpen + 10 * limits.incidentPeers;
    if (this.open.size <= maxOpen && this.peersHeld <= maxPeers) return;
    for (const incident of [...this.open].sort((a, b) => a.due - b.due)) {
      if (this.open.size <= Math.ceil(0.9 * maxOpen) && this.peersHeld <= 0.9 * maxPeers) break;
      this.close(incident, "limit");
    }
  }

  private forget(incident: OpenIncident): void {
    this.open.delete(incident);
    leave(incident.index[incident.role], incident.host, incident);
    this.forgetOnlyPeer(incident);
    this.peersHeld -= incident.peers.size;
  }

  private close(incident: OpenIncident, closedBy: Incident["closedBy"]): void {
    this.forget(incident);
    this.settings.onClose?.({ ...report(incident), closedBy });
  }
}
