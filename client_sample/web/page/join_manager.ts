import { start, wire, type Client, type ClientOptions, type Ending } from "../library/index.ts";
import { askForPassword, hideDialog, showDialog } from "./hud/dialog.ts";
import { RoomPanel } from "./hud/room_panel.ts";
import { urlWithRoom, fetchLobby, linkFromUrl, playUrl, optionsFromUrl } from "./lobby.ts";

const Reason = wire.Goodbye_Reason;
const storageKey = `helipad ${location.pathname}`;
const retryMilliseconds = 3000;
const anyRoom = { room: undefined, create: undefined };

// A browser may refuse storage; a reload then joins anew.
function loadOptions(): ClientOptions {
  const options = optionsFromUrl(location.href);
  try {
    const saved = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}") as ClientOptions & { search?: string };
    if (saved.search === location.search && (options.token ?? saved.token) === saved.token) return saved;
    return { ...options, password: saved.password, token: options.token ?? saved.token };
  } catch {
    return options;
  }
}

function saveOptions(saved: ClientOptions): void {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ ...saved, search: location.search }));
  } catch {
    // Likewise.
  }
}

/** Keeps the page joined: across reloads, failed resumes and restarts of the server. Where it cannot, it says why. */
export class JoinManager {
  client: Client;
  #options: ClientOptions = loadOptions();
  #retry: number | undefined;
  readonly #rooms = new RoomPanel((world) => void this.rejoin({ room: undefined, create: world }));
  readonly #listener: Parameters<Client["listen"]>[0];

  constructor(listener: Parameters<Client["listen"]>[0]) {
    this.#listener = listener;
    this.client = this.#join(this.#options);
    addEventListener("pagehide", () => this.#saveOptions());
    addEventListener("hashchange", () => {
      const { token } = optionsFromUrl(location.href);
      if (token) void this.rejoin({ token });
    });
  }

  /** Leaves, and joins again with these changes. */
  async rejoin(changes: ClientOptions = {}): Promise<void> {
    clearTimeout(this.#retry);
    const old = this.client;
    this.#options = { ...this.#options, ...changes };
    await old.leave();
    if (this.client === old) this.client = this.#join({ ...this.#options, resume: undefined });
  }

  /** Call often. */
  showStatus(): void {
    if (this.client.status === "playing") hideDialog();
    if (this.client.status === "resuming") showDialog("Reconnecting…", "Your place is kept for 30 seconds.");
  }

  #join(options: ClientOptions): Client {
    // The token leaves the address, which may be copied for a friend.
    history.replaceState(null, "", urlWithRoom(location.href, options));
    saveOptions(options);
    const client = start(playUrl(location.href), { ...options, link: linkFromUrl(location.href) });
    let refusal: string | undefined;
    client.listen((message) => {
      if (message.case === "welcome") void this.#onWelcome(message.value);
      if (message.case !== "refusal" || client.welcome) {
        this.#listener(message);
        return;
      }
      // Only a goodbye would end a refused join, and that may not come.
      refusal = message.value.detail;
      void client.leave();
    });
    void client.ended.then((ending) => this.#onEnded(ending, options.resume !== undefined && !client.welcome, refusal));
    return client;
  }

  async #onWelcome({ room, moved }: wire.Welcome): Promise<void> {
    if (moved || this.#options.create !== undefined) {
      // From now on a reload comes back here, and makes no other room.
      this.#options = { ...this.#options, room, create: undefined };
      history.replaceState(null, "", urlWithRoom(location.href, this.#options));
    }
    this.#saveOptions();
    const lobby = await fetchLobby(location.href);
    if (this.client.welcome?.room === room) this.#rooms.show(room, lobby);
  }

  async #onDenied(detail: string): Promise<void> {
    const lobby = await fetchLobby(location.href);
    // Where both are needed, only the server's message says which was wrong.
    const aboutPassword = lobby && lobby.password !== lobby.token ? lobby.password : /password/i.test(detail);
    if (aboutPassword)
      askForPassword(this.#options.password !== undefined, (password) => void this.rejoin({ password }));
    // A token that is bound to a room cannot make another.
    else showDialog("Access denied", detail, () => void this.rejoin({ create: undefined }), "Try again");
  }

  #onEnded({ reason, detail }: Ending, wasResuming: boolean, refusal: string | undefined): void {
    const retryWith = (changes: ClientOptions) => () => void this.rejoin(changes);
    this.#saveOptions();
    // It asked for no room, and the one that it was given went while it was away.
    const roomGone = reason === Reason.NO_SUCH_ROOM && !this.#options.room && this.client.welcome !== undefined;
    if (reason === Reason.RESUME_FAILED || (wasResuming && refusal) || roomGone) {
      void this.rejoin();
    } else if (reason === Reason.SERVER_FULL && this.#options.create !== undefined) {
      showDialog("Could not make a room", detail, retryWith(anyRoom), "Join another room");
    } else if (reason === Reason.ACCESS_DENIED) {
      void this.#onDenied(detail);
    } else if (reason === Reason.NO_SUCH_ROOM || reason === Reason.ROOM_CLOSED) {
      const title = reason === Reason.ROOM_CLOSED ? "The room was closed" : "No such room";
      showDialog(title, detail, retryWith(anyRoom), "Join another room");
    } else if (reason === Reason.REMOVED) {
      showDialog("You were removed", detail, retryWith({}));
    } else if (reason === Reason.REFUSED) {
      showDialog("Could not join", detail, retryWith({}), "Try again");
    } else if (refusal) {
      showDialog(
        "Could not join",
        refusal,
        retryWith(reason === Reason.SERVER_FULL ? { spectate: false } : { name: undefined, spectate: false }),
      );
    } else if (reason === Reason.SHUTTING_DOWN || reason === Reason.REASON_UNSPECIFIED) {
      showDialog("Waiting for the server…", detail);
      this.#retry = window.setTimeout(retryWith({}), retryMilliseconds);
    } else if (reason !== Reason.LEFT) {
      showDialog("Disconnected", detail, retryWith(reason === Reason.REPLACED ? { name: undefined } : {}));
    }
  }

  #saveOptions(): void {
    const { ticket, status } = this.client;
    // A reload in the middle of a resume keeps the ticket that it came with.
    if (status !== "joining") saveOptions({ ...this.#options, resume: ticket });
  }
}
