import { fromBinary, type DescMessage, type JsonValue } from "@bufbuild/protobuf";
import type { Value } from "@bufbuild/protobuf/wkt";
import * as wire from "./wire.ts";

/** What a listener gets: `{ case, value }`. */
export type Message = wire.ServerMessage["body"];

type Fields = Record<string, unknown>;

function jsonOf(value: Value | undefined): JsonValue {
  const kind = value?.kind;
  if (kind?.case === undefined || kind.case === "nullValue") return null;
  if (kind.case === "listValue") return kind.value.values.map(jsonOf);
  if (kind.case !== "structValue") return kind.value;
  return Object.fromEntries(Object.entries(kind.value.fields).map(([key, item]) => [key, jsonOf(item)]));
}

function replaceValues(schema: DescMessage, message: Fields): void {
  for (const { message: type, localName, oneof } of schema.fields) {
    // A Struct is decoded as plain JSON already.
    if (!type || type.typeName === "google.protobuf.Struct") continue;
    const choice = oneof && (message[oneof.localName] as Fields);
    if (choice && choice.case !== localName) continue;
    const [owner, key] = choice ? [choice, "value"] : [message, localName];
    if (type.typeName === "google.protobuf.Value") owner[key] = jsonOf(owner[key] as Value | undefined);
    else for (const item of [owner[key] ?? []].flat()) replaceValues(type, item as Fields);
  }
}

export function decodeMessage(bytes: Uint8Array): Message {
  const message = fromBinary(wire.ServerMessageSchema, bytes);
  replaceValues(wire.ServerMessageSchema, message);
  return message.body as Message;
}
