// Turns the chunks of a log into JSON lines of incidents and alerts.
import {
  createMonitor,
  createRecordReader,
  type Detector,
  type Incident,
  InputError,
  type Monitor,
  type StreamRecord,
  windowsOf,
} from "evo-ids";
import { hasHostsAndTimes } from "./data.js";
import { type IncidentFlags, type ReadFlags, readOptions } from "./options.js";

/** The fields by which Zeek and Suricata identify a flow. */
const FLOW_FIELDS = [
  ...["ts", "uid", "id.orig_h", "id.orig_p", "id.resp_h", "id.resp_p"],
  ...["timestamp", "flow_id", "src_ip", "src_port", "dest_ip", "dest_port"],
  ...["proto", "community_id"],
];

/** What to read, and what to write. */
export interface WatchFlags extends ReadFlags, IncidentFlags {
  readonly incidents: boolean;
  readonly alerts?: boolean;
  readonly maxOpen?: number;
  /** More fields to copy into each alert. */
  readonly keep?: readonly string[];
}

/** Watches one log. Each method returns the lines that it gave rise to, and `report` takes problems. */
export function watchLog(detector: Detector, flags: WatchFlags, report: (problem: string) => void) {
  const { fields, quietSeconds, floodSources, maxOpen, keep = [] } = flags;
  const shown = [...FLOW_FIELDS, ...keep];
  const counts = { flows: 0, alerts: 0, incidents: 0, bad: 0 };
  const pending: string[] = [];
  const take = () => pending.splice(0).join("");
  const emit = (line: object) => pending.push(`${JSON.stringify(line)}\n`);
  let monitor: Monitor | undefined;
  let showsAlerts = flags.alerts || !flags.incidents;

  function reportBad(problem: string): void {
    counts.bad++;
    report(problem);
  }

  function onClose(incident: Incident): void {
    counts.incidents++;
    emit({ event: "close", ...incident });
  }

  /** The first record shows whether the log has what incidents need. */
  function start(record: StreamRecord): Monitor {
    if (!flags.incidents) return createMonitor(detector, { fields });
    if (windowsOf(detector) || hasHostsAndTimes(Object.keys(record), flags)) {
      const onOpen = (incident: Incident) => emit({ event: "open", ...incident });
      return createMonitor(detector, {
        fields,
        quietSeconds,
        floodSources,
        maxOpen,
        onOpen,
        onClose,
      });
    }
    showsAlerts = true;
    report(
      'The log shows no times and hosts, so each alert is written. For incidents, name them under "fields"',
    );
    return createMonitor(detector);
  }

  function onRecord(record: StreamRecord, line: number): void {
    monitor ??= start(record);
    try {
      const { attack, score, category = null, rule, reasons } = monitor.observe(record);
      counts.flows++;
      counts.alerts += +attack;
      if (!attack || !showsAlerts) return;
      const flow: StreamRecord = {};
      for (const name of shown) if (Object.hasOwn(record, name)) flow[name] = record[name];
      emit({ event: "alert", line, flow, score, category, rule, reasons });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportBad(`Line ${line}: ${error.message}`);
    }
  }

  const { encoding, ...reading } = readOptions(flags);
  const decoder = new TextDecoder(encoding);
  const reader = createRecordReader({
    ...reading,
    onRecord,
    onBadLine: ({ message }) => reportBad(message),
  });

  return {
    write(chunk: Uint8Array): string {
      reader.write(decoder.decode(chunk, { stream: true }));
      return take();
    },
    /** Reads a last line that has no line end. */
    end(): string {
      reader.write(decoder.decode());
      reader.end();
      return take();
    },
    /** Closes the incidents that are due after so many seconds without input. */
    wait(seconds: number): string {
      const open = monitor?.openIncidents() ?? [];
      const latest = open.reduce((most, { last }) => Math.max(most, last), -Infinity);
      if (open.length > 0) monitor?.advance(Math.min(latest + seconds, Date.now() / 1000));
      return take();
    },
    /** Closes every incident. */
    close(): string {
      monitor?.end();
      return take();
    },
    summary: () => ({
      ...counts,
      skipped: reader.counts.skipped,
      windows: monitor?.windowCounts(),
    }),
  };
}
