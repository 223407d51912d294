import { Color, Vector3 } from "three";

export const sunDirection = new Vector3(-0.62, 0.62, 0.48).normalize();
export const horizon = new Color(0xcde9f7);
export const fogStart = 60;
export const fogEnd = 1100;

/** Shared by every material that needs them. */
export const uniforms = {
  time: { value: 0 },
  seaLevel: { value: -1e9 },
  /** 1 in a side view, whose backdrop is a wide and quiet piece of sky. */
  sideView: { value: 0 },
  sunDirection: { value: sunDirection },
  horizon: { value: horizon },
  zenith: { value: new Color(0x1f83e0) },
};

export const commonGlsl = /* glsl */ `
uniform float time, seaLevel, sideView;
uniform vec3 sunDirection, horizon, zenith;

float hash(vec2 p) {
  vec3 q = fract(p.xyx * vec3(0.1137, 0.1379, 0.0971));
  q += dot(q, q.yzx + 27.17);
  return fract((q.x + q.y) * q.z);
}

float noise(vec2 p) {
  vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

vec3 skyColor(vec3 direction) {
  vec3 color = mix(horizon, zenith, 1.0 - exp(-6.0 * max(direction.y, 0.0)));
  return color + vec3(0.5, 0.38, 0.2) * pow(max(dot(direction, sunDirection), 0.0), 12.0);
}
`;
