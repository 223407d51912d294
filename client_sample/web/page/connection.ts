import { start, wire, type Client, type ClientOptions, type Ending, type Ticket } from "../library/index.ts";
import { hideNotice, showNotice } from "./hud/notice.ts";

const Reason = wire.Goodbye_Reason;
const storageKey = `helipad ${location.pathname}`;
const retryMilliseconds = 3000;

interface Saved {
  name?: string;
  spectate?: boolean;
  resume?: Ticket;
}

// A browser may refuse storage; a reload then joins anew.
function load(): Saved {
  try {
    const saved = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}") as Saved & { search?: string };
    if (saved.search === location.search) return saved;
  } catch {
    // As if nothing was saved.
  }
  const query = new URLSearchParams(location.search);
  return { name: query.get("name") ?? undefined, spectate: query.has("spectate") };
}

function save(saved: Saved): void {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ ...saved, search: location.search }));
  } catch {
    // Likewise.
  }
}

function playUrl(): URL {
  const url = new URL("v1/play", location.href);
  url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  return url;
}

/** Keeps the page joined: across reloads, failed resumes and restarts of the server. Where it cannot, it says why. */
export class Connection {
  client: Client;
  #wish: Saved = load();
  #retry: number | undefined;
  readonly #listener: Parameters<Client["listen"]>[0];

  constructor(listener: Parameters<Client["listen"]>[0]) {
    this.#listener = listener;
    this.client = this.#join(this.#wish);
    addEventListener("pagehide", () => this.#save());
  }

  /** Leaves, and joins again with these changes. */
  async rejoin(changes: Saved = {}): Promise<void> {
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
    const client = start(playUrl(), options);
    let refusal: string | undefined;
    client.listen((message) => {
      if (message.case === "welcome") this.#save();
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

  #ended({ reason, detail }: Ending, wasResuming: boolean, refusal: string | undefined): void {
    const retryWith = (changes: Saved) => () => void this.rejoin(changes);
    this.#save();
    if (reason === Reason.RESUME_FAILED || (wasResuming && refusal)) {
      void this.rejoin();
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
