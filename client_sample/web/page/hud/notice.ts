import { element, setText } from "../dom.ts";

/** Covers the game. With `retry` it offers a button. */
export function showNotice(title: string, detail: string, retry?: () => void, caption = "Join again"): void {
  element("unlock").hidden = true;
  element("notice").hidden = false;
  setText(element("notice-title"), title);
  setText(element("notice-detail"), detail.charAt(0).toUpperCase() + detail.slice(1));
  const button = element("rejoin");
  setText(button, caption);
  button.hidden = !retry;
  button.onclick = retry ?? null;
  if (retry && document.pointerLockElement) document.exitPointerLock();
}

export function askForPassword(wasWrong: boolean, submit: (password: string) => void): void {
  if (wasWrong) showNotice("Wrong password", "Check it, and try again.");
  else showNotice("This server needs a password", "");
  const [form, field] = [element("unlock"), element("password", HTMLInputElement)];
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    field.blur();
    showNotice("Joining…", "");
    submit(field.value);
  };
  if (document.pointerLockElement) document.exitPointerLock();
  field.value = "";
  field.focus();
}

export function hideNotice(): void {
  element("notice").hidden = true;
}
