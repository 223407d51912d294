import { element, setText } from "../dom.ts";

/** Covers the game. With `retry` it offers a button. */
export function showNotice(title: string, detail: string, retry?: () => void): void {
  element("notice").hidden = false;
  setText(element("notice-title"), title);
  setText(element("notice-detail"), detail.charAt(0).toUpperCase() + detail.slice(1));
  const button = element("rejoin");
  button.hidden = !retry;
  button.onclick = retry ?? null;
  if (retry && document.pointerLockElement) document.exitPointerLock();
}

export function hideNotice(): void {
  element("notice").hidden = true;
}
