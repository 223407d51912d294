// What the server tells anyone, without a join.

/** The answer to GET /v1/rooms. */
export interface Lobby {
  worlds: string[];
  can_create: boolean;
  password: boolean;
  token: boolean;
  rooms: { name: string; world: string; players: number; max_players: number }[];
}

/** What has become of the server since some time. */
export interface ServerStatus {
  hasRestarted: boolean;
  saves: boolean;
}

async function fetchJson<Answer>(path: string): Promise<Partial<Answer>> {
  try {
    const response = await fetch(new URL(path, location.href), { cache: "no-store" });
    return { ...((await response.json()) as Partial<Answer>) };
  } catch {
    return {};
  }
}

/** Nothing if the server does not say. */
export async function fetchLobby(): Promise<Lobby | undefined> {
  const lobby = await fetchJson<Lobby>("v1/rooms");
  return Array.isArray(lobby.rooms) && Array.isArray(lobby.worlds) ? (lobby as Lobby) : undefined;
}

/** `since` is from Date.now(). Nothing if the server does not say. */
export async function fetchStatus(since: number): Promise<ServerStatus | undefined> {
  const { uptime, saves = false } = await fetchJson<{ uptime: number; saves: boolean }>("v1/status");
  return uptime === undefined ? undefined : { hasRestarted: uptime * 1000 < Date.now() - since, saves };
}
