// The box of rule text, and what the page shows while that text is wrong.
import { inPageTerms } from "./advice.js";
import { element, showText } from "./dom.js";

/** Where the rules are edited. */
export const editor = element<HTMLTextAreaElement>("editor");

/** Selects the character at a line and a column, both counted from 1. */
function select(line: number, column: number): void {
  const before = editor.value.split("\n").slice(0, line - 1);
  const place = before.reduce((total, { length }) => total + length + 1, column - 1);
  editor.setSelectionRange(place, place + 1);
  editor.focus();
}

/** Says why the text cannot be used, and marks the figures as out of date. Given nothing, it clears both. */
export function showFault(message = ""): void {
  const isWrong = message !== "";
  const [, line, column] = /^Rules, line (\d+), column (\d+)/.exec(message)?.map(Number) ?? [];
  showText("fault", inPageTerms(message).replace(/^Rules, line/, "Line"));
  editor.ariaInvalid = String(isWrong);
  element("results").classList.toggle("stale", isWrong);
  for (const id of ["downloads", "threshold"]) element(id).toggleAttribute("disabled", isWrong);
  Object.assign(element("find-fault"), { hidden: !line, onclick: () => select(line, column) });
}
