import { BufferGeometry, Float32BufferAttribute } from "three";

const rings = 24;
const sides = 32;

// Between a circle and a square.
const squircle = (value: number) => Math.sign(value) * Math.abs(value) ** 0.72;

function pointAt(ring: number, side: number): number[] {
  const [lengthwise, around] = [(ring / rings) * Math.PI, (side / sides) * 2 * Math.PI];
  const z = -Math.cos(lengthwise) / 2;
  // The nose droops, and the rear rises and narrows to meet the tail.
  const [nose, rear] = [Math.max(0, -z * 2) ** 2, Math.max(0, z * 2) ** 2];
  const radius = (Math.abs(Math.sin(lengthwise)) ** 0.62 / 2) * (1 - 0.42 * rear - 0.08 * nose);
  return [squircle(Math.sin(around)) * radius, squircle(Math.cos(around)) * radius + 0.24 * rear - 0.13 * nose, z];
}

function isGlass(ring: number, side: number): boolean {
  const fromTop = Math.min(side, sides - 1 - side);
  const windscreen = ring >= 1 && ring < 9 && fromTop < 8;
  const door = ring >= 10 && ring < 15 && ring !== 12 && fromTop >= 3 && fromTop < 8;
  return windscreen || door;
}

/** A helicopter's cabin in a unit box: either its panes, or the rest. */
export function fuselage(glass: boolean): BufferGeometry {
  const [points, skin, wanted]: [number[], number[], number[]] = [[], [], []];
  const index = (ring: number, side: number) => ring * sides + (side % sides);
  for (let ring = 0; ring <= rings; ring++) {
    for (let side = 0; side < sides; side++) {
      points.push(...pointAt(ring, side));
      if (ring === rings) continue;
      const [a, b, c, d] = [index(ring, side), index(ring + 1, side), index(ring + 1, side + 1), index(ring, side + 1)];
      skin.push(a, b, c, a, c, d);
      // The hull has an inside, which shows through the panes.
      if (isGlass(ring, side) === glass) wanted.push(a, b, c, a, c, d, ...(glass ? [] : [a, c, b, a, d, c]));
    }
  }
  const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(points, 3));
  geometry.setIndex(skin).computeVertexNormals();
  return geometry.setIndex(wanted);
}
