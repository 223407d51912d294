import type { CoreClient } from "./core_client.ts";

/** The questions that a client answers even after it has ended. */
export type CoreState = Pick<CoreClient, "scene" | "latest" | "scenery" | "status" | "stats">;

/** Copies the core's last answers, so that it can be freed. `ids` are those of the described entities. */
export function finalStateOf(core: CoreState, ids: Iterable<number>): CoreState {
  const [last, scenery, status, stats] = [core.scene(), core.scenery(), core.status(), core.stats()];
  let scene = last;
  const latest = new Map(Array.from(ids, (id) => [id, core.latest(id)]));
  return {
    scene: () => {
      const answer = scene;
      scene = last.map((entity) => ({ ...entity, changes: 0 }));
      return answer;
    },
    latest: (id) => latest.get(id),
    scenery: () => scenery.slice(),
    status: () => status,
    stats: () => stats,
  };
}
