import { MeshBasicMaterial, MeshPhongMaterial } from "three";
import { extendShader } from "./surface_material.ts";

/** How far foam spreads from a hull or a shore, in metres. */
export const foamWidth = 1.8;

const waves = /* glsl */ `
vec2 slopeAt(vec2 p) {
  p += 2.5 * vec2(noise(p * 0.11), noise(p * 0.13 + 9.0));
  vec2 slope = vec2(0.0), heading = vec2(0.8, 0.6);
  float number = 0.55, pixel = length(fwidth(p));
  for (int wave = 0; wave < 6; wave++) {
    // Waves smaller than a pixel would only sparkle.
    slope += heading * cos(dot(heading, p) * number + time * sqrt(number) * 1.6) * max(0.0, 1.0 - pixel * number * 0.6);
    heading = mat2(-0.42, 0.907, -0.907, -0.42) * heading;
    number *= 1.47;
  }
  return slope * 0.045;
}
`;

export const water = new MeshPhongMaterial({ shininess: 300, specular: 0x555555 });
water.onBeforeCompile = (shader) =>
  extendShader(
    shader,
    waves,
    "emissivemap_fragment",
    /* glsl */ `
    vec2 slope = slopeAt(vWorld.xz);
    vec3 facing = normalize(vec3(-slope.x, 1.0, -slope.y)), sight = normalize(vWorld - cameraPosition);
    float mirror = 0.03 + 0.6 * pow(1.0 - abs(dot(facing, sight)), 5.0);
    normal = mat3(viewMatrix) * facing;
    diffuseColor.rgb *= mix(vec3(0.7, 0.85, 0.95), vec3(0.9, 1.5, 1.15), noise(vWorld.xz * 0.03)) * (1.0 - mirror);
    totalEmissiveRadiance = skyColor(abs(reflect(sight, facing)) * vec3(0, 1, 0)) * mirror + diffuseColor.rgb * 0.12;
    diffuseColor.rgb *= 0.85;`,
  );

export const foam = new MeshBasicMaterial({
  transparent: true,
  depthWrite: false,
  polygonOffset: true,
  polygonOffsetFactor: -1,
  polygonOffsetUnits: -4,
});
foam.onBeforeCompile = (shader) =>
  extendShader(
    shader,
    `const float width = ${foamWidth.toFixed(2)};`,
    "specularmap_fragment",
    /* glsl */ `
    vec2 hull = vHalf.xz - width;
    float away = (vLook.x > 0.5 ? length(vLocal.xz) - hull.x : length(max(abs(vLocal.xz) - hull, 0.0))) / width;
    float froth = 0.6 * noise(vWorld.xz * 1.3 + time * 0.4) + 0.4 * noise(vWorld.xz * 3.7 - time * 0.5);
    float white = 1.0 - smoothstep(0.0, 0.16, away - froth * 0.5 + 0.06 * sin(time * 1.3 + vWorld.x * 0.4));
    diffuseColor = vec4(mix(vec3(0.15, 0.7, 0.75), vec3(1.0), white), max(0.8 * white, 0.45 * (1.0 - away)));`,
  );
