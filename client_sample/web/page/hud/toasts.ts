import type { wire } from "../../library/index.ts";
import { element, make } from "../dom.ts";
import type { Situation } from "../situation.ts";

const milliseconds = 4000;
const most = 3;

function toast(text: string, className = ""): void {
  const list = element("toasts");
  const line = make("p", text);
  line.className = className;
  for (const old of [...list.children]) if (old.textContent === text) old.remove();
  if (list.childElementCount >= most) list.firstElementChild?.remove();
  list.append(line);
  setTimeout(() => line.remove(), milliseconds);
}

/** Shows refusals, and the events that concern the player. */
export function announce(message: wire.ServerMessage["body"], { me, scene }: Situation): void {
  if (message.case === "refusal") {
    const { message: kind, count, detail } = message.value;
    toast(`Refused ${kind}${count > 1 ? ` × ${count}` : ""}: ${detail}`, "refusal");
  }
  if (message.case !== "event" || !me) return;
  const { body } = message.value;
  const nameOf = (id: number) => scene.get(id)?.name ?? "something";
  if (body.case === "mobHit" && body.value.player === me.id) toast(`You touched ${nameOf(body.value.mob)}`);
  if (body.case === "boarded" && body.value.player !== me.id && body.value.vehicle === me.carrier) {
    toast(`${nameOf(body.value.player)} came aboard`);
  }
}
