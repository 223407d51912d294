// What the page's address asks for.
import type { ClientOptions } from "../../library/index.ts";

const maxLagMilliseconds = 2000;

/** Beside the page, so that it works under any path of a proxy. */
export function playUrl(page: string): URL {
  const url = new URL("v1/play", page);
  url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  return url;
}

/** The options that add this many milliseconds to the round trip. */
export function withLag(milliseconds: number): ClientOptions {
  if (!(milliseconds >= 0 && milliseconds <= maxLagMilliseconds))
    throw new RangeError(`?lag must be a number of milliseconds from 0 to ${maxLagMilliseconds}`);
  return { link: { delay: milliseconds / 2 / 1000 } };
}

export const lagOf = ({ link }: ClientOptions): number => Math.round((link?.delay ?? 0) * 2 * 1000);

/** A room's name or code as the server takes it, from a code with spaces in it or from a whole link. */
export function roomFromText(text: string): string {
  return (/[?&]room=([^&#]*)/.exec(text)?.[1] ?? text).replaceAll(/\s/g, "");
}

/** The token is in the fragment, which a browser never sends. */
export function optionsFromUrl(page: string): ClientOptions {
  const { searchParams: query, hash } = new URL(page);
  const room = roomFromText(query.get("room") ?? "") || undefined;
  return {
    name: query.get("name")?.trim() || undefined,
    spectate: query.has("spectate"),
    room,
    create: room === undefined ? (query.get("create") ?? undefined) : undefined,
    token: new URLSearchParams(hash.slice(1)).get("token") || undefined,
    ...withLag(Number(query.get("lag"))),
  };
}

/** The page's address with these options. It may be copied for a friend, so it has no name and no token. */
export function urlFor(page: string, options: ClientOptions): string {
  const url = new URL(page);
  const { room, create } = options;
  const [spectate, lag] = [options.spectate ? "" : undefined, lagOf(options) ? String(lagOf(options)) : undefined];
  for (const [key, value] of Object.entries({ room, create, spectate, lag, name: undefined })) {
    if (value === undefined) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  url.hash = "";
  return url.href;
}

export const inviteUrl = (page: string, room: string): string => urlFor(page.replace(/[?#].*/, ""), { room });
