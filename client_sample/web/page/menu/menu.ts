import { element } from "../dom.ts";
import type { JoinManager } from "../session/join_manager.ts";
import { NameField } from "./name_field.ts";
import { PlayerList } from "./player_list.ts";
import { RoomList } from "./room_list.ts";

/** The player's name, who is here, and the ways to other rooms. The game goes on behind it. */
export class Menu {
  readonly name: NameField;
  readonly #dialog = element("menu", HTMLDialogElement);
  readonly #joinManager: JoinManager;
  readonly #players = new PlayerList();
  readonly #rooms: RoomList;

  constructor(joinManager: JoinManager) {
    this.#joinManager = joinManager;
    this.name = new NameField(joinManager);
    this.#rooms = new RoomList(joinManager, () => this.close());
    element("close").addEventListener("click", () => this.close());
    this.#dialog.addEventListener("pointerdown", ({ target }) => {
      if (target === this.#dialog) this.close(); // its backdrop
    });
    // Or the next jump would press the button that opened it.
    this.#dialog.addEventListener("close", () => element("open").blur());
  }

  open(): void {
    if (document.pointerLockElement) document.exitPointerLock();
    this.name.reset();
    this.#rooms.reset();
    this.#dialog.showModal();
  }

  close(): void {
    this.#dialog.close();
  }

  update(now: number): void {
    this.name.update();
    this.#players.update(this.#joinManager.client);
    this.#rooms.update(this.#dialog.open, now);
  }
}
