// tools/prepare.ts generates this from protocol/helipad.proto.
export * from "../../node_modules/.generated/helipad_pb.js";
