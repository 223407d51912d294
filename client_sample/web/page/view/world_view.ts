import type { Object3D } from "three";
import type { Entity, Terrain } from "../../library/index.ts";
import { add, attitude, inverse, multiply, rotate, up, vec, yawOf, type Vec3 } from "../../library/math.ts";
import type { Plane } from "../../library/geometry/plane.ts";
import { sizeOf } from "../geometry/colliders.ts";
import { isHelicopter, modelOf } from "../models.ts";
import type { PlayerContext } from "../player_context.ts";
import { fogEnd, uniforms } from "./atmosphere.ts";
import { PrimitiveRenderer } from "./primitive_renderer.ts";
import { drawCharacter } from "./character.ts";
import { drawCabin, drawRotor, drawSkid, drawTail, drawWholeHelicopter, Rotor } from "./helicopter.ts";
import { LevelBatch } from "./level_batch.ts";
import { MeshRenderer } from "./mesh_renderer.ts";
import { colorOf, ledgeColor } from "./palette.ts";
import { ladder, patterns, props } from "./props.ts";
import { drawRope } from "./ropes.ts";
import { Pattern } from "./surface_material.ts";
import { TileRenderer } from "./tile_renderer.ts";
import { foamWidth } from "./water.ts";

const noSea = -1e9;
const endlessSea = 500; // metres across, from which it is drawn to the horizon
const inset = 0.01; // keeps a part's faces from flickering against its parent's

function patternOf({ kind, description }: Entity, size: Vec3): Pattern {
  const type = description.shape?.type;
  if (kind === "crate") return type === "box" ? Pattern.crate : Pattern.segments;
  if (type === "sphere" || type === "capsule" || Math.min(size.x, size.z) < 2.5) return Pattern.plain;
  if (kind === "platform" || (kind === "solid" && description.parent !== undefined && type === "box"))
    return Pattern.deck;
  return kind === "solid" && description.parent === undefined ? Pattern.paving : Pattern.plain;
}

/** The size of its box along a wall, upwards, and out of the wall. */
function extentOn({ pose }: Plane, { rotation, description }: Entity): Vec3 {
  const { x, y, z } = sizeOf(description.shape);
  const edges = [vec(x), vec(0, y), vec(0, 0, z)].map((edge) =>
    rotate(multiply(inverse(pose.rotation), rotation), edge),
  );
  const span = (axis: keyof Vec3) => edges.reduce((sum, edge) => sum + Math.abs(edge[axis]), 0);
  return vec(span("x"), span("y"), span("z"));
}

/** A character that jumps up through a ledge passes in front of it. */
function moveBehindPlayer(entity: Entity, wall: Plane): Entity {
  if (!entity.description.oneWay) return entity;
  const back = vec(0, 0, Math.min(0, 0.1 - extentOn(wall, entity).z / 2));
  return { ...entity, position: add(entity.position, rotate(wall.pose.rotation, back)) };
}

/** Draws each entity of a scene as the model that suits it. */
export class WorldView {
  readonly #primitives: PrimitiveRenderer;
  readonly #tiles: TileRenderer;
  readonly #meshes: MeshRenderer;
  #rotors = new Map<number, Rotor>();

  constructor(parent: Object3D) {
    this.#primitives = new PrimitiveRenderer(parent);
    const level = new LevelBatch(parent);
    this.#tiles = new TileRenderer(level);
    this.#meshes = new MeshRenderer(level);
  }

  update(context: PlayerContext, terrain: Terrain, focus: Vec3, now: number, seconds: number): void {
    const { scene, joints, piloted, wall } = context;
    const rotors = new Map<number, Rotor>();
    const withParts = new Set<number | undefined>();
    let sea: Entity | undefined;
    for (const entity of scene.values()) {
      withParts.add(entity.description.parent);
      if (isHelicopter(entity)) rotors.set(entity.id, this.#rotors.get(entity.id) ?? new Rotor(entity.id));
      else if (entity.kind !== "character" && modelOf(entity) === "water") sea ??= entity;
    }
    for (const [id, rotor] of (this.#rotors = rotors)) rotor.advance(piloted.has(id), seconds);
    uniforms.seaLevel.value = sea && !wall ? sea.position.y + sizeOf(sea.description.shape).y / 2 : noSea;

    for (const entity of scene.values()) {
      if (entity.kind === "character")
        drawCharacter(this.#primitives, entity, context.heightOf(entity), scene.get(entity.carrier), now);
      else if (entity.kind === "trigger") this.#drawTrigger(entity);
      else if (!wall || !this.#drawInSideView(entity, wall))
        this.#draw(wall ? moveBehindPlayer(entity, wall) : entity, withParts.has(entity.id), now);
    }
    for (const joint of joints.values()) if (joint.type === "rope") drawRope(this.#primitives, joint, scene);
    this.#primitives.flush();
    this.#meshes.flush();
    this.#tiles.update(terrain, focus, wall !== undefined, now, seconds);
  }

  /** What would be seen edge-on, or would hide the player, is drawn flat behind it. False for anything else. */
  #drawInSideView(entity: Entity, wall: Plane): boolean {
    const isWater = modelOf(entity) === "water";
    if (!isWater && !entity.description.climbable) return false;
    const size = extentOn(wall, entity);
    const position = wall.toWorld({ ...wall.toPixels(entity.position), z: isWater ? -0.55 : -0.4 });
    this.#primitives.setFrame({ position, rotation: wall.pose.rotation });
    if (isWater) this.#primitives.draw("box", colorOf(entity), vec(size.x, size.y, 0.05));
    else ladder(this.#primitives, entity.description.color ?? ledgeColor, vec(Math.max(size.x, 0.6), size.y, 0.1), 0);
    return true;
  }

  #draw(entity: Entity, hasParts: boolean, now: number): void {
    const primitives = this.#primitives;
    const { id, description } = entity;
    const [model, color, size] = [modelOf(entity), colorOf(entity), sizeOf(description.shape)];
    const rotor = this.#rotors.get(description.parent ?? id);
    const prop = description.climbable && Math.min(size.x, size.z) < 0.5 ? ladder : props.get(model);
    primitives.setFrame(entity);
    if (rotor && isHelicopter(entity)) {
      if (hasParts) drawCabin(primitives, color, size);
      else drawWholeHelicopter(primitives, color, size, rotor);
    } else if (rotor && model === "rotor") drawRotor(primitives, Math.max(size.x, size.z), rotor);
    else if (rotor && model === "tail") drawTail(primitives, color, size, rotor);
    else if (rotor && model === "skid")
      drawSkid(primitives, color, size, Math.sign(description.motion?.position[0] ?? 0));
    else if (model === "water") this.#drawWater(color, size);
    else if (prop) prop(primitives, color, size, now);
    else if (description.shape?.triangles.length)
      this.#meshes.draw(
        description.shape,
        entity,
        color,
        entity.kind === "solid" && description.parent === undefined ? Pattern.grid : Pattern.plain,
      );
    else {
      const height = description.parent === undefined ? size.y : Math.max(size.y - 2 * inset, size.y * 0.9);
      this.#drawShape(
        description.shape?.type,
        color,
        vec(size.x, height, size.z),
        patterns.get(model) ?? patternOf(entity, size),
      );
      this.#drawFoam(entity, size);
    }
  }

  /** Only one that has a colour is meant to be seen. */
  #drawTrigger(entity: Entity): void {
    const { shape, color } = entity.description;
    if (color === undefined) return;
    this.#primitives.setFrame(entity);
    this.#primitives.draw(shape?.type === "box" ? "zone" : "disc", colorOf(entity), sizeOf(shape));
  }

  #drawWater(color: number, { x, y, z }: Vec3): void {
    const margin = Math.min(x, z) >= endlessSea ? 2 * fogEnd : 0;
    this.#primitives.draw("water", color, vec(x + margin, 1, z + margin), { at: vec(0, y / 2) });
  }

  #drawShape(type: string | undefined, color: number, size: Vec3, pattern: Pattern): void {
    if (type !== "capsule") {
      this.#primitives.draw(type === "sphere" || type === "cylinder" ? type : "box", color, size, { pattern });
      return;
    }
    const shaft = Math.max(size.y - size.x, 1e-3);
    this.#primitives.draw("cylinder", color, vec(size.x, shaft, size.x), { pattern });
    for (const end of [-1, 1])
      this.#primitives.draw("sphere", color, vec(size.x, size.x, size.x), { at: vec(0, (end * shaft) / 2), pattern });
  }

  #drawFoam({ position, rotation, description }: Entity, size: Vec3): void {
    const level = uniforms.seaLevel.value;
    if (Math.abs(position.y - level) > size.y / 2 || rotate(rotation, up).y < 0.99) return;
    this.#primitives.setFrame({
      position: vec(position.x, level + 0.02, position.z),
      rotation: attitude(yawOf(rotation)),
    });
    // The foam's shader takes any pattern to mean a round outline.
    const pattern = description.shape?.type === "box" ? Pattern.plain : Pattern.segments;
    this.#primitives.draw("foam", 0xffffff, vec(size.x + 2 * foamWidth, 1, size.z + 2 * foamWidth), { pattern });
  }
}
