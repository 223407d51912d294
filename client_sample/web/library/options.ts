import type { JsonValue } from "@bufbuild/protobuf";

/** What a new Client needs to resume this one's session. The token is a secret. */
export interface Ticket {
  token: string;
  notices: number;
}

/** Makes the network worse on purpose, for testing a game. Each setting applies in both directions. */
export interface LinkConditions {
  /** From 0 to 10 seconds. The round trip grows by twice this. */
  delay?: number;
  /** From 0 to 10 seconds. Each packet's delay differs by up to this, either way. */
  jitter?: number;
  /** The fraction of packets to drop, from 0 to 1. */
  loss?: number;
}

export interface ClientOptions {
  /** Without it, the server picks a name. */
  name?: string;
  /** As for `rename`, but before anyone sees the character. */
  displayName?: string;
  /** Asks the server to keep `client.roomInfo` up to date. */
  roomInfo?: boolean;
  /** Custom data for the game, shown to every client. */
  data?: JsonValue;
  /** Watches without a character. */
  spectate?: boolean;
  /** A room's name, or an unlisted one's code. Without it, the client joins any room with space. */
  room?: string;
  /** Makes an unlisted room of this world, or with "" of the first on offer. Its code is `welcome.room`. */
  create?: string;
  password?: string;
  /** A JWT, for a server that has a key. */
  token?: string;
  resume?: Ticket;
  /** From an earlier client's `exportScenery()`. The server does not send what this already holds. */
  scenery?: Uint8Array;
  link?: LinkConditions;
}
