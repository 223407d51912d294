import { defineConfig, type Plugin } from "vite";

// three.js keeps all its shaders in one table, which no bundler can thin out. These are for materials that the page
// does not use, and would add 10 kB to its download.
const unusedShaders = [
  ...[
    "meshphysical",
    "meshtoon",
    "meshlambert",
    "meshmatcap",
    "meshnormal",
    "points",
    "sprite",
    "shadow",
    "linedashed",
  ],
  ...["equirect", "cube(?!_uv)", "backgroundCube", "background", "distance", "lights_(?:physical|toon|lambert)"],
  ...["transmission", "iridescence", "clearcoat", "(?:gradient|roughness|metalness)map"],
];
const tableEntry = new RegExp(`^\\t((?:${unusedShaders.join("|")})_\\w+): [\\w$]+`, "gm");

const dropUnusedShaders: Plugin = {
  name: "drop-unused-shaders",
  transform: {
    filter: { id: /three\.module\.js$/ },
    handler: (code) => code.replace(tableEntry, '$1: "#error vite.config.ts leaves this shader out"'),
  },
};

export default defineConfig({
  root: `${import.meta.dirname}/page`,
  base: "./", // so that the page works under any path of a proxy
  cacheDir: "../node_modules/.vite",
  plugins: [dropUnusedShaders],
  resolve: {
    alias: [{ find: /^.*\/generated\/helipad_wasm\.ts$/, replacement: `${import.meta.dirname}/page/core_module.ts` }],
  },
  build: { modulePreload: false, assetsInlineLimit: 0, reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
  server: { proxy: { "/v1": { target: "ws://127.0.0.1:7777", ws: true } } },
});
