// What has happened, in a player's words.
import { wire, type ClientOptions, type Ending } from "../../library/index.ts";
import type { ServerStatus } from "./lobby.ts";
import { resumeSeconds } from "./visit.ts";

const Reason = wire.Goodbye_Reason;

export interface Explanation {
  title: string;
  detail: string;
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (text === "" || /[.!?…]$/.test(text) ? "" : ".");
}

// The server words these for developers. Any other text, such as a script's, is shown as it is.
const rewordings: [RegExp, string][] = [
  [/^there is no vehicle in sight/, "There is nothing to board here."],
  [/^there is nothing to (interact with|grab) in sight/, "There is nothing here to $1."],
  [/^(the vehicle|it) is not in sight/, "That is out of reach."],
  [/^entity \d+ |^there is no entity/, "Nothing happens."],
  [/^already seated/, "You are on board already."],
  [/^not seated/, "You are not on board anything."],
  [/^already holding/, "Your hands are full."],
  [/^not (holding|using) anything/, "You are not holding anything."],
  [/^a name is at most (\d+) bytes/, "That name is too long. It can have $1 letters, or fewer with accents or emoji."],
  [/^a name cannot hold control/, "That name has a character that cannot be shown."],
];

export function inPlayersWords(detail: string): string {
  for (const [pattern, words] of rewordings) {
    const match = pattern.exec(detail);
    if (match) return match[0].replace(pattern, words);
  }
  return sentence(detail);
}

/** Nothing for one that the player cannot have meant, or that a goodbye will explain. */
export function explainRefusal({ message, reason, detail }: wire.Refusal): string | undefined {
  if (["join", "steer", "camera", "buttons", "tile_query"].includes(message)) return undefined;
  if (reason === wire.Refusal_Reason.RATE_LIMIT_EXCEEDED) return "That was too fast. Try again in a moment.";
  return inPlayersWords(detail);
}

/** Why a join with these options has failed, or a session has ended. */
export function explainEnding({ reason, detail }: Ending, { room, create, spectate }: ClientOptions): Explanation {
  switch (reason) {
    case Reason.SERVER_FULL:
      if (create !== undefined)
        return {
          title: "Could not make a room",
          detail: "The server has no space for another room of yours just now.",
        };
      if (spectate) return { title: "Could not spectate", detail: "The room has no place for another spectator." };
      return {
        title: "The room is full",
        detail: "Every place in the room is taken. Try again when someone has left.",
      };
    case Reason.NO_SUCH_ROOM:
      if (create !== undefined) return { title: "No such world", detail: `The server has no world "${create}".` };
      return {
        title: "No such room",
        detail: `There is no room "${room ?? ""}". Check the code, or ask for a new one.`,
      };
    case Reason.ROOM_CLOSED:
      return { title: "The room was closed", detail: sentence(detail) };
    case Reason.REMOVED:
      return { title: "You were removed", detail: sentence(detail) };
    case Reason.REFUSED:
    case Reason.NAME_TAKEN:
      return { title: "Could not join", detail: sentence(detail) };
    case Reason.ACCESS_DENIED:
      return { title: "Access denied", detail: sentence(detail) };
    case Reason.REPLACED:
      return { title: "You are playing elsewhere", detail: "Another tab or device has taken over your character." };
    case Reason.SHUTTING_DOWN:
      return { title: "Waiting for the server…", detail: "It is shutting down. You will join again when it is back." };
    case Reason.REASON_UNSPECIFIED:
      return { title: "Waiting for the server…", detail: "It does not answer. You will join as soon as it does." };
    default:
      return { title: "Disconnected", detail: sentence(detail) };
  }
}

/** For a player whose session was lost, and who has joined the same room again. */
export function explainReturn(server: ServerStatus | undefined, isSpectator: boolean): string {
  if (server?.hasRestarted) {
    const kept = server.saves ? "Whatever it had saved is kept" : "It keeps no saves, so the world has started afresh";
    return `The server restarted. ${kept}, and you have joined again.`;
  }
  if (!server || isSpectator) return "The connection was lost, and you have joined again.";
  return `You were away for over ${resumeSeconds} seconds, so your character left. The game went on, and you have joined it again.`;
}

/** For a player whose session was lost, and who finds that the room has gone too. */
export function explainLostRoom(room: string, server: ServerStatus | undefined): Explanation {
  if (!server?.hasRestarted)
    return { title: "The room has closed", detail: `Room ${room} closed while you were away.` };
  const cause = server.saves ? `Room ${room} was not among its saves.` : `It keeps no saves, so room ${room} is gone.`;
  return { title: "The server restarted", detail: cause };
}
