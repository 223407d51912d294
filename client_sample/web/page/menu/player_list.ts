import type { Client, wire } from "../../library/index.ts";
import { element, makeElement, setText } from "../dom.ts";
import { toast } from "../hud/toasts.ts";

const countOf = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Lists who is in the room, and says when that changes. */
export class PlayerList {
  #shown: wire.RoomInfo | undefined;
  #welcome: wire.Welcome | undefined;

  update({ roomInfo, welcome }: Client): void {
    if (roomInfo === this.#shown) return;
    // Each welcome may bring another room, or other ids.
    if (roomInfo && this.#shown && welcome === this.#welcome) announce(this.#shown, roomInfo, welcome?.entity);
    [this.#shown, this.#welcome] = [roomInfo, welcome];
    const { players = [], playerCount = 0, spectatorCount = 0 } = roomInfo ?? {};
    setText(element("count"), roomInfo ? ` · ${playerCount} here` : "");
    const names = players.map(
      ({ entity, name, connected }) => name + (entity === welcome?.entity ? " (you)" : connected ? "" : " (away)"),
    );
    if (playerCount > players.length) names.push(`and ${playerCount - players.length} more`);
    if (spectatorCount > 0) names.push(countOf(spectatorCount, "spectator"));
    element("players").replaceChildren(...names.map((name) => makeElement("li", name)));
  }
}

function announce(before: wire.RoomInfo, after: wire.RoomInfo, me: number | undefined): void {
  // A list that is cut short does not show who has come or gone.
  if ([before, after].some(({ players, playerCount }) => players.length < playerCount)) return;
  const namesOnlyIn = (one: wire.RoomInfo, other: wire.RoomInfo) =>
    one.players
      .filter(({ entity }) => entity !== me && !other.players.some((player) => player.entity === entity))
      .map(({ name }) => name);
  for (const [verb, names] of Object.entries({
    joined: namesOnlyIn(after, before),
    left: namesOnlyIn(before, after),
  })) {
    if (names.length > 0)
      toast(`${names.length > 2 ? countOf(names.length, "player") : names.join(" and ")} ${verb}`, "", verb);
  }
}
