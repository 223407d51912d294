import type { JsonValue } from "@bufbuild/protobuf";
import { distance, vec, type Vec3 } from "../../library/math.ts";
import { element, formatFixed, setText } from "../dom.ts";
import type { PlayerContext } from "../player_context.ts";
import type { SceneRenderer } from "../view/scene_renderer.ts";

// Shares of the way from the middle of the screen to its edges, which leave those to the other controls.
const reach = { x: 0.8, y: 0.45 };

/** From a Vector3, or a list of three numbers. A script's z runs the other way. */
function pointOf(value: JsonValue | undefined): Vec3 | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const [x, y, z] = Array.isArray(value) ? value : [value.x, value.y, value.z];
  return typeof x === "number" && typeof y === "number" && typeof z === "number" ? vec(x, y, -z) : undefined;
}

/** Marks the player's `shared.target`, or points the way to it. */
export function showTarget({ me }: PlayerContext, renderer: SceneRenderer): void {
  const target = pointOf(me?.shared.target);
  const marker = element("target");
  marker.hidden = !target;
  if (!target || !me) return;
  const { x, y, isBehind } = renderer.bearingOf(target);
  const excess = Math.max(Math.abs(x) / reach.x, Math.abs(y) / reach.y, 1e-6);
  const isInView = !isBehind && Math.abs(x) < 0.9 && Math.abs(y) < 0.8;
  const [right, above] = isInView ? [x, y] : [x / excess, y / excess];
  marker.style.translate = `calc(${50 + 50 * right}vw - 50%) ${((1 - above) * innerHeight) / 2}px`;
  marker.className = isInView ? "" : "arrow";
  marker.style.setProperty("--turn", `${Math.atan2(x * innerWidth, y * innerHeight)}rad`);
  setText(marker, `${formatFixed(distance(me.position, target), 0)} m`);
}
