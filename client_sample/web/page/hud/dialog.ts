import { element, makeElement, setText } from "../dom.ts";
import type { Explanation } from "../session/explanations.ts";

export interface Choice {
  caption: string;
  choose: () => void;
}

/** Covers the game. */
export function showDialog({ title, detail }: Explanation, ...choices: Choice[]): void {
  element("unlock").hidden = true;
  element("notice").hidden = false;
  setText(element("notice-title"), title);
  setText(element("notice-detail"), detail);
  element("choices").replaceChildren(
    ...choices.map(({ caption, choose }) => Object.assign(makeElement("button", caption), { onclick: choose })),
  );
  if (choices.length > 0 && document.pointerLockElement) document.exitPointerLock();
}

export function askForPassword(wasWrong: boolean, submit: (password: string) => void): void {
  if (wasWrong) showDialog({ title: "Wrong password", detail: "Check it, and try again." });
  else showDialog({ title: "This server needs a password", detail: "" });
  const [form, field] = [element("unlock"), element("password", HTMLInputElement)];
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    field.blur();
    showDialog({ title: "Joining…", detail: "" });
    submit(field.value);
  };
  if (document.pointerLockElement) document.exitPointerLock();
  field.value = "";
  field.focus();
}

export function hideDialog(): void {
  element("notice").hidden = true;
}

/** The game goes on behind it, and it stays until the player dismisses it. An empty text removes it. */
export function showNews(text: string): void {
  element("news").hidden = text === "";
  setText(element("news-text"), text);
  element("dismiss").onclick = () => showNews("");
}
