// The globals of a Helipad script, and the arguments of a controller. docs/reference/scripts.md and
// docs/reference/controllers.md are the manuals.
// For completion in your editor, start a script with
//   /// <reference path="helipad.d.ts" />
// and leave the DOM out of "lib".
// The axes are Unity's: left-handed, +Y up, +Z forward. The world file has z the other way.
// Lengths are in metres, times in seconds and angles in degrees. An "item" is any entity except a player's character.

// ---- Maths. A method that returns `this` changes its object. ----

declare class Vector2 {
  constructor(x?: number, y?: number);
  x: number;
  y: number;
  set(x: number, y: number): this;
  add(v: Vector2): this;
  addScalar(s: number): this;
  sub(v: Vector2): this;
  subScalar(s: number): this;
  multiply(v: Vector2): this;
  multiplyScalar(s: number): this;
  divide(v: Vector2): this;
  divideScalar(s: number): this;
  negate(): this;
  /** Scales the vector to length 1. A zero vector stays zero. */
  normalize(): this;
  /** Moves the fraction `t` of the way to `v`. `t` is clamped to the range 0 to 1. */
  lerp(v: Vector2, t: number): this;
  clone(): Vector2;
  /** True if the two are less than 0.00001 apart. */
  equals(v: Vector2): boolean;
  dot(v: Vector2): number;
  cross(v: Vector2): number;
  length(): number;
  lengthSq(): number;
}

declare class Vector3 {
  constructor(x?: number, y?: number, z?: number);
  x: number;
  y: number;
  z: number;
  set(x: number, y: number, z: number): this;
  add(v: Vector3): this;
  addScalar(s: number): this;
  sub(v: Vector3): this;
  subScalar(s: number): this;
  multiply(v: Vector3): this;
  multiplyScalar(s: number): this;
  divide(v: Vector3): this;
  divideScalar(s: number): this;
  negate(): this;
  /** Scales the vector to length 1. A zero vector stays zero. */
  normalize(): this;
  /** Moves the fraction `t` of the way to `v`. `t` is clamped to the range 0 to 1. */
  lerp(v: Vector3, t: number): this;
  cross(v: Vector3): this;
  applyQuaternion(q: Quaternion): this;
  clone(): Vector3;
  /** True if the two are less than 0.00001 apart. */
  equals(v: Vector3): boolean;
  dot(v: Vector3): number;
  length(): number;
  lengthSq(): number;
}

declare class Quaternion {
  /** Without arguments, it makes the identity, which means no rotation. */
  constructor(x?: number, y?: number, z?: number, w?: number);
  x: number;
  y: number;
  z: number;
  w: number;
  set(x: number, y: number, z: number, w: number): this;
  setFromAxisAngle(axis: Vector3, degrees: number): this;
  /** Rotates about Z, then X, then Y. */
  setFromEulerAngles(degrees: Vector3): this;
  setFromEulerAngles(x: number, y: number, z: number): this;
  /** Sets this quaternion to this × q, which applies `q` first. */
  multiply(q: Quaternion): this;
  identity(): this;
  invert(): this;
  normalize(): this;
  /** Turns the fraction `t` of the shorter way to `q`. `t` is clamped to the range 0 to 1. */
  slerp(q: Quaternion, t: number): this;
  clone(): Quaternion;
  equals(q: Quaternion): boolean;
  dot(q: Quaternion): number;
  length(): number;
  lengthSq(): number;
  /** Each angle is from 0 up to 360. */
  createEulerAngles(): Vector3;
  toAxisAngle(): { axis: Vector3; angle: number };
  static euler(degrees: Vector3): Quaternion;
  static euler(x: number, y: number, z: number): Quaternion;
  static axisAngle(axis: Vector3, degrees: number): Quaternion;
  static fromToRotation(from: Vector3, to: Vector3): Quaternion;
  static lookRotation(forward: Vector3, up?: Vector3): Quaternion;
}

// ---- Values ----

type Handle = ItemHandle | PlayerHandle;
type Sendable =
  | null | number | string | boolean | Vector2 | Vector3 | Quaternion | Handle
  | Sendable[] | { [key: string]: Sendable | undefined };

/** Holds Sendables, and survives a reload. Reading a key gives a copy, so assign the copy back to store a change. */
type State = Record<string, any>;

declare class ClusterScriptError extends Error {
  rateLimitExceeded: boolean;
  requestSizeLimitExceeded: boolean;
  executionNotAllowed: boolean;
  /** Always false. */
  distanceLimitExceeded: boolean;
}

/** Holds the name of a [[template]], as does WorldItemTemplateId. */
declare class ItemTemplateId {
  constructor(name: string);
  readonly id: string;
}
declare class WorldItemTemplateId {
  constructor(name: string);
  readonly id: string;
}

// ---- Handles. A handle stays safe to use after its item is destroyed or its player leaves. ----

declare class ItemHandle {
  private constructor();
  /** The entity's id as a decimal string. Clients know the entity by the same id. */
  readonly id: string;
  readonly type: "item";
  exists(): boolean;
  /** Sends a message to the item's script. Its onReceive callback runs in the next tick. */
  send(type: string, arg?: Sendable): void;
  addImpulsiveForce(impulse: Vector3): void;
  addImpulsiveForceAt(impulse: Vector3, position: Vector3): void;
  addImpulsiveTorque(impulse: Vector3): void;
  /** The live state of the item's controller, or null if it has none. */
  readonly controller: ControllerState | null;
  /** Sent to the clients that see the entity. It holds 4 KiB as JSON, and assigning null removes a key. */
  readonly shared: State;
  /** Sends this key of `shared` only to these players, or with null to everyone again. */
  shareOnlyWith(key: string, players: (PlayerHandle | null)[] | null): void;
}

type Stance = "grounded" | "airborne" | "climbing" | "seated";

declare class PlayerHandle {
  private constructor();
  readonly id: string;
  readonly type: "player";
  exists(): boolean;
  /** Sends a `script_message` event to the player's client. */
  send(type: string, arg?: Sendable): void;
  /** Returns the position of the player's feet, or null if the player has left. */
  getPosition(): Vector3 | null;
  setPosition(position: Vector3): void;
  getRotation(): Quaternion | null;
  /** Turns a character that is on foot. Only the rotation about Y is used. */
  setRotation(rotation: Quaternion): void;
  respawn(): void;
  addVelocity(velocity: Vector3): void;
  setMoveSpeedRate(rate: number): void;
  setJumpSpeedRate(rate: number): void;
  /** Sets the player's own gravity along Y, in m/s². Normal gravity is -9.81. */
  setGravity(gravity: number): void;
  resetPlayerEffects(): void;
  /** The live state of the character's controller, or null if it has none. */
  readonly controller: ControllerState | null;
  readonly stance: Stance | null;
  /** The character's height, which a controller may change. */
  readonly height: number | null;
  /** Sent to the clients that see the entity. It holds 4 KiB as JSON, and assigning null removes a key. */
  readonly shared: State;
  /** Sends this key of `shared` only to these players, or with null to everyone again. */
  shareOnlyWith(key: string, players: (PlayerHandle | null)[] | null): void;
  /** All the claims of the token that the player joined with, or null. */
  readonly claims: any;
  /** Removes the player from the room, and tells the client why. */
  kick(reason?: string): void;

  readonly isBot: boolean;
  /** Only for a bot, as are the next five. +x is right and +y is forward, relative to where it looks. */
  steer(direction: Vector2, additionalAxis?: number): void;
  look(rotation: Quaternion): void;
  hold(button: string, down?: boolean): void;
  jump(): void;
  /** Without a vehicle, it takes the nearest in reach. Returns whether the bot got a seat. */
  ride(vehicle?: ItemHandle): boolean;
  dismount(): boolean;

  /** The name that the player joined with. Use it as the key for lasting data, because `id` changes on each join. */
  readonly userId: string | null;
  /** The name that others see. It is `userId` until the player changes it. */
  readonly userDisplayName: string | null;
  readonly idfc: string | null;

  /** Returns where the bone would be on a person who stands still. */
  getHumanoidBonePosition(bone: number): Vector3 | null;
  /** Returns the camera's rotation for the head, and the body's rotation for any other bone. */
  getHumanoidBoneRotation(bone: number): Quaternion | null;
  setHumanoidPose: NoEffect;
  setPostProcessEffects: NoEffect;
  requestTextInput: NoEffect;
  getEventRole(): null;
  requestPurchase: Unavailable;
  requestGrantProduct: Unavailable;
  getAvatarProductId: Unavailable;
  getAccessoryProductIds: Unavailable;
}

// ---- $ ----

interface Hit {
  point: Vector3;
  normal: Vector3;
}
interface Other {
  /** Null for tiles, and for a solid without a script. */
  handle: Handle | null;
  object: { itemHandle: ItemHandle | null; playerHandle: PlayerHandle | null };
}
interface RaycastResult extends Other {
  hit: Hit;
}
interface Overlap extends Other {
  selfNode: ClusterScript;
}
interface Collision extends Other {
  collidePoints: { hit: Hit; selfNode: ClusterScript }[];
  impulse: Vector3;
  relativeVelocity: Vector3;
}

interface RayOptions {
  /** The ray hits only what is on one of these collision layers, from 1 to 32. */
  layers?: number[];
}

interface ClusterScript {
  readonly id: string;
  readonly itemHandle: ItemHandle;
  /** The template that createItem made this item from, or null. */
  readonly itemTemplateId: ItemTemplateId | null;
  readonly state: State;
  /** Shared by the entities with the same `group`. */
  readonly groupState: State;
  /** The same as `$.itemHandle.shared`. */
  readonly shared: State;
  shareOnlyWith: ItemHandle["shareOnlyWith"];
  log(...values: unknown[]): void;
  computeSendableSize(value: Sendable): number;

  getPosition(): Vector3;
  /** Moves the item at the end of this tick. It does nothing on a solid or a part. */
  setPosition(position: Vector3): void;
  getRotation(): Quaternion;
  setRotation(rotation: Quaternion): void;
  velocity: Vector3;
  /** In radians per second. */
  angularVelocity: Vector3;
  useGravity: boolean;
  /** Applies a force in newtons for this tick. It throws outside onPhysicsUpdate. */
  addForce(force: Vector3): void;
  /** Applies a force at a point in the world for this tick. It throws outside onPhysicsUpdate. */
  addForceAt(force: Vector3, position: Vector3): void;
  /** Applies a torque in N·m for this tick. It throws outside onPhysicsUpdate. */
  addTorque(torque: Vector3): void;
  addImpulsiveForce(impulse: Vector3): void;
  addImpulsiveForceAt(impulse: Vector3, position: Vector3): void;
  addImpulsiveTorque(impulse: Vector3): void;

  onStart(callback: () => void): void;
  onUpdate(callback: (deltaTime: number) => void): void;
  onPhysicsUpdate(callback: (deltaTime: number) => void): void;
  /** Receives messages from scripts. It receives messages from clients only with `{ player: true }`. */
  onReceive(
    callback: (type: string, arg: any, sender: Handle) => void,
    from?: { item?: boolean; player?: boolean },
  ): void;
  onCollide(callback: (collision: Collision) => void): void;
  onInteract(callback: (player: PlayerHandle) => void): void;
  onGrab(callback: (isGrab: boolean, isLeftHand: boolean, player: PlayerHandle) => void): void;
  onUse(callback: (isDown: boolean, player: PlayerHandle) => void): void;
  /** Runs when a player takes or leaves the first seat. That player is the pilot. */
  onRide(callback: (isGetOn: boolean, player: PlayerHandle) => void): void;
  /** Runs when the pilot's movement input changes. +x is right and +y is forward. */
  onSteer(callback: (input: Vector2, player: PlayerHandle) => void): void;
  /** Runs when the pilot's `additional_axis` changes. `input` is from -1 to 1. */
  onSteerAdditionalAxis(callback: (input: number, player: PlayerHandle) => void): void;
  getGrabbingPlayer(): PlayerHandle | null;
  getRidingPlayer(): PlayerHandle | null;
  /** Returns the player who last rode, grabbed or interacted with the item, or else the player who joined first. */
  getOwner(): PlayerHandle | null;

  createItem(
    template: string | ItemTemplateId | WorldItemTemplateId,
    position: Vector3,
    rotation?: Quaternion,
    option?: { asMember?: boolean },
  ): ItemHandle;
  destroy(): void;
  /** Returns a handle to the entity with this name in the world file. */
  worldItemReference(name: string): ItemHandle;
  /** Only sends a `player_script` event to the player's client. */
  setPlayerScript(player: PlayerHandle): void;
  /** Shows the item and its parts only to these players. The item still collides with everything. */
  setVisiblePlayers(players: (PlayerHandle | null)[]): void;
  /** Shows the item to everyone again. */
  clearVisiblePlayers(): void;

  getItemsNear(position: Vector3, radius: number): ItemHandle[];
  getPlayersNear(position: Vector3, radius: number): PlayerHandle[];
  getOverlaps(): Overlap[];
  raycast(origin: Vector3, direction: Vector3, maxDistance?: number, options?: RayOptions): RaycastResult | null;
  /** Returns everything that the ray hits, nearest first. */
  raycastAll(origin: Vector3, direction: Vector3, maxDistance?: number, options?: RayOptions): RaycastResult[];
  /** The item's part of this name. */
  subNode(name: string): SubNode;

  /** Posts the request to the server's --backend. `meta` comes back with the reply. */
  callExternal(request: string, meta?: Sendable): void;
  /** Either `response` or `error` is null. */
  onExternalCallEnd(callback: (response: string | null, meta: any, error: string | null) => void): void;

  // The remaining members exist for scripts from cluster. They do not affect the world or its clients.
  audio(name: string): { volume: number } & Record<"play" | "stop" | "attach" | "attachToRoot", NoEffect>;
  audioLink(): any;
  material(name: string): Record<`set${string}`, NoEffect>;
  humanoidAnimation(name: string): { getLength(): number; getIsLoop(): boolean; getSample(time: number): HumanoidPose };
  getUnityComponent(type: string): UnityComponent;
  getStateCompat(target: string, key: string, type: string): any;
  setStateCompat: NoEffect;
  sendSignalCompat: NoEffect;
  requestOwner: NoEffect;
  isEvent(): false;
  onTextInput: NoEffect;
  onGiftSent: NoEffect;
  onCommentReceived: NoEffect;
  onRequestPurchaseStatus: NoEffect;
  onPurchaseUpdated: NoEffect;
  onGetOwnProducts: NoEffect;
  onRequestGrantProductResult: NoEffect;
  getLatestComments: Unavailable;
  subscribePurchase: Unavailable;
  unsubscribePurchase: Unavailable;
  getOwnProducts: Unavailable;
}
declare const $: ClusterScript;

// ---- helipad ----

interface Inspection {
  name: string;
  kind: "solid" | "platform" | "crate" | "helicopter" | "mob" | "trigger" | "character";
  /** The entity's `data`, or what the player joined with. */
  data: any;
  position: Vector3;
  rotation: Quaternion;
  velocity: Vector3;
  /** A path follower's distance along its path. */
  progress: number | null;
  /** The platform or vehicle that the entity rides, or the player who holds it. */
  carrier: Handle | null;
  seat: number | null;
  stance: Stance | null;
  camera: Quaternion | null;
}

/** A Vector3 is in world space. On a plane, you can also give a Vector2 in the plane's pixels. */
type PathVector = Vector2 | Vector3;

/** Distances and speeds are in the path's units: pixels on a plane, and otherwise metres. */
interface Path {
  readonly name: string;
  readonly length: number;
  /** Returns the position and rotation that a path follower would have at this distance. */
  sample(distance: number): { position: Vector3; rotation: Quaternion };
  /** Puts a platform or a mob on the path. The options are those of `follow` in the world file, in camel case. */
  follow(
    item: ItemHandle,
    options?: Partial<
      Record<"speed" | "progress" | "wait" | "hOffset" | "vOffset", number> &
        Record<"loop" | "pingPong" | "cubic" | "rotates", boolean>
    >,
  ): void;
  /** Replaces the points. Followers keep their distance along the path. `in` and `out` are relative to `position`. */
  replace(points: (PathVector | { position: PathVector; in?: PathVector; out?: PathVector })[]): void;
}

interface Cell {
  layer: string;
  x: number;
  y: number;
  /** Null for an empty cell. */
  tile: string | null;
  data: any;
}

/** A 2D shape for a tile query. Its sizes are in pixels. */
type TileShape =
  | { type: "circle"; radius: number }
  | { type: "rectangle"; size: Vector2 }
  | { type: "capsule"; radius: number; height: number }
  | { type: "convex"; points: Vector2[] };

interface Tiles {
  readonly name: string;
  readonly tileSize: Vector2;
  get(x: number, y: number): Cell;
  /** `tile` is a name in the layer's legend, or null to empty the cell. */
  set(x: number, y: number, tile: string | null): void;
  cellAt(position: Vector3): Cell;
  /** Returns the world position of the cell's centre, on the layer's plane. */
  centerOf(x: number, y: number): Vector3;
  /** Returns every cell that the shape overlaps, including empty ones. */
  query(shape: TileShape, position: PathVector, degrees?: number, scale?: number): Cell[];
}

interface Spawner {
  readonly name: string;
  readonly running: boolean;
  /** Seconds between mobs. */
  interval: number;
  start(): void;
  stop(): void;
  /** Spawns one mob now, even if the spawner is stopped. */
  spawn(): ItemHandle;
  /** Returns the spawner's mobs that still exist, oldest first. */
  mobs(): ItemHandle[];
  /** Destroys all of the spawner's mobs. */
  clear(): void;
}

/** A hinge's speed and target are in degrees, and a slider's in metres. */
interface Motor {
  speed: number;
  /** The motor stops there. */
  target?: number;
  /** The most that it pushes, in newtons or N·m. */
  force?: number;
}

type JointType = "rope" | "hinge" | "slider" | "ball" | "fixed";

/** The keys of a [[joint]] in the world file. */
interface JointOptions {
  type: JointType;
  /** Without it, the joint holds on to the world. */
  a?: ItemHandle;
  b: ItemHandle;
  anchorA?: Vector3;
  anchorB?: Vector3;
  axis?: Vector3;
  length?: number;
  winchSpeed?: number;
  limits?: [number, number];
  motor?: Motor;
}

/** After the joint has broken, its getters give null and its setters do nothing. */
interface Joint {
  readonly name: string;
  readonly type: JointType | null;
  readonly a: ItemHandle | null;
  readonly b: ItemHandle | null;
  /** The distance between a rope's ends, a hinge's angle, or a slider's offset. */
  readonly position: number | null;
  /** The winch takes a rope to this length. */
  length: number | null;
  winchSpeed: number | null;
  /** Assign a whole motor to change it, or null to let the joint move freely. */
  motor: Readonly<Motor> | null;
  exists(): boolean;
  destroy(): void;
}

interface Timer {
  cancel(): void;
}

/** A string refuses, and is the reason that the player gets. */
type Verdict = string | boolean | null | undefined | void;

type SeenWorld = Pick<ClusterScript, "raycast" | "raycastAll" | "getPlayersNear">;

declare const helipad: {
  /** The script's `data` and `settings` from the world file, merged. Clients receive only an entity's `data`. */
  readonly settings: any;
  readonly tick: number;
  readonly tickRate: number;
  /** Seconds since tick 0. */
  readonly time: number;
  readonly gravity: number;
  /** Returns a seeded random number from `low` (default 0) up to `high` (default 1). */
  random(high?: number): number;
  random(low: number, high: number): number;

  /** Shared by all scripts, and shown to every client. Assigning null removes a key. */
  readonly publicState: State;
  /** A handle for sending messages to the world's script. Its `shared` is the world's. */
  readonly world: ItemHandle;
  /** Returns all players, in the order in which they joined. */
  players(): PlayerHandle[];
  /** Finds an entity by its id, by a player's name, or by its name in the world file. */
  find(idOrName: number | string): Handle | null;
  inspect(handle: Handle): Inspection | null;
  /** Teleports a player or an item, with its riders. It does nothing to a part. */
  place(handle: Handle, position: Vector3, rotation?: Quaternion): void;
  /** Removes an item or a bot. */
  destroy(handle: Handle): void;

  after(seconds: number, callback: () => void): Timer;
  every(seconds: number, callback: () => void): Timer;

  joint(name: string): Joint | null;
  createJoint(name: string, options: JointOptions): Joint;

  /** Makes a character that has no client. Its feet are at `position`. */
  createBot(name: string, position: Vector3, options?: { rotation?: Quaternion; data?: Sendable }): PlayerHandle;
  bots(): PlayerHandle[];

  /** Moves players to the room of that name, or else to a new room of that world. `data` replaces their join's. */
  movePlayers(players: PlayerHandle[], to: { room?: string; world?: string; data?: Sendable }): void;

  // Each of these adds a listener to those that the script has.
  /** Only in the world's script. */
  onJoinRequest(callback: (request: { name: string; data: any; claims: any }) => Verdict): void;
  onRideRequest(callback: (player: PlayerHandle, vehicle: ItemHandle, seat: number) => Verdict): void;
  /** Only in the world's script. */
  onRenameRequest(callback: (player: PlayerHandle, name: string) => Verdict): void;
  onMoveFailed(callback: (player: PlayerHandle, reason: string) => void): void;
  /** Only in the world's script. */
  onAdminMessage(callback: (type: string, arg: any) => void): void;
  /** The world's script hears every trigger, and a trigger's script its own. */
  onEnter(callback: (handle: Handle, trigger: ItemHandle) => void): void;
  onExit(callback: (handle: Handle, trigger: ItemHandle) => void): void;
  onJoin(callback: (player: PlayerHandle) => void): void;
  /** Runs after a player has left. The callback can still read the player's id and name. */
  onLeave(callback: (player: PlayerHandle) => void): void;
  /** Runs when a player presses or releases a button. */
  onButton(callback: (player: PlayerHandle, name: string, down: boolean) => void): void;
  /** Answers as `$` does, but with each body where the player saw it, and without that player. */
  asSeenBy(player: PlayerHandle): SeenWorld;
  /** Runs when a mob starts to touch a player. The world's script receives every hit, and a mob's script its own. */
  onMobHit(callback: (player: PlayerHandle, mob: ItemHandle) => void): void;
  /** Runs on entering or leaving a filled cell. The world's script receives every event, and an entity's its own. */
  onTile(callback: (entered: boolean, who: Handle, cell: Cell) => void): void;

  /** Throws if the world has no path with this name. `tiles` and `spawner` do the same. */
  path(name: string): Path;
  tiles(name: string): Tiles;
  spawner(name: string): Spawner;
};

// ---- Controllers. Put `/** @type {CharacterController} */` or VehicleController before `export default`. ----

/** In a controller, the `data` of its entity or of [character]. */
declare const data: any;

/** Each field is a number or a boolean. */
type ControllerState = Record<string, any>;

interface ControllerInput {
  /** The steer. +x is right and +y is forward. */
  readonly move: Vector2;
  /** The steer in the world's level axes. It is at most 1 long. */
  readonly direction: Vector3;
  /** The steer's `additional_axis`, from -1 to 1. */
  readonly axis: number;
  /** The camera, or the body's rotation if the player has sent none. */
  readonly look: Quaternion;
  readonly held: Readonly<Record<string, boolean>>;
  /** True in the first step after a press. */
  readonly pressed: Readonly<Record<string, boolean>>;
  readonly released: Readonly<Record<string, boolean>>;
}

interface ControllerHit extends Hit {
  distance: number;
  /** Of the surface, in the same frame as the body's velocity. */
  velocity: Vector3;
}

interface ControlledBody {
  readonly position: Vector3;
  readonly rotation: Quaternion;
  /** Along Y, so usually negative. */
  readonly gravity: number;
  /** It passes through the body itself, characters and mobs. */
  raycast(from: Vector3, direction: Vector3, distance?: number): ControllerHit | null;
}

interface CharacterBody extends ControlledBody {
  /** Relative to the deck that the character stands on. */
  velocity: Vector3;
  /** It grows only where there is room. */
  height: number;
  /** A level direction. Unless a step sets it, the character turns the way that it is steered. */
  facing: Vector3;
  readonly grounded: boolean;
  readonly onLadder: boolean;
  /** The normal of what it stands on. */
  readonly floor: Vector3 | null;
  /** The normal of the wall that it touches. */
  readonly wall: Vector3 | null;
}

interface VehicleBody extends ControlledBody {
  readonly velocity: Vector3;
  /** In radians per second. */
  readonly angularVelocity: Vector3;
  readonly mass: number;
  readonly centerOfMass: Vector3;
  /** The principal moments, in kg·m². */
  readonly inertia: Vector3;
  /** From the principal axes to the body's. */
  readonly inertiaRotation: Quaternion;
  readonly piloted: boolean;
  velocityAt(point: Vector3): Vector3;
  addForce(force: Vector3): void;
  addForceAt(force: Vector3, point: Vector3): void;
  addTorque(torque: Vector3): void;
}

interface Controller<Body> {
  /** At most 31. Every controller also has "jump". */
  buttons?: string[];
  /** At most 32 fields, with their first values. */
  state?: Record<string, number | boolean>;
  /** The fields that other clients see. By default they see the booleans. */
  shared?: string[];
  step(body: Body, input: ControllerInput, state: ControllerState, dt: number): void;
}
type CharacterController = Controller<CharacterBody>;
type VehicleController = Controller<VehicleBody>;

// ---- Placeholders for scripts that were written for cluster, a platform for shared virtual worlds ----

/** The call does nothing, and the server logs that once. */
type NoEffect = (...values: any[]) => void;
/** Throws a ClusterScriptError. */
type Unavailable = (...values: any[]) => never;

interface UnityComponent
  extends Record<"play" | "stop" | "setTrigger" | "setBool" | "setInteger" | "setFloat" | "onClick", NoEffect> {
  unityProp: Record<string, any>;
}

/** It moves and disables the item's part of that name. Without such a part, it only remembers what you set. */
interface SubNode
  extends Record<"setText" | "setTextAlignment" | "setTextAnchor" | "setTextColor" | "setTextSize", NoEffect> {
  readonly name: string;
  getPosition(): Vector3;
  setPosition(position: Vector3): void;
  getRotation(): Quaternion;
  setRotation(rotation: Quaternion): void;
  getGlobalPosition(): Vector3;
  getGlobalRotation(): Quaternion;
  getEnabled(): boolean;
  getTotalEnabled(): boolean;
  setEnabled(enabled: boolean): void;
  getUnityComponent(type: string): UnityComponent;
}

declare const console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;

declare class Muscles {
  [muscle: string]: number | undefined;
}
declare class HumanoidPose {
  constructor(centerPosition?: Vector3 | null, centerRotation?: Quaternion | null, muscles?: Muscles | null);
  centerPosition: Vector3 | null;
  centerRotation: Quaternion | null;
  muscles: Muscles | null;
}
declare const PostProcessEffects: new () => any;
declare const ExternalEndpointId: new (id: string) => { readonly id: string };
interface NumberGroup {
  set(...values: number[]): this;
  clone(): this;
  equals(other: this): boolean;
  lerp(other: this, t: number): this;
}
interface Color extends NumberGroup, Record<"r" | "g" | "b" | "a", number> {
  setFromHsv(hue: number, saturation: number, value: number): this;
}
declare const Color: new (r?: number, g?: number, b?: number, a?: number) => Color;
declare const Vector4: new (...values: number[]) => NumberGroup & Record<"x" | "y" | "z" | "w", number>;
declare const Rect: new (...values: number[]) => Record<"x" | "y" | "width" | "height", number>;
declare const HumanoidBone: Record<string, number>;
declare const TextAlignment: Record<string, number>;
declare const TextAnchor: Record<string, number>;
declare const TextInputStatus: Record<string, number>;
declare const PurchaseRequestStatus: Record<string, number>;
declare const EventRole: Record<string, number>;
