// The download buttons. One that is off stands beside its reason.
import { create, element } from "./dom.js";
import type { Export } from "./worker/exports.js";

function save({ file, content }: Partial<Export> = {}): void {
  if (content === undefined) return;
  const href = URL.createObjectURL(new Blob([content]));
  create("a", { href, download: file }).click();
  URL.revokeObjectURL(href);
}

/** Shows a button for each format. It saves from `current`, which waits for any change under way. */
export function showDownloads(
  exports: readonly Export[],
  current: () => Promise<readonly Export[]>,
): void {
  // The formats that can be had come first.
  const refusals = [...new Set([undefined, ...exports.map(({ refusal }) => refusal)])];
  const groups = refusals.map((refusal, index) => {
    const id = `refusal-${index}`;
    const buttons = exports
      .filter((one) => one.refusal === refusal)
      .map(({ label }) => {
        const onclick = async () => save((await current()).find((one) => one.label === label));
        const button = create("button", { disabled: refusal !== undefined, onclick }, label);
        if (refusal) button.setAttribute("aria-describedby", id);
        return button;
      });
    return create("div", {}, ...buttons, refusal ? create("small", { id }, refusal) : "");
  });
  // Where nothing differs the old buttons stay, and keep the focus or a click that has begun.
  const holder = element("formats");
  const text = groups.map(({ textContent }) => textContent).join("");
  if (holder.textContent !== text) holder.replaceChildren(...groups);
}
