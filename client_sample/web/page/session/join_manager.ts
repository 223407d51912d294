import { start, wire, type Client, type ClientOptions, type Ending, type Message } from "../../library/index.ts";
import { askForPassword, hideDialog, showDialog, showNews, type Choice } from "../hud/dialog.ts";
import { optionsFromUrl, playUrl, urlFor } from "./address.ts";
import { explainEnding, explainLostRoom, explainReturn, inPlayersWords } from "./explanations.ts";
import { fetchLobby, fetchStatus } from "./lobby.ts";
import {
  loadNames,
  loadVisit,
  randomName,
  resumeSeconds,
  saveClosedTab,
  saveNames,
  saveVisit,
  type Visit,
} from "./visit.ts";

const Reason = wire.Goodbye_Reason;
const retryMilliseconds = 3000;
const anyRoom = { room: undefined, create: undefined };

/** A client, and the outcome of its join: nothing once it is welcomed. */
interface Attempt {
  client: Client;
  outcome: Promise<Ending | undefined>;
}

function attempt(options: ClientOptions): Attempt {
  const displayName = options.token ? undefined : options.displayName; // a token gives the name
  const client = start(playUrl(location.href), { ...options, displayName, roomInfo: true });
  return { client, outcome: Promise.race([client.welcomed.then(() => undefined), client.ended]) };
}

/** Keeps the page joined: across reloads, failed resumes and restarts of the server. Where it cannot, it says why. */
export class JoinManager {
  client: Client;
  #visit: Visit;
  readonly #nameInAddress = optionsFromUrl(location.href).name;
  #retry: number | undefined;
  #moving: Promise<unknown> | undefined;
  readonly #listener: (message: Message) => void;

  constructor(listener: (message: Message) => void) {
    this.#listener = listener;
    const { visit, abandoned } = loadVisit();
    this.#visit = visit;
    // Or it would keep the player's name from them, should they soon go back.
    if (abandoned) {
      const { client, outcome } = attempt(abandoned);
      void outcome.then(() => client.leave());
    }
    this.client = this.#join();
    addEventListener("pagehide", () => saveClosedTab(this.#save()));
    addEventListener("hashchange", () => {
      const { token } = optionsFromUrl(location.href);
      if (token) this.#startAfresh({ token });
    });
  }

  get options(): ClientOptions {
    return this.#visit.options;
  }

  /** Goes to another room. The player leaves this one only once that has let them in, and otherwise gets the reason. */
  move(to: Pick<ClientOptions, "room" | "create">): Promise<string | undefined> {
    return this.#switchTo({ ...this.options, ...anyRoom, ...to, resume: undefined });
  }

  /** Like `move`, within this room. The character is kept, unless the player starts or stops spectating. */
  change(changes: Pick<ClientOptions, "spectate" | "link">): Promise<string | undefined> {
    const resume = changes.spectate === undefined ? this.client.ticket : undefined;
    return this.#switchTo({ ...this.options, ...changes, resume }, this.client.welcome?.room);
  }

  /** Call when the server has accepted it. */
  keepDisplayName(displayName: string): void {
    this.#visit.options.displayName = displayName;
    this.#save();
    saveNames({ ...loadNames(), displayName });
  }

  /** Call often. */
  showStatus(): void {
    const { status, roomInfo } = this.client;
    if (status === "playing") hideDialog();
    if (status === "resuming")
      showDialog({
        title: "Reconnecting…",
        detail: `The server keeps your place for ${resumeSeconds} seconds after the connection is lost, unless it restarts.`,
      });
    if (roomInfo && this.#visit.place)
      Object.assign(this.#visit.place, { world: roomInfo.world, listed: roomInfo.listed });
  }

  async #switchTo(options: ClientOptions, room = options.room): Promise<string | undefined> {
    if (this.#moving) return "One moment: you are still on your way to another room.";
    showNews("");
    const moving = this.#tryRoom(options, room);
    this.#moving = moving;
    try {
      return await moving;
    } finally {
      this.#moving = undefined;
    }
  }

  async #tryRoom(options: ClientOptions, room: string | undefined): Promise<string | undefined> {
    const { client, outcome } = attempt({ ...options, room });
    const ending = await outcome;
    if (ending?.reason === Reason.NAME_TAKEN && !options.token) return this.#tryRoom(withAnotherName(options), room);
    if (ending?.reason === Reason.REASON_UNSPECIFIED) return "The server does not answer.";
    if (ending?.reason === Reason.SHUTTING_DOWN) return "The server is about to stop, and lets nobody in.";
    if (ending) return explainEnding(ending, options).detail;
    clearTimeout(this.#retry);
    void this.client.leave();
    this.#visit = { options };
    this.client = this.#adopt(client);
    return undefined;
  }

  /** Leaves, and joins again with these changes. */
  async #rejoin(changes: ClientOptions = {}): Promise<void> {
    clearTimeout(this.#retry);
    const old = this.client;
    await old.leave();
    await this.#moving;
    if (this.client !== old) return;
    this.#visit.options = { ...this.options, resume: undefined, ...changes };
    this.client = this.#join();
  }

  #join(): Client {
    const { options, place } = this.#visit;
    return this.#adopt(attempt({ ...options, room: options.room ?? place?.room }).client);
  }

  #adopt(client: Client): Client {
    this.#saveAddress();
    saveVisit(this.#visit);
    let lostPlace = this.options.resume ? undefined : this.#visit.place;
    client.listen((message) => {
      if (client !== this.client) return;
      if (message.case === "welcome") {
        const isSpectator = message.value.entity === 0;
        if (lostPlace) void fetchStatus(lostPlace.since).then((server) => showNews(explainReturn(server, isSpectator)));
        lostPlace = undefined;
        this.#onWelcome(message.value);
      }
      if (message.case === "refusal" && !client.welcome) this.#onJoinRefused(message.value);
      this.#listener(message);
    });
    void client.ended.then(async (ending) => {
      // A move may end the old client before the new one is welcomed.
      await this.#moving;
      if (client === this.client) await this.#onEnded(ending);
    });
    return client;
  }

  #onWelcome({ room, moved }: wire.Welcome): void {
    // From now on a reload comes back here, and makes no other room.
    if (moved || this.options.create !== undefined || this.options.room)
      this.#visit.options = { ...this.options, room, create: undefined };
    this.#visit.place = { room, since: Date.now() };
    // A name that only stands in for one that is taken is not kept beyond this tab.
    const { name, token } = this.options;
    const kept = loadNames().name;
    if (!token && name !== kept && (!kept || name === this.#nameInAddress)) saveNames(this.options);
    this.#saveAddress();
    this.#save();
  }

  /** No goodbye follows a malformed join: the server waits for a better one. */
  #onJoinRefused(refusal: wire.Refusal): void {
    const { INVALID_ARGUMENT, REQUEST_SIZE_LIMIT_EXCEEDED } = wire.Refusal_Reason;
    if (refusal.reason !== INVALID_ARGUMENT && refusal.reason !== REQUEST_SIZE_LIMIT_EXCEEDED) return;
    const detail = inPlayersWords(refusal.detail);
    if (refusal.detail.startsWith("a name ")) {
      showNews(`${detail} You can choose another in the menu.`);
      void this.#rejoin({ name: randomName(), ...loadNames() });
    } else {
      void this.client.leave();
      showDialog(
        { title: "Could not join", detail },
        this.#choice("Join another room", { ...anyRoom, password: undefined }),
      );
    }
  }

  async #onEnded(ending: Ending): Promise<void> {
    const { reason } = ending;
    const { options, place } = this.#save();
    const explanation = explainEnding(ending, this.options);
    if (reason === Reason.LEFT) return;
    if (reason === Reason.RESUME_FAILED) return this.#rejoin();
    if (reason === Reason.NAME_TAKEN && !options.token)
      return this.#rejoin(withAnotherName({ ...options, resume: undefined }));
    if (reason === Reason.SHUTTING_DOWN || reason === Reason.REASON_UNSPECIFIED) {
      showDialog(explanation);
      this.#retry = window.setTimeout(() => void this.#rejoin(), retryMilliseconds);
    } else if (reason === Reason.ACCESS_DENIED) {
      await this.#onDenied(ending);
    } else if (place && !options.room && (reason === Reason.NO_SUCH_ROOM || reason === Reason.SERVER_FULL)) {
      showNews(`Room ${place.room} has closed or filled up while you were away, so the page has looked for another.`);
      this.#startAfresh({});
    } else if (place && reason === Reason.NO_SUCH_ROOM) {
      await this.#onRoomLost(place);
    } else {
      this.#visit.place = undefined; // or a reload would take this for a lost connection
      showDialog(explanation, ...this.#waysOn(reason));
    }
  }

  #waysOn(reason: wire.Goodbye_Reason): Choice[] {
    const { room, create, spectate } = this.options;
    const elsewhere = this.#choice("Join another room", anyRoom);
    if (reason === Reason.NO_SUCH_ROOM || reason === Reason.ROOM_CLOSED || create !== undefined) return [elsewhere];
    if (reason === Reason.REPLACED) return [this.#choice("Play here too", {})];
    if (reason === Reason.SERVER_FULL && spectate) return [this.#choice("Play instead", { spectate: false })];
    return [this.#choice("Try again", {}), ...(room ? [elsewhere] : [])];
  }

  #choice(caption: string, changes: ClientOptions): Choice {
    return { caption, choose: () => this.#startAfresh(changes) };
  }

  /** A join that the player expects, and that needs no explanation. */
  #startAfresh(changes: ClientOptions): void {
    this.#visit.place = undefined;
    showDialog({ title: "Joining…", detail: "" });
    void this.#rejoin(changes);
  }

  async #onRoomLost({ room, since, listed, world }: NonNullable<Visit["place"]>): Promise<void> {
    const again = listed === false ? [this.#choice("Make a new private room", { ...anyRoom, create: world })] : [];
    showDialog(explainLostRoom(room, await fetchStatus(since)), ...again, this.#choice("Join another room", anyRoom));
  }

  async #onDenied(ending: Ending): Promise<void> {
    const lobby = await fetchLobby();
    // Where both are needed, only the server's message says which was wrong.
    const aboutPassword = lobby && lobby.password !== lobby.token ? lobby.password : /password/i.test(ending.detail);
    const { password: tried, resume } = this.options;
    if (aboutPassword) askForPassword(tried !== undefined, (password) => void this.#rejoin({ password, resume }));
    // A token that is bound to a room cannot make another.
    else showDialog(explainEnding(ending, this.options), this.#choice("Try again", { create: undefined }));
  }

  #saveAddress(): void {
    history.replaceState(null, "", urlFor(location.href, this.options));
  }

  #save(): Visit {
    // A reload in the middle of a resume keeps the ticket that it came with.
    if (this.client.welcome) this.#visit.options.resume = this.client.ticket;
    saveVisit(this.#visit);
    return this.#visit;
  }
}

/** The browser goes on remembering the old name, which another of its tabs may be using. */
function withAnotherName(options: ClientOptions): ClientOptions {
  if (!options.displayName && !options.name?.startsWith("player-"))
    showNews(`Someone here is called ${options.name ?? ""} already. You can choose another name in the menu.`);
  return { ...options, name: randomName() };
}
