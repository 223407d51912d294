const thing = (name: string, keys: string, x: number) =>
  `[[entity]]\nname = "${name}"\nposition = [${x}, 0.5, -2]\nscript = "thing.js"\n${keys}\n`;

/** A bell, a torch and a cart in reach. Each writes what it hears under its own name in the public state. */
export const scriptedWorld = {
  world: `max_spectators = 1
[[entity]]
name = "ground"
shape = { type = "box", size = [100, 1, 100] }
position = [0, -0.5, 0]
${thing("bell", "", -2)}
${thing("torch", 'kind = "crate"\ngrabbable = true', 0)}
${thing("cart", 'kind = "platform"\nrideable = true\nforward_camera = "camera"', 2)}`,
  scripts: {
    "thing.js": `
      const { name } = helipad.inspect($.itemHandle);
      const shown = helipad.publicState;
      const note = (text) => { shown[name] = (shown[name] ?? "") + text + ";"; };
      if (name === "bell") $.onInteract((player) => {
        note("rung");
        shown.banner = "<u>ding";
        player.send("<i>loot", { "<u>gold": 3 });
      });
      $.onGrab((held) => note(held ? "grab" : "drop"));
      $.onUse((down) => note(down ? "down" : "up"));
      $.onSteer(({ x, y }) => note(x + " " + y));
      $.onSteerAdditionalAxis((value) => note("extra " + value));
      $.onReceive((type, camera) => { shown.heading = Math.round(camera.createEulerAngles().y); }, { player: true });`,
  },
};
