import { element, makeElement, setText } from "../dom.ts";
import { inviteUrl, type Lobby } from "../lobby.ts";

const copiedMilliseconds = 2000;

/** An unlisted room's code with a link for friends, or else the offer to make such a room. */
export class RoomPanel {
  #room = "";

  constructor(create: (world: string) => void) {
    const worlds = element("worlds", HTMLSelectElement);
    element("create").addEventListener("click", () => {
      element("create").blur(); // or the next jump would press it again
      create(worlds.value);
    });
    worlds.addEventListener("change", () => worlds.blur());
    element("invite").addEventListener("click", () => void this.#copyLink());
  }

  show(room: string, lobby: Lobby | undefined): void {
    const world = lobby?.rooms.find(({ name }) => name === room)?.world;
    const unlisted = room !== "" && lobby !== undefined && world === undefined;
    const offered = !unlisted && lobby?.can_create ? lobby.worlds : [];
    this.#room = room;
    element("invite").hidden = !unlisted;
    setText(element("code"), room);
    element("create").hidden = offered.length === 0;
    const worlds = element("worlds", HTMLSelectElement);
    worlds.hidden = offered.length < 2;
    worlds.replaceChildren(
      ...offered.map((name) => Object.assign(makeElement("option", name), { value: name, selected: name === world })),
    );
  }

  async #copyLink(): Promise<void> {
    element("invite").blur();
    const link = inviteUrl(location.href, this.#room);
    try {
      await navigator.clipboard.writeText(link);
      setText(element("copy"), "Copied");
      setTimeout(() => setText(element("copy"), "Copy link"), copiedMilliseconds);
    } catch {
      // A page without TLS has no clipboard.
      prompt("Send this link to your friends:", link);
    }
  }
}
