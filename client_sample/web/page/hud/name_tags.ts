import type { Entity } from "../../library/index.ts";
import { along, distance, up } from "../../library/math.ts";
import { sizeOf } from "../geometry/colliders.ts";
import { element, makeElement, setText } from "../dom.ts";
import type { PlayerContext } from "../player_context.ts";
import type { SceneRenderer } from "../view/scene_renderer.ts";
import { formatValue } from "./scoreboard.ts";

const maxTags = 24;
const lineHeight = 20; // pixels

/** The labels of the nearest entities, and the names of other players. Those in a vehicle are listed above it. */
export class NameTags {
  readonly #tags: HTMLElement[] = [];

  update({ scene, me }: PlayerContext, renderer: SceneRenderer): void {
    const distanceTo = (entity: Entity) => distance(entity.position, renderer.camera.position);
    const tagged = [...scene.values()].filter(
      ({ kind, id, shared }) => (kind === "character" || shared.label !== undefined) && id !== me?.id,
    );
    let used = 0;
    for (const entity of tagged.sort((a, b) => distanceTo(a) - distanceTo(b))) {
      const body = (entity.seat === undefined ? undefined : scene.get(entity.carrier)) ?? entity;
      const pos = renderer.project(along(body.position, up, sizeOf(body.description.shape).y + 0.2));
      if (!pos || used === maxTags) continue;
      const tag = (this.#tags[used++] ??= element("tags").appendChild(makeElement("span")));
      setText(tag, formatValue(entity.shared.label ?? entity.name));
      tag.style.transform = `translate(${pos.x}px, ${pos.y - (entity.seat ?? 0) * lineHeight}px) translate(-50%, -100%)`;
    }
    for (const tag of this.#tags.splice(used)) tag.remove();
  }
}
