// What the server offers, and what the page's address asks for.
import type { ClientOptions, LinkConditions } from "../library/index.ts";

/** The answer to GET /v1/rooms. */
export interface Lobby {
  worlds: string[];
  can_create: boolean;
  password: boolean;
  token: boolean;
  rooms: { name: string; world: string }[];
}

/** Nothing if the server does not say. */
export async function fetchLobby(page: string): Promise<Lobby | undefined> {
  try {
    const response = await fetch(new URL("v1/rooms", page));
    const lobby = (await response.json()) as Lobby;
    return Array.isArray(lobby.rooms) && Array.isArray(lobby.worlds) ? lobby : undefined;
  } catch {
    return undefined;
  }
}

/** Beside the page, so that it works under any path of a proxy. */
export function playUrl(page: string): URL {
  const url = new URL("v1/play", page);
  url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  return url;
}

/** The token is in the fragment, which a browser never sends. */
export function optionsFromUrl(page: string): ClientOptions {
  const { searchParams: query, hash } = new URL(page);
  const room = query.get("room") || undefined;
  return {
    name: query.get("name") ?? undefined,
    spectate: query.has("spectate"),
    room,
    create: room === undefined ? (query.get("create") ?? undefined) : undefined,
    token: new URLSearchParams(hash.slice(1)).get("token") || undefined,
  };
}

/** `?lag=150` adds 150 ms to the round trip. */
export function linkFromUrl(page: string): LinkConditions {
  const maxLag = 2000;
  const lag = Number(new URL(page).searchParams.get("lag"));
  if (!(lag >= 0 && lag <= maxLag)) throw new RangeError(`?lag must be a number of milliseconds from 0 to ${maxLag}`);
  return { delay: lag / 2 / 1000 };
}

/** The page's address with this room, or with none, and without a token. */
export function urlWithRoom(page: string, { room, create }: ClientOptions): string {
  const url = new URL(page);
  for (const [key, value] of Object.entries({ room, create })) {
    if (value === undefined) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  url.hash = "";
  return url.href;
}

/** It has nothing of the player's own, such as a name or a token. */
export const inviteUrl = (page: string, room: string): string => urlWithRoom(page.replace(/[?#].*/, ""), { room });
