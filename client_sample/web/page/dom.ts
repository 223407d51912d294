export function element<Type extends HTMLElement = HTMLElement>(id: string, type?: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return found as Type;
}

/** Everything from the server goes through this or `setText`, so it can never become markup. */
export function makeElement<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ""): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/** Leaves equal text alone, which spares a layout and keeps a selection. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Without a sign on zero. */
export const formatFixed = (value: number, digits: number): string =>
  (Number(value.toFixed(digits)) + 0).toFixed(digits);
