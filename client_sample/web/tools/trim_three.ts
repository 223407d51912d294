// Leaves out parts of three.js that the page never uses, but that a bundler cannot know to be unused.
import type { Plugin } from "vite";

// They are all in one table. A material that needs one of these fails to compile, and the error names this file.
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

// The page's materials include these, but have none of their textures or features.
const idleChunks = [
  ...[
    "skin(?:base|ning|normal)",
    "morph(?:instance|color|normal|target)",
    "envmap",
    "cube_uv",
    "uv",
    "map",
    "map_particle",
  ],
  ...["(?:alpha|ao|bump|displacement|emissive|light|normal)map", "alphahash", "clipping_planes"],
  ...["logdepthbuf", "dithering", "tonemapping"],
];
const idleEntry = new RegExp(`^\\t((?:${idleChunks.join("|")})_\\w+): [\\w$]+`, "gm");

// The renderer refers to these, for virtual reality, environment maps, uniform buffers, physical materials and HDR output.
const unusedFeatures = {
  "new WebXRManager( _this, _gl )": `Object.assign(new EventDispatcher(), {
    enabled: false, isPresenting: false, dispose() {}, setAnimationLoop() {}, getEnvironmentBlendMode() {} })`,
  "new WebGLEnvironments( _this )": "{ get: () => null, dispose() {} }",
  "new WebGLUniformsGroups( _gl, info, capabilities, state )": "{ dispose() {} }",
  "= getDFGLUT()": "= null",
  "new WebGLOutput( _outputBufferType, canvas.width, canvas.height, antialias, depth, stencil )": "null",
};

// Only these assignments to their prototypes keep the classes for animation in the bundle.
const animationSetup = /^(?:\w*KeyframeTrack|PropertyBinding)\.[\w.]+ = [^;]*;/gm;

// The page neither saves nor loads a scene.
const serializers = /^\t(?:to|from)JSON\([^]*?^\t\}/gm;

export const trimThree: Plugin = {
  name: "trim-three",
  transform: {
    filter: { id: /three\.(module|core)\.js$/ },
    handler: (source) =>
      Object.entries(unusedFeatures).reduce(
        (code, [use, replacement]) => code.replaceAll(use, replacement),
        source
          .replace(tableEntry, '$1: "#error tools/trim_three.ts leaves this shader out"')
          .replace(idleEntry, '$1: ""')
          .replace(animationSetup, "")
          .replace(serializers, ""),
      ),
  },
};
