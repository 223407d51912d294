import { defineConfig } from "vite";
import { trimThree } from "./tools/trim_three.ts";

export default defineConfig({
  root: `${import.meta.dirname}/page`,
  base: "./", // so that the page works under any path of a proxy
  cacheDir: "../node_modules/.vite",
  plugins: [trimThree],
  resolve: {
    alias: [{ find: /^.*\/generated\/helipad_wasm\.ts$/, replacement: `${import.meta.dirname}/page/core_module.ts` }],
  },
  build: { modulePreload: false, assetsInlineLimit: 0, reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
  server: { proxy: { "/v1": { target: "ws://127.0.0.1:7777", ws: true } } },
});
