import { setText } from "../ui/dom.ts";

/** Strings among the children become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** Writes to an element's children in order. Text that has not changed stays selected. */
export function fill(parent: Element, texts: readonly string[]): void {
  for (const [index, text] of texts.entries()) setText(parent.children[index], text);
}

export interface Rows<Item> {
  keyOf(item: Item): string;
  create(item: Item): HTMLElement;
  update(row: HTMLElement, item: Item): void;
}

/** Keeps the element of each item that stays, so that focus and a click under way outlive a refresh. */
export function showRows<Item>(parent: Element, items: readonly Item[], { keyOf, create, update }: Rows<Item>): void {
  const keys = new Set(items.map(keyOf));
  const rows = new Map([...(parent.children as HTMLCollectionOf<HTMLElement>)].map((row) => [row.dataset.key, row]));
  for (const [key = "", row] of rows) if (!keys.has(key)) row.remove();
  let next = parent.firstElementChild;
  for (const item of items) {
    const row = rows.get(keyOf(item)) ?? create(item);
    row.dataset.key = keyOf(item);
    update(row, item);
    if (row === next) next = row.nextElementSibling;
    else parent.insertBefore(row, next);
  }
}

export function showFacts(list: Element, facts: Record<string, string>): void {
  showRows(list, Object.entries(facts), {
    keyOf: ([term]) => term,
    create: () => make("div", "", make("dt"), make("dd")),
    update: fill,
  });
}
