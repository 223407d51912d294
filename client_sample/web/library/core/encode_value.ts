import { create, toBinary, type JsonValue } from "@bufbuild/protobuf";
import { NullValue, ValueSchema, type Value } from "@bufbuild/protobuf/wkt";

function kindOf(json: JsonValue): Value["kind"] {
  if (json === null) return { case: "nullValue", value: NullValue.NULL_VALUE };
  if (typeof json === "number") return { case: "numberValue", value: json };
  if (typeof json === "string") return { case: "stringValue", value: json };
  if (typeof json === "boolean") return { case: "boolValue", value: json };
  if (Array.isArray(json))
    return { case: "listValue", value: { $typeName: "google.protobuf.ListValue", values: json.map(valueOf) } };
  const fields = Object.fromEntries(Object.entries(json).map(([key, item]) => [key, valueOf(item)]));
  return { case: "structValue", value: { $typeName: "google.protobuf.Struct", fields } };
}

const valueOf = (json: JsonValue): Value => create(ValueSchema, { kind: kindOf(json) });

const isDeeperThan = (depth: number, json: JsonValue): boolean =>
  typeof json === "object" &&
  json !== null &&
  (depth === 0 || Object.values(json).some((item) => isDeeperThan(depth - 1, item)));

/** The bytes of a google.protobuf.Value, or none if it is nested too deep. */
export const encodeValue = (json: JsonValue, maxDepth: number): Uint8Array =>
  isDeeperThan(maxDepth, json) ? new Uint8Array() : toBinary(ValueSchema, valueOf(json));
