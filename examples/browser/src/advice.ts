// The library's errors advise programmers. Here they name the form's controls instead.
import { renameOptions } from "../../shared/advice.js";
import { element, showText } from "./dom.js";

/** Advice that no control follows, and what stands for it here. */
const rewordings: readonly (readonly [RegExp, string])[] = [
  [/^(?:create|split)Dataset: /, ""],
  [/, or pass normal: \[\] if all rows are attacks$/, ""],
  [/The columns, from the last, are .*$/s, "The method novelty needs no labels"],
  [/trainNovelty learns/, "The method novelty learns"],
  [/train for longer/, "try another method"],
  [/use tableFromRecords\(.*$/, "save it with one object to a line"],
  [/decode it if it is UTF-16$/, 'set "encoding" if it is UTF-16'],
  [/\. To silence a detector with allow rules, .*$/, ""],
];

/** The label or legend that names an option's control, if the form has one. */
function captionOf(option: string): HTMLElement | null {
  return element("job").querySelector(`[data-option="${option}"]`);
}

/** A message in the page's own terms. `onAdvice` hears of each control that it names. */
export function inPageTerms(message: string, onAdvice?: (caption: HTMLElement) => void): string {
  const plain = rewordings.reduce((text, [old, anew]) => text.replace(old, anew), message);
  return renameOptions(plain, (option) => {
    const caption = captionOf(option);
    if (caption) onAdvice?.(caption);
    return caption ? `“${caption.textContent}”` : undefined;
  });
}

/** Shows what went wrong, and unfolds and marks the controls that it advises. Given nothing, it clears both. */
export function showError(message = ""): void {
  for (const marked of document.querySelectorAll(".advised")) marked.classList.remove("advised");
  const text = inPageTerms(message, (caption) => {
    caption.classList.add("advised");
    caption.closest("details")?.setAttribute("open", "");
  });
  showText("error", text);
}
