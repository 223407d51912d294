import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  Matrix4,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { along, distance, forward, rotate, type Pose, type Vec3 } from "../../library/math.ts";
import { sideFieldOfView } from "../side_camera.ts";
import { fogEnd, fogStart, horizon, sunDirection, uniforms } from "./atmosphere.ts";
import { makeSky } from "./sky.ts";

const shadowReach = 52; // metres to each side
const shadowTexels = 2048;
const slowFrameSeconds = 1 / 28;

const fromSun = new Matrix4().lookAt(sunDirection, new Vector3(), new Vector3(0, 1, 0));
const toSun = fromSun.clone().invert();

/** The renderer, the camera, the light and the sky. */
export class SceneRenderer {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(55, 1, 0.25, 2500);
  readonly #renderer: WebGLRenderer;
  readonly #sun = new DirectionalLight(0xffecd0, 3.1);
  readonly #fog = new Fog(horizon, fogStart, fogEnd);
  #resolutionScale = 1;
  #slowSeconds = 0;
  #sizeKey = "";

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.set(shadowTexels, shadowTexels);
    Object.assign(shadow.camera, {
      left: -shadowReach,
      right: shadowReach,
      top: shadowReach,
      bottom: -shadowReach,
      far: 500,
    });
    shadow.normalBias = 0.07;
    shadow.bias = -0.0001;
    shadow.radius = 1.2;
    this.scene.fog = this.#fog;
    this.scene.add(this.#sun, this.#sun.target, new HemisphereLight(0xcfe5ff, 0xb5ab98, 1.75), makeSky());
  }

  /** Of the last frame, shadows included. */
  get drawCalls(): number {
    return this.#renderer.info.render.calls;
  }

  /** `sideFocus` is what a side view is centred on. */
  setCamera({ position, rotation }: Pose, sideFocus: Vec3 | undefined, now: number): void {
    this.#resize(sideFocus !== undefined);
    // A side view is from far away, where the haze would start in front of the player.
    const away = sideFocus ? distance(position, sideFocus) : 0;
    [this.#fog.near, this.#fog.far] = [fogStart + away, fogEnd + away];
    uniforms.sideView.value = sideFocus ? 1 : 0;
    this.camera.position.copy(position);
    this.camera.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    this.camera.updateMatrixWorld();
    uniforms.time.value = now;

    // The shadows' box moves by whole texels, or their edges would crawl.
    const texel = (2 * shadowReach) / shadowTexels;
    const ahead = sideFocus ?? along(position, rotate(rotation, forward), shadowReach * 0.6);
    const centre = this.#sun.target.position.copy(ahead);
    centre.applyMatrix4(toSun).divideScalar(texel).round().multiplyScalar(texel).applyMatrix4(fromSun);
    this.#sun.position.copy(centre).addScaledVector(sunDirection, 200);
  }

  /** `seconds` is the last frame's length. While frames are slow it draws fewer pixels, down to a quarter. */
  render(seconds: number): void {
    this.#renderer.render(this.scene, this.camera);
    this.#slowSeconds = seconds > slowFrameSeconds ? this.#slowSeconds + seconds : 0;
    if (this.#slowSeconds > 1.5)
      [this.#resolutionScale, this.#slowSeconds] = [Math.max(0.5, this.#resolutionScale - 0.25), 0];
  }

  /** In CSS pixels; nothing if it is off the screen. */
  project(point: Vec3): { x: number; y: number } | undefined {
    const { x, y, z } = new Vector3().copy(point).project(this.camera);
    if (Math.abs(x) > 1.1 || Math.abs(y) > 1.1 || Math.abs(z) > 1) return undefined;
    return { x: ((x + 1) / 2) * innerWidth, y: ((1 - y) / 2) * innerHeight };
  }

  /** From -1 to 1 across the screen, and further beyond it. What is behind the camera is given as to its side. */
  bearingOf(point: Vec3): { x: number; y: number; isBehind: boolean } {
    const seen = new Vector3().copy(point).applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z > -this.camera.near) return { x: seen.x < 0 ? -1 : 1, y: 0, isBehind: true };
    const { x, y } = seen.applyMatrix4(this.camera.projectionMatrix);
    return { x, y, isBehind: false };
  }

  /** The direction from the camera through a CSS pixel. */
  rayThrough(x: number, y: number): Vec3 {
    const point = new Vector3((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight, 0.5);
    return point.unproject(this.camera).sub(this.camera.position).normalize();
  }

  #resize(sideView: boolean): void {
    const [width, height] = [Math.max(innerWidth, 1), Math.max(innerHeight, 1)];
    const ratio = Math.min(devicePixelRatio, 2) * this.#resolutionScale;
    const fit = [width, height, ratio, sideView].join();
    if (fit === this.#sizeKey) return;
    this.#sizeKey = fit;
    this.#renderer.setDrawingBufferSize(width, height, ratio);
    this.camera.aspect = width / height;
    this.camera.fov = sideView ? sideFieldOfView : width < height ? 80 : 55;
    this.camera.near = sideView ? 2 : 0.25;
    this.camera.updateProjectionMatrix();
  }
}
