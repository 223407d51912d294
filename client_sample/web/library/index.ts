export { Client, type ClientOptions, type Ending, type Stats, type Status, type Ticket } from "./client.ts";
export { connect, start } from "./connect.ts";
export type { Entity, Placement, Stance } from "./entity.ts";
export * as math from "./math.ts";
export type { PublicState } from "./replication/replicated_world.ts";
export type { Pose, Quat, Vec3 } from "./math.ts";
export type { Dial, Socket, SocketEvents } from "./socket.ts";
export type { Terrain } from "./geometry/terrain.ts";
export * as wire from "./wire.ts";
