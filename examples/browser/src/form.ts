// The form's controls. Each has the id of the library's option that it sets.
import type { FileOptions } from "../../shared/read.js";
import { create, element } from "./dom.js";
import type { Columns } from "./worker/rows.js";
import type { Job } from "./worker/session.js";

const control = (id: string) => element<HTMLInputElement>(id);
const text = (id: string) => control(id).value || undefined;

/** The ticked values of a list, or `undefined` if there are none. */
function ticked(id: string): string[] | undefined {
  const boxes = [...element(id).querySelectorAll<HTMLInputElement>(":checked")];
  return boxes.length > 0 ? boxes.map(({ value }) => value) : undefined;
}

/** Fills a list with a box for each value. A value that was ticked stays so. */
function offer(id: string, values: readonly string[]): void {
  const before = new Set(ticked(id));
  const box = (value: string) =>
    create("input", { type: "checkbox", value, checked: before.has(value) });
  element(id).replaceChildren(...values.map((value) => create("label", {}, box(value), value)));
}

/** Offers a file's columns, and the values of its label. */
export function showColumns({ names, obvious, labels }: Omit<Columns, "rowCount">): void {
  const chosen = text("label");
  element("label").replaceChildren(
    new Option(obvious === undefined ? "choose one" : `automatic: ${obvious}`, ""),
    ...names.map((name) => new Option(name, name, false, name === chosen)),
  );
  for (const id of ["normal", "unlabelled"]) offer(id, labels);
  for (const id of ["ignore", "features"]) offer(id, names);
}

/** Forgets which labels were ticked. */
export function resetLabels(): void {
  for (const id of ["normal", "unlabelled"]) offer(id, []);
}

/** Forgets all that was set for one file. */
export function resetFileFields(): void {
  showColumns({ names: [], obvious: undefined, labels: [] });
  for (const id of ["encoding", "decimal", "categorical"]) control(id).value = "";
}

/** How to read the file. */
export function readFileOptions(): FileOptions {
  return {
    encoding: text("encoding"),
    decimal: text("decimal") as FileOptions["decimal"],
    categorical: text("categorical")
      ?.split("\n")
      .map((name) => name.trim())
      .filter(Boolean),
  };
}

/** What to train. */
export function readJob(): Job {
  const rate = text("falsePositiveRate");
  return {
    method: control("method").value,
    label: text("label"),
    normal: ticked("normal"),
    unlabelled: ticked("unlabelled"),
    ignore: ticked("ignore"),
    keep: ticked("features"),
    byTime: text("order") === "time",
    seed: control("seed").valueAsNumber,
    falsePositiveRate: rate === undefined ? undefined : Number(rate),
  };
}
