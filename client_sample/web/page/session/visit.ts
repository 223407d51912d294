// What the page remembers of the player: for this tab, for a tab that is opened again, and for later days.
import type { ClientOptions } from "../../library/index.ts";
import { optionsFromUrl } from "./address.ts";
import { load, store } from "./storage.ts";

/** How long the server keeps a character whose connection is lost. */
export const resumeSeconds = 30;

export interface Visit {
  /** `name` is the player's identity, by which saves know them. It stays when they choose a `displayName`. */
  options: ClientOptions;
  /** Where the player is, or was until the connection was lost. `since` is from Date.now(). */
  place?: { room: string; since: number; world?: string; listed?: boolean };
}

export interface Arrival {
  visit: Visit;
  /** Resumes the character that this tab has left standing in another room. */
  abandoned?: ClientOptions;
}

type Names = Pick<ClientOptions, "name" | "displayName">;

export function randomName(): string {
  const letters = "ACDEFGHJKMNPQRTUVWXY34679";
  const picks = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => letters[byte % letters.length]);
  return `player-${picks.join("")}`;
}

/** A tab that was closed a moment ago has left its character standing, for the next one to take. */
function takeClosedTab(): Visit | undefined {
  const closed = load("localStorage", "closed tab") as (Visit & { closedAt: number }) | undefined;
  store("localStorage", "closed tab", undefined);
  return closed && Date.now() - closed.closedAt < resumeSeconds * 1000 ? closed : undefined;
}

function leadsTo({ options, place }: Visit, { room, create, spectate, name, token }: ClientOptions): boolean {
  const isSameRoom = room ? room.toUpperCase() === place?.room.toUpperCase() : place?.listed !== false;
  const isSamePlayer = (name ?? options.name) === options.name && (token ?? options.token) === options.token;
  return isSameRoom && isSamePlayer && create === undefined && spectate === options.spectate;
}

/** What the address asks for, as the player whom this browser knows. It resumes a character that is in that room. */
export function loadVisit(): Arrival {
  const asked = optionsFromUrl(location.href);
  const closed = takeClosedTab();
  const last = (load("sessionStorage", "visit") as Visit | undefined) ?? closed;
  const known: ClientOptions = last?.options ?? loadNames();
  const name = asked.name ?? known.name ?? randomName();
  const options = {
    ...asked,
    name,
    displayName: name === known.name ? known.displayName : undefined,
    password: known.password,
    token: asked.token ?? known.token,
  };
  if (last && leadsTo(last, asked))
    return { visit: { options: { ...options, resume: known.resume }, place: last.place } };
  // With a token, the server removes that character itself.
  return { visit: { options }, abandoned: known.resume && !known.token ? known : undefined };
}

export const loadNames = (): Names => load("localStorage", "names") ?? {};

export function saveNames({ name, displayName }: Names): void {
  store("localStorage", "names", { name, displayName });
}

export function saveVisit(visit: Visit): void {
  store("sessionStorage", "visit", visit);
}

/** The password and the token end with the tab. */
export function saveClosedTab({ options, place }: Visit): void {
  const { name, displayName, spectate, resume } = options;
  if (resume)
    store("localStorage", "closed tab", {
      options: { name, displayName, spectate, resume },
      place,
      closedAt: Date.now(),
    });
}
