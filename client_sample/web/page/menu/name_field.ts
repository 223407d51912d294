import { element, setText } from "../dom.ts";
import type { JoinManager } from "../session/join_manager.ts";

/** Renames the player in place, and gives the server's answer by the field. */
export class NameField {
  readonly #joinManager: JoinManager;
  readonly #field = element("name", HTMLInputElement);
  /** The name that the server has yet to accept. */
  #asked: string | undefined;
  #shown: string | undefined;

  constructor(joinManager: JoinManager) {
    this.#joinManager = joinManager;
    element("rename").addEventListener("submit", (event) => {
      event.preventDefault();
      const { client } = joinManager;
      if (client.status !== "playing") {
        this.#say("You are not connected just now.", true);
        return;
      }
      this.#asked = this.#field.value.trim();
      this.#say("");
      client.rename(this.#asked);
    });
    this.#field.addEventListener("input", () => this.#say(""));
  }

  reset(): void {
    this.#field.value = this.#shown ?? "";
    this.#say("");
  }

  /** False if the field is out of sight, so that the reason must be shown elsewhere. */
  showRefusal(reason: string): boolean {
    this.#asked = undefined;
    this.#say(reason, true);
    return this.#field.offsetParent !== null;
  }

  update(): void {
    const name = this.#joinManager.client.latest()?.name;
    element("rename").hidden = name === undefined;
    if (name === undefined) return;
    if (name !== this.#shown) this.#field.value = this.#shown = name;
    if (name !== this.#asked) return;
    this.#asked = undefined;
    this.#joinManager.keepDisplayName(name);
    this.#say(`You are now ${name}.`);
  }

  #say(text: string, isError = false): void {
    setText(element("name-message"), text);
    element("name-message").className = isError ? "error" : "";
    this.#field.ariaInvalid = String(isError);
  }
}
