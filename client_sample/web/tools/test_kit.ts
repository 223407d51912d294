// What tests/web needs of the packages that are installed here.
export { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
export { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire";
export { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
export { default as ts } from "typescript";
export * as vite from "vite";
