// Text reaches the page as text nodes alone, so a column's name is never markup.

/** The element with that id. */
export function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A new element, with its properties and its content. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...content: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

/** Puts a text in an element, which is hidden while it has none. */
export function showText(id: string, text = ""): void {
  Object.assign(element(id), { textContent: text, hidden: text === "" });
}

/** A share from 0 to 1, in percent. A share of no rows is NaN. */
export function percent(share: number, digits = 2): string {
  return Number.isNaN(share) ? "n/a" : `${(100 * share).toFixed(digits)}%`;
}

/** A count with its thousands grouped. */
export function whole(count: number): string {
  return count.toLocaleString("en");
}

/** A count with its noun: `1 rule`, `1,200 rows`. */
export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}
