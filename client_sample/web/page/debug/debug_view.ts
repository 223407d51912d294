import { Group } from "three";
import type { Client, Entity, wire } from "../../library/index.ts";
import { add, distance, length, turnBetween, vec, type Vec3 } from "../../library/math.ts";
import type { Path } from "../../library/geometry/path.ts";
import { castSphere, distanceTo, colliderOf } from "../geometry/colliders.ts";
import { element } from "../dom.ts";
import { toast } from "../hud/toasts.ts";
import type { PlayerContext } from "../player_context.ts";
import { lagOf, withLag } from "../session/address.ts";
import type { JoinManager } from "../session/join_manager.ts";
import { load, store } from "../session/storage.ts";
import type { SceneRenderer } from "../view/scene_renderer.ts";
import { Corrections } from "./corrections.ts";
import { TileOverlaps } from "./tile_overlaps.ts";
import { Inspector } from "./inspector.ts";
import { debugColors, LineBatch } from "./line_batch.ts";
import { drawPath, drawTrack } from "./paths.ts";

const panelSeconds = 0.2;

/** What a world's author needs to see, over the game. */
export class DebugView {
  readonly #renderer: SceneRenderer;
  readonly #group = new Group();
  readonly #shapes = new LineBatch(this.#group, 1.2, false);
  readonly #paths = new LineBatch(this.#group, 2, true);
  readonly #marks = new LineBatch(this.#group, 2.5, true);
  readonly #tileOverlaps = new TileOverlaps();
  readonly #inspector = new Inspector();
  readonly #corrections = new Corrections();
  #drawnPaths: Path[] = [];
  #panelAt = 0;

  constructor(renderer: SceneRenderer, joinManager: JoinManager) {
    this.#renderer = renderer;
    this.#show(load("sessionStorage", "debug") === true);
    renderer.scene.add(this.#group);
    bindLagControl(joinManager);
  }

  toggle(): void {
    this.#show(!this.#group.visible);
    store("sessionStorage", "debug", this.#group.visible);
  }

  onTileAnswer(answer: wire.TileAnswer): void {
    this.#tileOverlaps.onAnswer(answer);
  }

  /** Selects what is under a CSS pixel. False if the view is off. */
  pick({ scene }: PlayerContext, x: number, y: number): boolean {
    if (!this.#group.visible) return false;
    const [from, direction] = [this.#renderer.camera.position, this.#renderer.rayThrough(x, y)];
    let nearest = this.#renderer.camera.far;
    let picked: Entity | undefined;
    for (const entity of scene.values()) {
      const collider = colliderOf(entity);
      const hit = distanceTo(collider, from) > 0 ? castSphere(collider, from, direction, 0, nearest) : nearest;
      if (hit < nearest) [nearest, picked] = [hit, entity];
    }
    this.#inspector.select(picked);
    return true;
  }

  update(client: Client, { scene, me }: PlayerContext, now: number): void {
    if (!this.#group.visible) return;
    for (const entity of scene.values()) {
      this.#drawShape(entity, client.latest(entity.id));
      if (entity.description.motion?.track) drawTrack(this.#marks, entity.description.motion.track);
    }
    this.#corrections.update(client, now);
    this.#drawPaths([...client.terrain.paths.values()]);
    this.#drawInterest(me?.position ?? this.#renderer.camera.position, client.welcome?.interestRadius ?? 0);
    this.#tileOverlaps.update(client, me, this.#marks, now);
    this.#shapes.flush();
    this.#marks.flush();

    if (now - this.#panelAt < panelSeconds) return;
    this.#panelAt = now;
    this.#inspector.update(client, scene, {
      "in view": `${scene.size}, within ${client.welcome?.interestRadius ?? 0} m`,
      "draw calls": this.#renderer.drawCalls,
      correction: this.#corrections.summary,
      cells: this.#tileOverlaps.summary,
    });
  }

  #show(on: boolean): void {
    this.#group.visible = on;
    element("inspector").hidden = !on;
    element("debug").ariaPressed = String(on);
    if (on && document.pointerLockElement) document.exitPointerLock();
  }

  #drawShape(drawn: Entity, latest: Entity | undefined): void {
    (drawn.id === this.#inspector.selected ? this.#marks : this.#shapes).wireframe(
      debugColors.shape,
      colliderOf(drawn),
    );
    if (!latest) return;
    const apart = distance(latest.position, drawn.position) + length(turnBetween(latest.rotation, drawn.rotation));
    if (apart > 0.01) this.#shapes.wireframe(debugColors.latest, colliderOf(latest));
  }

  #drawPaths(paths: Path[]): void {
    if (paths.length === this.#drawnPaths.length && paths.every((path, index) => path === this.#drawnPaths[index]))
      return;
    this.#drawnPaths = paths;
    for (const path of paths) drawPath(this.#paths, path);
    this.#paths.flush();
  }

  // Parallels and meridians of the sphere.
  #drawInterest(centre: Vec3, radius: number): void {
    const point = (x: number, y: number, z: number) => add(centre, vec(x * radius, y * radius, z * radius));
    this.#marks.ring(debugColors.interest, 96, (x, z) => point(x, 0, z));
    for (let meridian = 0; meridian < 4; meridian++) {
      const [east, south] = [Math.cos(((meridian + 0.5) * Math.PI) / 4), Math.sin(((meridian + 0.5) * Math.PI) / 4)];
      this.#shapes.ring(debugColors.interest, 64, (level, y) => point(level * east, y, level * south));
    }
  }
}

function bindLagControl(joinManager: JoinManager): void {
  const list = element("lag", HTMLSelectElement);
  const choices = [...new Set([0, 50, 100, 150, 300, 600, lagOf(joinManager.options)])].sort((a, b) => a - b);
  list.replaceChildren(...choices.map((lag) => new Option(lag === 0 ? "none" : `${lag} ms`, String(lag))));
  const showLag = () => (list.value = String(lagOf(joinManager.options)));
  showLag();
  list.addEventListener("change", () => {
    list.blur();
    void joinManager.change(withLag(Number(list.value))).then((failure) => {
      if (failure) toast(failure, "refusal");
      showLag();
    });
  });
}
