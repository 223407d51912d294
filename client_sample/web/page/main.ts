import { element } from "./dom.ts";
import { Game } from "./game.ts";
import { showDialog } from "./hud/dialog.ts";

const canvas = element("view", HTMLCanvasElement);
// Before joining, so that a browser that cannot draw leaves no character standing about.
const context = canvas.getContext("webgl2", { alpha: false, antialias: true, powerPreference: "high-performance" });
if (context) {
  new Game(canvas, context).run();
} else {
  document.body.replaceChildren(element("notice"));
  showDialog(
    "This page needs WebGL 2",
    "Turn on hardware acceleration in the browser's settings, or try another browser.",
  );
}
