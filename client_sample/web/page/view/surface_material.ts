import { DoubleSide, MeshPhongMaterial, type WebGLProgramParametersWithUniforms } from "three";
import { commonGlsl, uniforms } from "./atmosphere.ts";

/** Drawn by the shader, in metres, so that they fit a shape of any size and the page needs no textures. */
export const Pattern = {
  plain: 0,
  paving: 1,
  deck: 2,
  crate: 3,
  brick: 4,
  helipad: 5,
  stripes: 6,
  segments: 7,
  windows: 8,
  ground: 9,
  lattice: 10,
  glowing: 11,
  grid: 12,
  soil: 13,
} as const;
export type Pattern = (typeof Pattern)[keyof typeof Pattern];

const varyings = /* glsl */ `
varying vec3 vLocal, vWorld, vFace;
flat varying vec3 vHalf;
flat varying vec2 vLook; // the pattern, and whether the shape is round
`;

const instanceVertexCode = {
  look: "vec2",
  main: /* glsl */ `
    vec3 size = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz), length(instanceMatrix[2].xyz));
    vLocal = position * size;
    vWorld = (instanceMatrix * vec4(position, 1.0)).xyz;
    vFace = normal;
    vHalf = size / 2.0;
    vLook = look;`,
};

// Its patterns have no edges, and those of the ground go on from piece to piece.
const pieceVertexCode = {
  look: "float",
  main: /* glsl */ `
    vWorld = (batchingMatrix * vec4(position, 1.0)).xyz;
    vLocal = vWorld;
    vFace = mat3(batchingMatrix) * normal;
    vHalf = vec3(1e6);
    vLook = vec2(look, 0.0);`,
};

/** Gives a built-in material the varyings above, and puts `main` in front of one of its chunks. */
export function extendShader(
  shader: WebGLProgramParametersWithUniforms,
  functions: string,
  chunk: string,
  main: string,
): void {
  const vertex = shader.batching ? pieceVertexCode : instanceVertexCode;
  Object.assign(shader.uniforms, uniforms);
  shader.vertexShader = `attribute ${vertex.look} look;${varyings}${shader.vertexShader}`.replace(
    "#include <project_vertex>",
    `$&${vertex.main}`,
  );
  shader.fragmentShader = (varyings + commonGlsl + functions + shader.fragmentShader).replace(
    `#include <${chunk}>`,
    `${main}\n$&`,
  );
}

const patterns = /* glsl */ `
${Object.entries(Pattern)
  .map(([name, value]) => `#define ${name.toUpperCase()} ${value}`)
  .join("\n")}

float blur; // metres across a pixel

// 1 where d is below zero.
float inside(float d) { return clamp(0.5 - d / blur, 0.0, 1.0); }

// A line too thin for a pixel fades instead of flickering.
float stroke(float d, float width) { return inside(abs(d) - max(width, blur) / 2.0) * min(1.0, width / blur); }

float courses(vec2 p, vec2 size, float stagger, float joint) {
  p /= size;
  p.x += stagger * floor(p.y);
  vec2 d = (0.5 - abs(fract(p) - 0.5)) * size;
  float tint = (hash(floor(p)) - 0.5) * 0.16 * clamp(1.0 - blur / size.y, 0.0, 1.0);
  return (1.0 + tint) * (1.0 - 0.32 * stroke(min(d.x, d.y), joint) * clamp(1.5 - 2.0 * blur / size.y, 0.0, 1.0));
}

vec3 helipad(vec3 color, vec2 p, float radius) {
  vec2 a = abs(p) / radius;
  float letter = min(max(abs(a.y - 0.28) - 0.07, a.x - 0.45), max(a.y - 0.28, a.x - 0.07));
  color = mix(color, vec3(0.95, 0.62, 0.04), stroke(length(p) - radius * 0.85, radius * 0.09));
  return mix(color, vec3(0.9), inside(letter * radius));
}

vec3 windows(vec3 color, vec2 p, vec2 extent) {
  vec2 pitch = 2.0 * extent / max(floor(2.0 * extent / vec2(1.9, 3.0)), 1.0);
  vec2 d = abs(fract((p + extent) / pitch) - vec2(0.5, 0.6)) * pitch - vec2(0.55, 0.6);
  float edge = max(d.x, d.y);
  return mix(mix(color, vec3(0.85), inside(edge - 0.09)), vec3(0.03, 0.11, 0.2), inside(edge));
}

vec3 painted(vec3 color) {
  int pattern = int(vLook.x + 0.5);
  vec3 facing = abs(vFace);
  bool top = facing.y > 0.7, curved = vLook.y > 0.5;
  float around = atan(vLocal.z, vLocal.x + 1e-6);
  vec2 p = top ? vLocal.xz : curved ? vec2(around * vHalf.x, vLocal.y) : facing.x > 0.7 ? vLocal.zy : vLocal.xy;
  vec2 extent = top ? vHalf.xz : curved ? vec2(3.1416 * vHalf.x, vHalf.y) : facing.x > 0.7 ? vHalf.zy : vHalf.xy;
  vec2 margin = extent - abs(p);
  float edge = !curved ? min(margin.x, margin.y) : top ? vHalf.x - length(p) : margin.y;
  blur = max(length(fwidth(vLocal)) * 0.7, 1e-4);

  if (pattern == PAVING) {
    color *= top ? courses(p, vec2(2.0), 0.0, 0.04) : courses(p, vec2(2.0, 0.8), 0.5, 0.05);
    color *= 0.94 + 0.12 * noise(p * 0.35);
    if (top) color = mix(color, color * 0.6 + 0.32, inside(edge - min(0.6, extent.x * 0.08)));
  } else if (pattern == DECK && top) {
    vec3 wood = mix(vec3(0.62, 0.4, 0.2), color, 0.25) * courses(extent.x > extent.y ? p : p.yx, vec2(3.0, 0.4), 0.37, 0.03);
    if (curved) wood = mix(color, vec3(0.9), 0.75 * inside(sin(around * 6.0) * length(p) / 6.0));
    color = mix(wood, color, inside(edge - 0.3));
  } else if (pattern == DECK) {
    color = mix(color, vec3(0.9), stroke(extent.y - p.y - 0.45, 0.18));
  } else if (pattern == CRATE) {
    float frame = max(inside(edge - extent.x * 0.22), stroke(p.x - p.y, extent.x * 0.3));
    color *= mix(0.68 * courses(p, vec2(99.0, extent.y * 0.4), 0.0, 0.02), 1.1, frame);
  } else if (pattern == BRICK) {
    vec3 w = vWorld + 0.125;
    color *= courses(top ? w.xz : vec2(w.x + w.z, w.y), vec2(1.0, 0.5), 0.5, 0.05);
  } else if (pattern == HELIPAD && top) {
    color = mix(helipad(color, p, min(extent.x, extent.y)), vec3(0.9), stroke(edge - 0.3, 0.15));
  } else if (pattern == STRIPES && !top) {
    color = mix(color, vec3(0.7, 0.04, 0.03), inside(cos(p.y / extent.y * 7.854) * extent.y / 7.854));
  } else if (pattern == SEGMENTS) {
    color = mix(color, vec3(0.92), inside(sin(around * 3.0) * length(vLocal.xz) / 3.0));
  } else if (pattern == WINDOWS) {
    color = top ? color * 0.5 + 0.06 : windows(color * courses(p, vec2(0.9, 0.35), 0.5, 0.02), p, extent);
  } else if (pattern == GROUND) {
    float grain = 0.6 * noise(p * vec2(0.4, top ? 0.4 : 1.6)) + 0.4 * noise(p * 2.3);
    color = top ? color * (0.86 + 0.28 * grain) : mix(color, vec3(0.3, 0.26, 0.22), 0.7 * inside(0.3 + grain - extent.y + p.y)) * (0.65 + 0.6 * grain);
  } else if (pattern == GRID) {
    vec2 q = top ? vLocal.xz : facing.x > facing.z ? vLocal.zy : vLocal.xy;
    vec2 d = 1.0 - abs(mod(q + 0.37, 2.0) - 1.0);
    color *= (0.92 + 0.16 * noise(q * 0.35)) * (1.0 - 0.16 * stroke(min(d.x, d.y), 0.04) * clamp(1.5 - blur, 0.0, 1.0));
  } else if (pattern == SOIL) {
    color *= 0.9 + 0.13 * noise(p * vec2(0.5, 1.4)) + 0.12 * smoothstep(0.68, 0.74, noise(p * vec2(2.6, 3.4)));
  } else if (pattern == LATTICE) {
    float width = min(extent.x, extent.y);
    vec2 q = extent.x > extent.y ? p : p.yx;
    float brace = stroke((abs(fract(q.x / width / 4.0) - 0.5) * 4.0 - 1.0) * width - q.y, width * 0.4);
    color *= mix(0.22, 1.0, max(brace, inside(edge - width * 0.25)));
  }
  // Dark and green where the sea washes it.
  return color * mix(vec3(0.4, 0.52, 0.48), vec3(1.0), max(smoothstep(0.15, 0.6, vWorld.y - seaLevel), step(vWorld.y, seaLevel - 4.0)));
}
`;

function addPatterns(shader: WebGLProgramParametersWithUniforms): void {
  extendShader(
    shader,
    patterns,
    "specularmap_fragment",
    `diffuseColor.rgb = painted(diffuseColor.rgb);
    if (int(vLook.x + 0.5) == GLOWING) totalEmissiveRadiance = diffuseColor.rgb;`,
  );
}

/** The one material of every opaque model. */
export const surface = new MeshPhongMaterial({ shininess: 40, specular: 0x0f0f0f });
surface.onBeforeCompile = addPatterns;

/** The same for tiles and meshes, which are solid from both sides. */
export const levelSurface = new MeshPhongMaterial({ specular: 0, vertexColors: true, side: DoubleSide });
levelSurface.onBeforeCompile = addPatterns;
