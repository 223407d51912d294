import type { Entity } from "../../library/index.ts";
import { along, distance, up } from "../../library/math.ts";
import { sizeOf } from "../geometry/colliders.ts";
import { element, makeElement, setText } from "../dom.ts";
import type { PlayerContext } from "../player_context.ts";
import type { SceneRenderer } from "../view/scene_renderer.ts";

const maxTags = 24;
const lineHeight = 20; // pixels

/** The names of the nearest other players. Those in a vehicle are listed above it. */
export class NameTags {
  readonly #tags: HTMLElement[] = [];

  update({ scene, me }: PlayerContext, renderer: SceneRenderer): void {
    const distanceTo = (entity: Entity) => distance(entity.position, renderer.camera.position);
    const players = [...scene.values()].filter(({ kind, id }) => kind === "character" && id !== me?.id);
    let used = 0;
    for (const player of players.sort((a, b) => distanceTo(a) - distanceTo(b))) {
      const body = (player.seat === undefined ? undefined : scene.get(player.carrier)) ?? player;
      const pos = renderer.project(along(body.position, up, sizeOf(body.description.shape).y + 0.2));
      if (!pos || used === maxTags) continue;
      const tag = (this.#tags[used++] ??= element("tags").appendChild(makeElement("span")));
      setText(tag, player.name);
      tag.style.transform = `translate(${pos.x}px, ${pos.y - (player.seat ?? 0) * lineHeight}px) translate(-50%, -100%)`;
    }
    for (const tag of this.#tags.splice(used)) tag.remove();
  }
}
