// tools/prepare.ts generates this from core/client/helipad.h.
export * from "../../node_modules/.generated/helipad_h.js";
