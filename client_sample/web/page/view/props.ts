// Models that fill a shape's box. An entity picks one by `data.model`, or by the last word of its name.
import { attitude, vec, type Vec3 } from "../../library/math.ts";
import type { PrimitiveRenderer } from "./primitive_renderer.ts";
import { dark, white } from "./palette.ts";
import { Pattern } from "./surface_material.ts";

type DrawProp = (primitives: PrimitiveRenderer, color: number, size: Vec3, now: number) => void;

const sides = [-1, 1];

function eyes(primitives: PrimitiveRenderer, width: number, at: Vec3): void {
  for (const side of sides) {
    primitives.draw("sphere", white, vec(width, width, width), { at: vec(side * at.x, at.y, at.z) });
    primitives.draw("sphere", dark, vec(width / 2, width / 2, width / 2), {
      at: vec(side * at.x, at.y, at.z - width * 0.35),
    });
  }
}

/** Its rungs run along the wider of its level sides. */
export const ladder: DrawProp = (primitives, color, { x, y, z }) => {
  const width = Math.max(x, z) * 0.8;
  const across = (offset: number, height = 0) => (x >= z ? vec(offset, height, 0) : vec(0, height, offset));
  const rungs = Math.min(Math.ceil(y / 0.35), 200);
  for (const side of sides) primitives.draw("box", color, vec(0.09, y, 0.09), { at: across((side * width) / 2) });
  for (let rung = 0; rung < rungs; rung++) {
    primitives.draw("box", color, x >= z ? vec(width, 0.06, 0.06) : vec(0.06, 0.06, width), {
      at: across(0, ((rung + 0.5) / rungs - 0.5) * y),
    });
  }
};

const rail: DrawProp = (primitives, color, { x, y, z }) => {
  const gaps = Math.min(Math.ceil(Math.max(x, z) / 1.3), 100);
  const bar = x >= z ? vec(x, 0.08, 0.1) : vec(0.1, 0.08, z);
  for (const height of [0, y / 2 - 0.04]) primitives.draw("box", color, bar, { at: vec(0, height) });
  for (let post = 0; post <= gaps; post++) {
    const share = (post / gaps - 0.5) * 0.98;
    primitives.draw("rod", color, vec(0.08, y, 0.08), { at: x >= z ? vec(share * x) : vec(0, 0, share * z) });
  }
};

const lantern: DrawProp = (primitives, color, { x, y }) => {
  primitives.draw("cylinder", color, vec(x, y * 0.4, x), { at: vec(0, -y * 0.3) });
  primitives.draw("cylinder", 0xffe9a0, vec(x * 0.8, y * 0.5, x * 0.8), {
    at: vec(0, y * 0.15),
    pattern: Pattern.glowing,
  });
  primitives.draw("taper", color, vec(x * 1.25, y * 0.3, x * 1.25), { at: vec(0, y * 0.55) });
};

const beam: DrawProp = (primitives, color, { x }) => {
  for (const side of sides) {
    primitives.draw("ray", color, vec(x / 6, x / 2, x / 6), {
      at: vec((side * x) / 4),
      turn: attitude(0, 0, (side * Math.PI) / 2),
    });
  }
};

const gull: DrawProp = (primitives, color, { x, z }, now) => {
  const flap = 0.15 + Math.sin(now * 6) * 0.4;
  primitives.draw("sphere", color, vec(z * 0.4, z * 0.36, z * 1.3));
  primitives.draw("sphere", 0xffa62b, vec(z * 0.12, z * 0.1, z * 0.35), { at: vec(0, 0, -z * 0.68) });
  for (const side of sides) {
    const at = vec((side * Math.cos(flap) * x) / 4, (Math.sin(flap) * x) / 4);
    primitives.draw("sphere", color, vec(x * 0.55, z * 0.07, z * 0.55), { at, turn: attitude(0, 0, side * flap) });
  }
};

const crab: DrawProp = (primitives, color, { x, y, z }, now) => {
  primitives.draw("sphere", color, vec(x * 0.8, y * 0.65, z));
  eyes(primitives, y * 0.28, vec(x * 0.13, y * 0.4, -z * 0.25));
  for (const side of sides) {
    primitives.draw("sphere", color, vec(x * 0.24, y * 0.35, z * 0.5), {
      at: vec(side * x * 0.4, y * 0.05, -z * 0.55),
    });
    for (const leg of [-1, 0, 1]) {
      const turn = attitude(Math.sin(now * 14 + leg * 2) * 0.35, 0, side * 0.9);
      primitives.draw("rod", color, vec(y * 0.1, y * 0.8, y * 0.1), {
        at: vec(side * x * 0.44, -y * 0.28, leg * z * 0.25),
        turn,
      });
    }
  }
};

/** It faces +X, as a mob on a plane does. */
const creep: DrawProp = (primitives, color, { x, y, z }, now) => {
  const squash = 1 + Math.sin(now * 11) * 0.08;
  primitives.draw("sphere", color, vec(x * squash, (y * 0.9) / squash, z));
  for (const side of sides) {
    primitives.draw("sphere", white, vec(x * 0.36, y * 0.36, z * 0.36), {
      at: vec(x * 0.26, y * 0.28, side * z * 0.18),
    });
    primitives.draw("sphere", dark, vec(x * 0.18, y * 0.18, z * 0.18), {
      at: vec(x * 0.36, y * 0.35, side * z * 0.18),
    });
  }
  for (const leg of [-1, 0, 1]) {
    const turn = attitude(leg * 0.45 + Math.sin(now * 11 + leg * 2) * 0.25, 0, Math.PI / 2);
    primitives.draw("taper", color, vec(z * 0.28, x * 0.7, z * 0.28), {
      at: vec(-x * 0.6, -y * 0.1, leg * z * 0.3),
      turn,
    });
  }
};

const windscreen = (primitives: PrimitiveRenderer, width: number, at: Vec3) =>
  primitives.draw("box", 0xbfe3f5, vec(width, 0.5, 0.05), { at, turn: attitude(0, 0.45) });

/** Its wheels hang below its box, as far as the shipped controller's springs reach. */
const car: DrawProp = (primitives, color, { x, y, z }) => {
  primitives.draw("pillow", color, vec(x, y * 1.1, z));
  primitives.draw("pillow", dark, vec(x * 0.8, y * 0.3, z * 0.36), { at: vec(0, y * 0.42, z * 0.06) });
  windscreen(primitives, x * 0.8, vec(0, y * 0.8, -z * 0.14));
  for (const side of sides) {
    primitives.draw("sphere", 0xffe9a0, vec(0.3, 0.22, 0.2), { at: vec(side * x * 0.28, 0, -z * 0.47) });
    for (const end of sides) {
      const where = { at: vec(side * x * 0.46, -0.36, end * z * 0.33), turn: attitude(0, 0, Math.PI / 2) };
      primitives.draw("cylinder", dark, vec(0.73, 0.3, 0.73), where);
      primitives.draw("cylinder", white, vec(0.36, 0.32, 0.36), where);
    }
  }
};

const boat: DrawProp = (primitives, color, { x, y, z }) => {
  for (const [paint, scale, rise] of [
    [color, 1, 0],
    [0xa9744f, 0.84, 0.1],
  ] as const) {
    primitives.draw("box", paint, vec(x * scale, y * scale, (z / 2) * scale), {
      at: vec(0, rise * y, (z / 4) * scale),
    });
    primitives.draw("cylinder", paint, vec(x * scale, y * scale * 0.99, z * scale), { at: vec(0, rise * y) });
  }
  primitives.draw("pillow", dark, vec(0.45, 0.8, 0.5), { at: vec(0, y * 0.4, z / 2) });
  windscreen(primitives, x * 0.6, vec(0, y * 0.75, -z * 0.3));
};

export const props = new Map<string, DrawProp>(
  Object.entries({ ladder, rail, lantern, beam, gull, crab, creep, car, boat }),
);

/** Models that are only a pattern on the shape. */
export const patterns = new Map<string, Pattern>(
  Object.entries({
    helipad: Pattern.helipad,
    lighthouse: Pattern.stripes,
    warehouse: Pattern.windows,
    bridge: Pattern.windows,
    island: Pattern.ground,
    stack: Pattern.ground,
    crane: Pattern.lattice,
    jib: Pattern.lattice,
  }),
);
