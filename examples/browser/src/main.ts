// Chooses the data, and starts and stops the worker.
import { proxy, type Remote, wrap } from "comlink";
import { methods } from "../../shared/methods.js";
import { showError } from "./advice.js";
import { drawConvergence } from "./charts.js";
import { counted, element } from "./dom.js";
import { readFileOptions, readJob, resetFileFields, resetLabels, showColumns } from "./form.js";
import { clearResults, showResults } from "./results.js";
import type { Convergence, Job, Session } from "./worker/session.js";

const GENERATED = "Generated traffic";

let file: File | undefined;
let worker: Worker | undefined;
/** The worker once it has read the file. */
let opened: Promise<{ session: Remote<Session> }> | undefined;
/** The job that is being trained. Reports of any other come too late. */
let running: Job | undefined;

/** Says what is going on. While `stop` is given, the Stop button calls it. */
function setStatus(status: string, stop?: () => void, stopText = "Stop"): void {
  element("status").textContent = status;
  element<HTMLButtonElement>("train").disabled = running !== undefined;
  Object.assign(element("stop"), { disabled: !stop, onclick: stop ?? null, textContent: stopText });
}

function fail({ message }: Pick<Error, "message">): void {
  running = undefined;
  setStatus("");
  showError(message);
}

function clear(): void {
  showError();
  clearResults();
  element("convergence").hidden = true;
}

/** Ends the worker at once. What it was asked is never answered, so nothing old can reach the page. */
function close(): void {
  worker?.terminate();
  opened = running = undefined;
  clear();
  setStatus("");
}

function cancel(): void {
  close();
  setStatus("Stopped, with no detector.");
}

async function start() {
  worker = new Worker(new URL("worker/session.ts", import.meta.url), { type: "module" });
  worker.onerror = ({ message }) => {
    close();
    fail({ message: message || "The worker could not start" });
  };
  const session = wrap<Session>(worker);
  await session.open(file, readFileOptions());
  return { session };
}

/** Reads the file, unless that is done, and offers its columns. */
async function open() {
  opened ??= start();
  const { session } = await opened;
  const columns = await session.columns(readJob().label);
  showColumns(columns);
  return { session, rowCount: columns.rowCount };
}

async function reopen(): Promise<void> {
  close();
  if (file) setStatus(`Reading ${file.name}…`, cancel);
  const { rowCount } = await open();
  if (file) setStatus(`Read ${counted(rowCount, "row")}.`);
}

function chooseFile(chosen?: File): void {
  file = chosen;
  element("source").textContent = file?.name ?? GENERATED;
  element("forget").hidden = !file;
  element<HTMLInputElement>("file").value = "";
  resetFileFields();
  reopen().catch(fail);
}

async function train(): Promise<void> {
  const job = readJob();
  const startedAt = performance.now();
  let hasStarted = false;
  running = job;
  clear();
  setStatus("Reading…", cancel);
  const { session } = await open();
  setStatus("Preparing the rows…", cancel);

  function stop(): void {
    session.stop();
    setStatus("Stopping: the best detector so far follows this step…", cancel, "Discard");
  }

  function report(convergence: Convergence): void {
    if (running !== job) return;
    if (!hasStarted) setStatus("Training…", stop);
    hasStarted = true;
    drawConvergence(convergence);
  }

  const outcome = await session.train(job, proxy(report));
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  drawConvergence(outcome.convergence);
  await showResults(`${job.method} on ${file?.name ?? GENERATED.toLowerCase()}`, outcome, session);
  running = undefined;
  setStatus(`${outcome.wasStopped ? "Stopped after" : "Trained in"} ${seconds} s.`);
}

element("method").append(
  ...Object.entries(methods).map(([name, { summary }]) => new Option(`${name}: ${summary}`, name)),
);
element("file").onchange = () => chooseFile(element<HTMLInputElement>("file").files?.[0] ?? file);
element("forget").onclick = () => chooseFile();
element("reading").onchange = () => reopen().catch(fail);
element("label").onchange = () => {
  resetLabels();
  open().catch(fail);
};
element("job").onsubmit = (event) => {
  event.preventDefault();
  train().catch(fail);
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const dropped = event.dataTransfer?.files[0];
  if (!dropped) return;
  event.preventDefault();
  chooseFile(dropped);
});
chooseFile();
