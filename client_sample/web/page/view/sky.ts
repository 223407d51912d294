import { Mesh, PlaneGeometry, ShaderMaterial } from "three";
import { commonGlsl, uniforms } from "./atmosphere.ts";

// It fills the screen at the far plane. Unlike a box, it has no corner that could come to lie in the camera's plane.
const vertexShader = /* glsl */ `
uniform float sideView;
varying vec3 ray;
void main() {
  vec2 across = position.xy * (1.0 + 1.6 * sideView) / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  ray = vec3(across, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

const fragmentShader = /* glsl */ `
${commonGlsl}
varying vec3 ray;

float cloud(vec2 p) {
  return 0.55 * noise(p) + 0.27 * noise(p * 2.1 + 5.0) + 0.12 * noise(p * 4.7) + 0.06 * noise(p * 10.3);
}

void main() {
  vec3 direction = normalize(normalize(ray) + vec3(0, 0.5 * sideView, 0));
  vec3 color = skyColor(direction) + smoothstep(0.9990, 0.9996, dot(direction, sunDirection));
  vec2 overhead = direction.xz / (max(direction.y, 0.0) + 0.16) * 1.5 + time * 0.012;
  float density = cloud(overhead);
  vec3 lit = mix(vec3(1.0), vec3(0.70, 0.78, 0.90), smoothstep(0.62, 0.85, density));
  color = mix(color, lit, smoothstep(0.54, 0.66, density) * smoothstep(0.01, 0.14, direction.y) * (1.0 - 0.6 * sideView));
  gl_FragColor = vec4(color, 1.0);
  #include <colorspace_fragment>
}`;

export function makeSky(): Mesh {
  const material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader, depthWrite: false });
  const sky = new Mesh(new PlaneGeometry(2, 2), material);
  sky.frustumCulled = false;
  sky.renderOrder = 2; // after all that hides it
  return sky;
}
