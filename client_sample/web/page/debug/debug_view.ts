import { Group } from "three";
import type { Client, Entity, wire } from "../../library/index.ts";
import { add, distance, length, turnBetween, vec, type Vec3 } from "../../library/math.ts";
import type { Path } from "../../library/path.ts";
import { cast, gapTo, solidOf } from "../../library/solids.ts";
import { element } from "../dom.ts";
import type { Situation } from "../situation.ts";
import type { Stage } from "../view/stage.ts";
import { Cells } from "./cells.ts";
import { Inspector } from "./inspector.ts";
import { inks, Lines } from "./lines.ts";
import { drawPath } from "./paths.ts";

const panelSeconds = 0.2;

/** What a world's author needs to see, over the game. */
export class DebugView {
  readonly #stage: Stage;
  readonly #group = new Group();
  readonly #shapes = new Lines(this.#group, 1.2, false);
  readonly #paths = new Lines(this.#group, 2, true);
  readonly #marks = new Lines(this.#group, 2.5, true);
  readonly #cells = new Cells();
  readonly #inspector = new Inspector();
  #drawnPaths: Path[] = [];
  #panelAt = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#group.visible = false;
    stage.scene.add(this.#group);
  }

  toggle(): void {
    const on = (this.#group.visible = !this.#group.visible);
    element("inspector").hidden = !on;
    element("debug").ariaPressed = String(on);
    if (on && document.pointerLockElement) document.exitPointerLock();
  }

  takeAnswer(answer: wire.TileAnswer): void {
    this.#cells.take(answer);
  }

  /** Selects what is under a CSS pixel. False if the view is off. */
  pick({ scene }: Situation, x: number, y: number): boolean {
    if (!this.#group.visible) return false;
    const [from, direction] = [this.#stage.camera.position, this.#stage.rayThrough(x, y)];
    let nearest = this.#stage.camera.far;
    this.#inspector.selected = 0;
    for (const entity of scene.values()) {
      const solid = solidOf(entity);
      const hit = gapTo(solid, from) > 0 ? cast(solid, from, direction, 0, nearest) : nearest;
      if (hit < nearest) [nearest, this.#inspector.selected] = [hit, entity.id];
    }
    return true;
  }

  update(client: Client, { scene, me }: Situation, now: number): void {
    if (!this.#group.visible) return;
    for (const entity of scene.values()) this.#drawShape(entity, client.latest(entity.id));
    this.#drawPaths([...client.terrain.paths.values()]);
    this.#drawInterest(me?.position ?? this.#stage.camera.position, client.welcome?.interestRadius ?? 0);
    this.#cells.update(client, me, this.#marks, now);
    this.#shapes.show();
    this.#marks.show();

    if (now - this.#panelAt < panelSeconds) return;
    this.#panelAt = now;
    this.#inspector.update(client, scene, {
      "in view": `${scene.size}, within ${client.welcome?.interestRadius ?? 0} m`,
      "draw calls": this.#stage.drawCalls,
      cells: this.#cells.summary,
    });
  }

  #drawShape(drawn: Entity, truth: Entity | undefined): void {
    (drawn.id === this.#inspector.selected ? this.#marks : this.#shapes).outline(inks.shape, solidOf(drawn));
    if (!truth) return;
    const apart = distance(truth.position, drawn.position) + length(turnBetween(truth.rotation, drawn.rotation));
    if (apart > 0.01) this.#shapes.outline(inks.truth, solidOf(truth));
  }

  #drawPaths(paths: Path[]): void {
    if (paths.length === this.#drawnPaths.length && paths.every((path, index) => path === this.#drawnPaths[index]))
      return;
    this.#drawnPaths = paths;
    for (const path of paths) drawPath(this.#paths, path);
    this.#paths.show();
  }

  // Parallels and meridians of the sphere.
  #drawInterest(centre: Vec3, radius: number): void {
    const point = (x: number, y: number, z: number) => add(centre, vec(x * radius, y * radius, z * radius));
    this.#marks.ring(inks.interest, 96, (x, z) => point(x, 0, z));
    for (let meridian = 0; meridian < 4; meridian++) {
      const [east, south] = [Math.cos(((meridian + 0.5) * Math.PI) / 4), Math.sin(((meridian + 0.5) * Math.PI) / 4)];
      this.#shapes.ring(inks.interest, 64, (level, y) => point(level * east, y, level * south));
    }
  }
}
