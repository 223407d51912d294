import { element, setText } from "../dom.ts";

/** Covers the game. With `retry` it offers a button. */
export function showDialog(title: string, detail: string, retry?: () => void, caption = "Join again"): void {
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
  if (wasWrong) showDialog("Wrong password", "Check it, and try again.");
  else showDialog("This server needs a password", "");
  const [primitive, field] = [element("unlock"), element("password", HTMLInputElement)];
  primitive.hidden = false;
  primitive.onsubmit = (event) => {
    event.preventDefault();
    field.blur();
    showDialog("Joining…", "");
    submit(field.value);
  };
  if (document.pointerLockElement) document.exitPointerLock();
  field.value = "";
  field.focus();
}

export function hideDialog(): void {
  element("notice").hidden = true;
}
