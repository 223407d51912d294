import type { Client, Entity } from "../../library/index.ts";
import { distance, yawOf } from "../../library/math.ts";
import { sizeOf } from "../geometry/colliders.ts";
import { element, formatFixed, setText } from "../dom.ts";
import { load, store } from "../session/storage.ts";

type Rows = Record<string, string | number | undefined>;

const numbers = (value: Readonly<Record<string, number>>, digits = 2) =>
  Object.values(value)
    .map((part) => formatFixed(part, digits))
    .join("  ");

const nameWidth = 11;
const indented = (text: string) => text.replaceAll("\n", `\n${" ".repeat(nameWidth)}`);

const table = (rows: Rows) =>
  Object.entries(rows)
    .flatMap(([name, value]) => (value === undefined ? [] : [name.padEnd(nameWidth) + indented(String(value))]))
    .join("\n");

function stateOf(client: Client, drawn: Entity): Rows {
  const { id, name, kind, description, data, ...state } = client.latest(drawn.id) ?? drawn;
  const nameOf = (other = 0) => (other === 0 ? undefined : (client.latest(other)?.name ?? other));
  const track = description.motion?.track;
  return {
    name,
    id,
    kind,
    shape: `${description.shape?.type ?? ""} ${numbers(sizeOf(description.shape), 1)}`,
    position: numbers(state.position),
    rotation: numbers(state.rotation),
    yaw: formatFixed(yawOf(state.rotation), 2),
    velocity: numbers(state.velocity),
    "drawn off": `${formatFixed(distance(drawn.position, state.position), 2)} m`,
    stance: state.stance,
    carrier: nameOf(state.carrier),
    seat: state.seat,
    parent: nameOf(description.parent),
    path: description.motion?.follow?.path,
    track: track && `${track.times.length} keys in ${formatFixed(track.times.at(-1) ?? 0, 2)} s`,
    progress: state.progress?.toFixed(1),
    mass: description.dynamics?.mass,
    data: data === null ? undefined : JSON.stringify(data),
  };
}

/** The panel of statistics, with the server's state of one entity. */
export class Inspector {
  selected = 0;
  /** A reload of the world or of the page may give the selected entity another id, so its name is kept too. */
  #name = load("sessionStorage", "inspected");
  readonly #list = element("entities", HTMLSelectElement);
  #scene: ReadonlyMap<number, Entity> = new Map();
  #listed = "";

  constructor() {
    this.#list.addEventListener("change", () => this.select(this.#scene.get(Number(this.#list.value))));
  }

  select(entity: Entity | undefined): void {
    [this.selected, this.#name] = [entity?.id ?? 0, entity?.name];
    store("sessionStorage", "inspected", this.#name);
  }

  update(client: Client, scene: ReadonlyMap<number, Entity>, stats: Rows): void {
    if (scene.get(this.selected)?.name !== this.#name && this.#name)
      this.selected = [...scene.values()].find(({ name }) => name === this.#name)?.id ?? this.selected;
    const entity = scene.get(this.selected);
    setText(element("figures"), table(stats));
    setText(element("state"), entity ? table(stateOf(client, entity)) : "");
    if (document.activeElement !== this.#list) this.#fillList(scene);
  }

  #fillList(scene: ReadonlyMap<number, Entity>): void {
    this.#scene = scene;
    const ids = Array.from(scene.values(), ({ id, name }) => `${id} ${name}`).join();
    if (ids !== this.#listed) {
      const entities = [...scene.values()].sort((a, b) => a.name.localeCompare(b.name));
      const options = entities.map(({ id, name, kind }) => new Option(`${name || kind} #${id}`, String(id)));
      this.#list.replaceChildren(new Option("Click an entity, or choose one", "0"), ...options);
    }
    this.#listed = ids;
    this.#list.value = String(scene.has(this.selected) ? this.selected : 0);
  }
}
