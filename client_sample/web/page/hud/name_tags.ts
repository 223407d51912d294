import type { Entity } from "../../library/index.ts";
import { along, distance, up } from "../../library/math.ts";
import { sizeOf } from "../../library/solids.ts";
import { element, make, setText } from "../dom.ts";
import type { Situation } from "../situation.ts";
import type { Stage } from "../view/stage.ts";

const most = 24;
const lineHeight = 20; // pixels

/** The names of the nearest other players. Those in a vehicle are listed above it. */
export class NameTags {
  readonly #tags: HTMLElement[] = [];

  update({ scene, me }: Situation, stage: Stage): void {
    const gapTo = (entity: Entity) => distance(entity.position, stage.camera.position);
    const players = [...scene.values()].filter(({ kind, id }) => kind === "character" && id !== me?.id);
    let used = 0;
    for (const player of players.sort((a, b) => gapTo(a) - gapTo(b))) {
      const body = (player.seat === undefined ? undefined : scene.get(player.carrier)) ?? player;
      const spot = stage.project(along(body.position, up, sizeOf(body.description.shape).y + 0.2));
      if (!spot || used === most) continue;
      const tag = (this.#tags[used++] ??= element("tags").appendChild(make("span")));
      setText(tag, player.name);
      tag.style.transform = `translate(${spot.x}px, ${spot.y - (player.seat ?? 0) * lineHeight}px) translate(-50%, -100%)`;
    }
    for (const tag of this.#tags.splice(used)) tag.remove();
  }
}
