// tools/prepare.ts generates this from core/controller/prelude.
export * from "../../node_modules/.generated/controller_prelude.js";
