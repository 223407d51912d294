// The protocol's messages as the library gives them out. A google.protobuf.Value in one has become plain JSON.
import type { JsonValue, Message } from "@bufbuild/protobuf";
import type { Value } from "@bufbuild/protobuf/wkt";
import type * as generated from "./generated/helipad_pb.ts";

export * from "./generated/helipad_pb.ts";

type ValueFields<T> = { [Field in keyof T]-?: Value extends T[Field] ? Field : never }[keyof T];

type Replaced<T> = T extends Message
  ? { [Field in keyof T as Exclude<Field, ValueFields<T>>]: Plain<T[Field]> } & Record<ValueFields<T>, JsonValue>
  : T extends unknown[] | { case: string }
    ? { [Key in keyof T]: Plain<T[Key]> }
    : T;

// A type that holds no Value keeps its name.
type Plain<T> = T extends Replaced<T> ? T : Replaced<T>;

export type ServerMessage = Plain<generated.ServerMessage>;
export type Scenery = Plain<generated.Scenery>;
export type Description = Plain<generated.Description>;
export type TileLayer = Plain<generated.TileLayer>;
export type Tile = Plain<generated.Tile>;
export type Event = Plain<generated.Event>;
export type ScriptMessage = Plain<generated.ScriptMessage>;
export type TileCrossing = Plain<generated.TileCrossing>;
export type TileAnswer = Plain<generated.TileAnswer>;
export type Cell = Plain<generated.Cell>;
