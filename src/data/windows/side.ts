// The windows over one side of the flows: their sources, or their destinations. Each flow enters and
// leaves a window once, so the work for a flow is O(1) amortised. A host or port is in a window for as
// long as the latest flow that has it, so all windows share one lookup of that flow.
import { type FlowWindow, MEASURES } from "./definition.js";

/** A host's address or a port. */
export type Key = string | number | null;

const [CONNECTIONS, HOSTS, PORTS, FAILURES] = [0, 1, 2, 3];

/** A host that some window holds a flow of. */
interface Host {
  readonly key: Key;
  /** Its latest flow with each peer, and with each port. */
  readonly peers: Map<Key, Flow>;
  readonly ports: Map<Key, Flow>;
  /** Its counts in each window, laid out as the features are. */
  readonly counts: number[];
}

/** A link in the list of remembered flows. */
interface Flow {
  readonly serial: number;
  readonly time: number;
  readonly host: Host;
  readonly peer: Key;
  readonly port: Key;
  readonly failed: number;
  isLatestOfPeer: boolean;
  isLatestOfPort: boolean;
  /** How many windows still hold it. */
  holders: number;
  next: Flow | undefined;
}

/** The stretch of the list from `oldest` to its end. */
interface Span {
  readonly seconds: number;
  readonly capacity: number;
  /** Where its counts start in a host's, and its features among all the features. */
  readonly slot: number;
  readonly offset: number;
  oldest: Flow | undefined;
}

/** Keeps those of a definition's windows that are by one side. */
export class Side {
  /** How often a timed window was full, and dropped a flow before its time. */
  evictions = 0;
  private readonly hosts = new Map<Key, Host>();
  private readonly spans: Span[];
  private newest: Flow | undefined;

  /** Each flow's features are written to `values`, which has room for all the windows. */
  constructor(
    by: FlowWindow["by"],
    windows: readonly FlowWindow[],
    maxFlows: number,
    private readonly values: Float64Array,
  ) {
    this.spans = windows
      .filter((window) => window.by === by)
      .map((window, index) => ({
        seconds: "seconds" in window ? window.seconds : Infinity,
        capacity: "flows" in window ? window.flows : maxFlows,
        slot: index * MEASURES.length,
        offset: windows.indexOf(window) * MEASURES.length,
        oldest: undefined,
      }));
  }

  /** Counts a flow between `key` and `peer`. `time` never goes back, and `failed` is 1 or 0. */
  add(time: number, key: Key, peer: Key, port: Key, failed: number): void {
    const { spans, newest, values } = this;
    if (spans.length === 0) return;
    const host = this.hosts.get(key) ?? this.addHost(key);
    const flow: Flow = {
      serial: newest ? newest.serial + 1 : 0,
      time,
      host,
      peer,
      port,
      failed,
      isLatestOfPeer: true,
      isLatestOfPort: true,
      holders: spans.length,
      next: undefined,
    };
    if (newest) newest.next = flow;
    this.newest = flow;

    const samePeer = host.peers.get(peer);
    const samePort = host.ports.get(port);
    if (samePeer) samePeer.isLatestOfPeer = false;
    if (samePort) samePort.isLatestOfPort = false;
    host.peers.set(peer, flow);
    host.ports.set(port, flow);

    const { counts } = host;
    for (const span of spans) {
      const { slot, offset } = span;
      const oldest = span.oldest ?? flow;
      counts[slot + CONNECTIONS]++;
      counts[slot + FAILURES] += failed;
      if (!samePeer || samePeer.serial < oldest.serial) counts[slot + HOSTS]++;
      if (!samePort || samePort.serial < oldest.serial) counts[slot + PORTS]++;
      span.oldest = this.slide(span, oldest, flow);
      for (let count = 0; count < FAILURES; count++) values[offset + count] = counts[slot + count];
      values[offset + FAILURES] = counts[slot + FAILURES] / counts[slot + CONNECTIONS];
    }
  }

  /** Forgets every flow. */
  clear(): void {
    this.hosts.clear();
    for (const span of this.spans) span.oldest = undefined;
  }

  private addHost(key: Key): Host {
    const counts = new Array<number>(this.spans.length * MEASURES.length).fill(0);
    const host: Host = { key, peers: new Map(), ports: new Map(), counts };
    this.hosts.set(key, host);
    return host;
  }

  /** Drops what is too old, or one too many, and returns the oldest flow that is left. */
  private slide({ seconds, capacity, slot }: Span, from: Flow, newest: Flow): Flow {
    const isTimed = seconds !== Infinity;
    let oldest = from;
    while (isTimed && newest.time - oldest.time >= seconds) oldest = this.drop(oldest, slot);
    if (newest.serial - oldest.serial < capacity) return oldest;
    if (isTimed) this.evictions++;
    return this.drop(oldest, slot);
  }

  private drop(flow: Flow, slot: number): Flow {
    const { key, counts, peers, ports } = flow.host;
    counts[slot + CONNECTIONS]--;
    counts[slot + FAILURES] -= flow.failed;
    if (flow.isLatestOfPeer) counts[slot + HOSTS]--;
    if (flow.isLatestOfPort) counts[slot + PORTS]--;
    if (--flow.holders === 0) {
      if (flow.isLatestOfPeer) peers.delete(flow.peer);
      if (flow.isLatestOfPort) ports.delete(flow.port);
      if (peers.size === 0) this.hosts.delete(key);
    }
    return flow.next as Flow;
  }
}
