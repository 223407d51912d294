import type { Client, Message, wire } from "../../library/index.ts";
import { element, makeElement } from "../dom.ts";
import type { PlayerContext } from "../player_context.ts";
import { formatValue } from "./scoreboard.ts";

const toastMilliseconds = 4000;
const maxToasts = 3;

/** It replaces an earlier one on the same topic. */
export function toast(text: string, className = "", topic = text): void {
  const list = element("toasts");
  const line = makeElement("p", text);
  line.className = className;
  line.dataset.topic = topic;
  for (const old of list.querySelectorAll("p")) if (old.dataset.topic === topic) old.remove();
  if (list.childElementCount >= maxToasts) list.firstElementChild?.remove();
  list.append(line);
  setTimeout(() => line.remove(), toastMilliseconds);
}

// A string is shown alone, and any other value after the message's type.
function showScriptMessage({ type, arg }: wire.ScriptMessage): void {
  const text = formatValue(arg);
  toast(text === "" ? type : typeof arg === "string" ? text : `${type}: ${text}`, "script", type);
}

/** Shows the events that concern the player. */
export function showToastsFor(message: Message, { me, scene }: PlayerContext, { publicState }: Client): void {
  if (message.case === "welcome" && message.value.noticesLost > 0n)
    toast(`You missed ${message.value.noticesLost} messages while you were away`, "refusal");
  if (message.case !== "event") return;
  const { body } = message.value;
  if (body.case === "scriptMessage") showScriptMessage(body.value);
  if (!me) return;
  const nameOf = (id: number) => scene.get(id)?.name ?? "something";
  // A world with a goal has rules that say what a touch means.
  if (body.case === "mobHit" && body.value.player === me.id && !publicState.has("goal"))
    toast(`You touched ${nameOf(body.value.mob)}`);
  if (body.case === "boarded" && body.value.player !== me.id && body.value.vehicle === me.carrier) {
    if (scene.has(body.value.player)) toast(`${nameOf(body.value.player)} came aboard`);
  }
}
