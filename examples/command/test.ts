// `evo-ids test`: what a detector does on a log, with or without labels.
import { Command } from "commander";
import { auditDetector, findIncidents, windowsOf } from "evo-ids";
import { withFile } from "../shared/files.js";
import { hasHostsAndTimes, labelledIfPossible, readDetector, readLogsFor } from "./data.js";
import {
  type IncidentFlags,
  incidentFlags,
  type LabelFlags,
  labelFlags,
  type ReadFlags,
  readFlags,
} from "./options.js";
import { alarmsReport, auditReport, incidentsReport, resultReport, rulesReport } from "./report.js";

async function test(model: string, files: string[], flags: ReadFlags & LabelFlags & IncidentFlags) {
  const { fields, quietSeconds, floodSources } = flags;
  const detector = await readDetector(model);
  const table = await readLogsFor([detector], files, flags);
  const reports = await withFile(files.join(", "), () => {
    const alarms = alarmsReport(detector, table);
    const data = labelledIfPossible(table, flags, detector);
    const hasIncidents = windowsOf(detector) || hasHostsAndTimes(table.columnNames, flags);
    const unlabelled = table.rowCount - (data ?? table).rowCount;
    return [
      alarms,
      unlabelled > 0 && `Rows without a label, which the rates leave out: ${unlabelled}.`,
      data ? resultReport(detector, data) : "The rows have no labels, so there are no error rates.",
      rulesReport(detector, data ?? table),
      hasIncidents &&
        incidentsReport(findIncidents(detector, table, { fields, quietSeconds, floodSources })),
      auditReport(auditDetector(detector, data ?? table, { fields })),
    ];
  });
  console.log(reports.filter(Boolean).join("\n\n"));
}

/** The `test` command. */
export function testCommand(): Command {
  const command = new Command("test")
    .description("Measures and audits a detector on logs. Labels are optional.")
    .argument("<detector>", "rule text or a JSON model")
    .argument("<files...>", "the logs");
  return incidentFlags(labelFlags(readFlags(command))).action(test);
}
