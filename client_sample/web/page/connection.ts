import { start, wire, type Client, type ClientOptions, type Ending } from "../library/index.ts";
import { askForPassword, hideNotice, showNotice } from "./hud/notice.ts";
import { RoomPanel } from "./hud/rooms.ts";
import { addressFor, fetchLobby, playUrl, wishIn } from "./lobby.ts";

const Reason = wire.Goodbye_Reason;
const storageKey = `helipad ${location.pathname}`;
const retryMilliseconds = 3000;
const anyRoom = { room: undefined, create: undefined };

// A browser may refuse storage; a reload then joins anew.
function load(): ClientOptions {
  const wish = wishIn(location.href);
  try {
    const saved = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}") as ClientOptions & { search?: string };
    if (saved.search === location.search && (wish.token ?? saved.token) === saved.token) return saved;
    return { ...wish, password: saved.password, token: wish.token ?? saved.token };
  } catch {
    return wish;
  }
}

function save(saved: ClientOptions): void {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ ...saved, search: location.search }));
  } catch {
    // Likewise.
  }
}

/** Keeps the page joined: across reloads, failed resumes and restarts of the server. Where it cannot, it says why. */
export class Connection {
  client: Client;
  #wish: ClientOptions = load();
  #retry: number | undefined;
  readonly #rooms = new RoomPanel((world) => void this.rejoin({ room: undefined, create: world }));
  readonly #listener: Parameters<Client["listen"]>[0];

  constructor(listener: Parameters<Client["listen"]>[0]) {
    this.#listener = listener;
    this.client = this.#join(this.#wish);
    addEventListener("pagehide", () => this.#save());
    addEventListener("hashchange", () => {
      const { token } = wishIn(location.href);
      if (token) void this.rejoin({ token });
    });
  }

  /** Leaves, and joins again with these changes. */
  async rejoin(changes: ClientOptions = {}): Promise<void> {
    clearTimeout(this.#retry);
    const old = this.client;
    this.#wish = { ...this.#wish, ...changes };
    await old.leave();
    if (this.client === old) this.client = this.#join({ ...this.#wish, resume: undefined });
  }

  /** Call often. */
  showStatus(): void {
    if (this.client.status === "playing") hideNotice();
    if (this.client.status === "resuming") showNotice("Reconnecting…", "Your place is kept for 30 seconds.");
  }

  #join(options: ClientOptions): Client {
    // The token leaves the address, which may be copied for a friend.
    history.replaceState(null, "", addressFor(location.href, options));
    save(options);
    const client = start(playUrl(location.href), options);
    let refusal: string | undefined;
    client.listen((message) => {
      if (message.case === "welcome") void this.#welcomed(message.value);
      if (message.case !== "refusal" || client.welcome) {
        this.#listener(message);
        return;
      }
      // Only a goodbye would end a refused join, and that may not come.
      refusal = message.value.detail;
      void client.leave();
    });
    void client.ended.then((ending) => this.#ended(ending, options.resume !== undefined && !client.welcome, refusal));
    return client;
  }

  async #welcomed({ room }: wire.Welcome): Promise<void> {
    if (this.#wish.create !== undefined) {
      // From now on a reload comes back here, and makes no other room.
      this.#wish = { ...this.#wish, room, create: undefined };
      history.replaceState(null, "", addressFor(location.href, this.#wish));
    }
    this.#save();
    const lobby = await fetchLobby(location.href);
    if (this.client.welcome?.room === room) this.#rooms.show(room, lobby);
  }

  async #denied(detail: string): Promise<void> {
    const lobby = await fetchLobby(location.href);
    // Where both are needed, only the server's words tell which was at fault.
    const aboutPassword = lobby && lobby.password !== lobby.token ? lobby.password : /password/i.test(detail);
    if (aboutPassword) askForPassword(this.#wish.password !== undefined, (password) => void this.rejoin({ password }));
    // A token that is bound to a room cannot make another.
    else showNotice("Access denied", detail, () => void this.rejoin({ create: undefined }), "Try again");
  }

  #ended({ reason, detail }: Ending, wasResuming: boolean, refusal: string | undefined): void {
    const retryWith = (changes: ClientOptions) => () => void this.rejoin(changes);
    this.#save();
    // It asked for no room, and the one that it was given went while it was away.
    const strayed = reason === Reason.NO_SUCH_ROOM && !this.#wish.room && this.client.welcome !== undefined;
    if (reason === Reason.RESUME_FAILED || (wasResuming && refusal) || strayed) {
      void this.rejoin();
    } else if (reason === Reason.SERVER_FULL && this.#wish.create !== undefined) {
      showNotice("Could not make a room", detail, retryWith(anyRoom), "Join another room");
    } else if (reason === Reason.ACCESS_DENIED) {
      void this.#denied(detail);
    } else if (reason === Reason.NO_SUCH_ROOM || reason === Reason.ROOM_CLOSED) {
      const title = reason === Reason.ROOM_CLOSED ? "The room was closed" : "No such room";
      showNotice(title, detail, retryWith(anyRoom), "Join another room");
    } else if (reason === Reason.REMOVED) {
      showNotice("You were removed", detail, retryWith({}));
    } else if (refusal) {
      showNotice(
        "Could not join",
        refusal,
        retryWith(reason === Reason.SERVER_FULL ? { spectate: false } : { name: undefined, spectate: false }),
      );
    } else if (reason === Reason.SHUTTING_DOWN || reason === Reason.REASON_UNSPECIFIED) {
      showNotice("Waiting for the server…", detail);
      this.#retry = window.setTimeout(retryWith({}), retryMilliseconds);
    } else if (reason !== Reason.LEFT) {
      showNotice("Disconnected", detail, retryWith(reason === Reason.REPLACED ? { name: undefined } : {}));
    }
  }

  #save(): void {
    const { ticket, status } = this.client;
    // A reload in the middle of a resume keeps the ticket that it came with.
    if (status !== "joining") save({ ...this.#wish, resume: ticket });
  }
}
