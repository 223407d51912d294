import type { ClientOptions } from "../../library/index.ts";
import { element, makeElement, setText } from "../dom.ts";
import { inviteUrl, roomFromText } from "../session/address.ts";
import type { JoinManager } from "../session/join_manager.ts";
import { fetchLobby, type Lobby } from "../session/lobby.ts";

const refreshSeconds = 2;
const copiedMilliseconds = 2000;

/** The listed rooms, and private ones: joining by code, making one, inviting to it and leaving it. */
export class RoomList {
  readonly #joinManager: JoinManager;
  readonly #onMoved: () => void;
  readonly #worlds = element("worlds", HTMLSelectElement);
  #fetchedAt = -Infinity;
  #shownRooms = "";

  constructor(joinManager: JoinManager, onMoved: () => void) {
    this.#joinManager = joinManager;
    this.#onMoved = onMoved;
    const code = element("code-field", HTMLInputElement);
    element("enter").addEventListener("submit", (event) => {
      event.preventDefault();
      const room = roomFromText(code.value);
      if (room === "") setText(element("private-message"), "Type the code that your friend's page shows.");
      else void this.#move({ room }, "private-message");
    });
    element("create").addEventListener(
      "click",
      () => void this.#move({ create: this.#worlds.value }, "private-message"),
    );
    element("leave").addEventListener("click", () => void this.#leave());
    element("invite").addEventListener("click", () => void this.#copyLink());
  }

  reset(): void {
    this.#fetchedAt = -Infinity;
    element("code-field", HTMLInputElement).value = "";
    this.#clearMessages();
  }

  update(isOpen: boolean, now: number): void {
    const { welcome, roomInfo } = this.#joinManager.client;
    element("invite").hidden = element("leave").hidden = roomInfo?.listed !== false;
    setText(element("code"), welcome?.room ?? "");
    if (!isOpen || now - this.#fetchedAt < refreshSeconds) return;
    this.#fetchedAt = now;
    void fetchLobby().then((lobby) => lobby && this.#show(lobby));
  }

  get #currentRoom(): string | undefined {
    const { status, welcome } = this.#joinManager.client;
    return status === "ended" ? undefined : welcome?.room;
  }

  #show({ rooms, worlds, can_create: canCreate }: Lobby): void {
    element("make").hidden = !canCreate;
    this.#worlds.hidden = worlds.length < 2;
    if (worlds.join() !== Array.from(this.#worlds.options, ({ value }) => value).join()) {
      const here = this.#joinManager.client.roomInfo?.world;
      this.#worlds.replaceChildren(...worlds.map((world) => new Option(world, world, false, world === here)));
    }
    // New buttons would lose the focus, and a click that is under way.
    const shown = JSON.stringify([rooms.map(({ name }) => name), this.#currentRoom]);
    if (shown !== this.#shownRooms) element("rooms").replaceChildren(...rooms.map((room) => this.#buttonFor(room)));
    this.#shownRooms = shown;
    for (const [index, count] of element("rooms").querySelectorAll("b").entries())
      setText(count, `${rooms[index]?.players ?? 0} of ${rooms[index]?.max_players ?? 0} players`);
  }

  #buttonFor({ name, world }: Lobby["rooms"][number]): HTMLElement {
    const button = makeElement("button");
    const title = name === world ? name : `${name} (${world})`;
    button.disabled = name === this.#currentRoom;
    button.append(makeElement("span", button.disabled ? `${title} · you are here` : title), makeElement("b"));
    button.addEventListener("click", () => void this.#move({ room: name }, "rooms-message"));
    return button;
  }

  /** For a listed room of the same world, if one has space. */
  async #leave(): Promise<void> {
    const world = this.#joinManager.client.roomInfo?.world;
    const room = (await fetchLobby())?.rooms.find((room) => room.world === world && room.players < room.max_players);
    await this.#move({ room: room?.name }, "private-message");
  }

  async #move(to: Pick<ClientOptions, "room" | "create">, messageId: string): Promise<void> {
    this.#clearMessages();
    const isHere = to.room !== undefined && to.room.toUpperCase() === this.#currentRoom?.toUpperCase();
    const failure = isHere ? "You are in that room already." : await this.#joinManager.move(to);
    setText(element(messageId), failure ?? "");
    if (failure === undefined) this.#onMoved();
    else element(messageId).scrollIntoView({ block: "nearest" });
  }

  #clearMessages(): void {
    for (const id of ["rooms-message", "private-message"]) setText(element(id), "");
  }

  async #copyLink(): Promise<void> {
    element("invite").blur();
    const link = inviteUrl(location.href, this.#joinManager.client.welcome?.room ?? "");
    try {
      await navigator.clipboard.writeText(link);
      setText(element("copy"), "Copied");
      setTimeout(() => setText(element("copy"), "Copy link"), copiedMilliseconds);
    } catch {
      // A page without TLS has no clipboard.
      prompt("Send this link to your friends:", link);
    }
  }
}
