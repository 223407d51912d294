// What the server tells anyone, without a join.

/** The answer to GET /v1/rooms. */
export interface Lobby {
  worlds: string[];
  can_create: boolean;
  password: boolean;
  token: boolean;
  rooms: { name: string; world: string; players: number; max_players: number }[];
}

/** The answer to GET /v1/status. */
export interface ServerStatus {
  uptime: number;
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

/** The server's status if it has started since `time`, which is from Date.now(). */
export async function fetchRestart(time: number): Promise<ServerStatus | undefined> {
  const { uptime, saves = false } = await fetchJson<ServerStatus>("v1/status");
  return uptime !== undefined && uptime * 1000 < Date.now() - time ? { uptime, saves } : undefined;
}
