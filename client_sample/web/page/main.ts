import { downloadCore } from "./core_module.ts";
import { element } from "./dom.ts";
import { Game } from "./game.ts";
import { showDialog } from "./hud/dialog.ts";

function giveUp(title: string, why: unknown): void {
  document.body.replaceChildren(element("notice"));
  showDialog({ title, detail: why instanceof Error ? why.message : String(why) });
}

const canvas = element("view", HTMLCanvasElement);
// Before joining, so that a browser that cannot draw leaves no character standing about.
const context = canvas.getContext("webgl2", { alpha: false, antialias: true, powerPreference: "high-performance" });
if (context) {
  downloadCore()
    .then(
      () => new Game(canvas, context).run(),
      (error: unknown) => giveUp("Could not load the page's WebAssembly", error),
    )
    .catch((error: unknown) => giveUp("Could not start", error));
} else {
  giveUp("This page needs WebGL 2", "Turn on hardware acceleration in the browser's settings, or try another browser.");
}
