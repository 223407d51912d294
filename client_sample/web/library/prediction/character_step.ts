// Moves the player's character on from the newest snapshot, by the inputs that the server has not yet applied.
// It is an approximation for a fraction of a second: it handles walls, floors, steps and ledges, but no pushing.
import { velocityAt, type Placement, type Stance } from "../entity.ts";
import type { TickInput } from "./walk_input.ts";
import {
  floorsNear,
  supportsFromAbove,
  ladderAt,
  contactMargin,
  offsetIntoLadder,
  type Floor,
} from "./floor_queries.ts";
import {
  add,
  along,
  attitude,
  clamp,
  dot,
  isZero,
  length,
  normalized,
  rotate,
  scale,
  shortest,
  sub,
  up,
  vec,
  yawAlong,
  yawOf,
  zero,
  type Vec3,
} from "../math.ts";
import { sidePlaneOf } from "../geometry/plane.ts";
import { distanceTo, normalAt, convexPiecesNear, type SceneCollider } from "../geometry/colliders.ts";
import type * as wire from "../wire.ts";

/** Where a prediction starts: the character's state in a snapshot, with the colliders around it at that tick. */
export interface PredictionBase {
  tick: number;
  body: Placement;
  deck: Placement | undefined;
  colliders: readonly SceneCollider[];
}

export interface MovementSettings {
  character: wire.CharacterSettings;
  gravity: number;
  tickRate: number;
}

export const maxPredictionSeconds = 0.5;
const turningSpeed = 10;
const dropDepth = 0.01;
const standingSlack = 0.02;
const minLandingNormalY = 0.3;
const maxMoveInRadii = 0.3;
const maxMoves = 32;
const noInput: TickInput = { tick: 0, wish: zero, climb: 0, jump: false };

class PredictedCharacter {
  feet: Vec3;
  yaw: number;
  stance: Stance | undefined;
  /** Apart from the deck's, and from walking. */
  momentum = zero;
  walking = zero;
  readonly #settings: MovementSettings;
  readonly #character: wire.CharacterSettings;
  /** Out of the wall that it keeps to, if any. */
  readonly #normal: Vec3;
  /** In the frame of the deck. */
  #colliders: readonly SceneCollider[];
  /** Unknown if what it stands on has not been described. It then goes on as it went. */
  #floor: Floor | undefined;
  #mayClimb: boolean;

  constructor({ body, deck, colliders }: PredictionBase, settings: MovementSettings, last: TickInput) {
    const wall = sidePlaneOf(settings.character);
    this.#settings = settings;
    this.#character = settings.character;
    this.#normal = wall ? rotate(wall.pose.rotation, vec(0, 0, 1)) : zero;
    // What lies beside a turning deck is treated as still, since its relative motion is not linear.
    const relative = (velocity: Vec3) => (deck && !isZero(deck.spin) ? zero : sub(velocity, deck?.velocity ?? zero));
    this.#colliders = colliders.map((collider) => ({ ...collider, velocity: relative(collider.velocity) }));
    this.feet = body.position;
    this.yaw = yawOf(body.rotation);
    this.stance = body.stance;
    const own = deck ? sub(body.velocity, velocityAt(deck, body.position)) : body.velocity;
    this.#mayClimb = wall !== undefined && (body.stance !== "airborne" || own.y <= 0);
    if (body.stance === "airborne") {
      // A wall that it is steered into hides how much of its speed is walking.
      const blocked = this.#contacts(4 * contactMargin).some(({ normal }) => dot(normal, last.wish) < -0.1);
      this.momentum = blocked ? vec(0, own.y) : along(own, last.wish, -settings.character.walkSpeed);
    } else if (body.stance === "grounded") {
      this.#floor = floorsNear(this.#colliders, this.#character, this.feet, 0.05, 0.05)[0];
      if (!this.#floor) this.momentum = vec(0, own.y);
    }
  }

  jump({ down }: TickInput): void {
    if (this.stance === "airborne") return;
    const drops = this.stance === "grounded" && down === true && this.#floor?.collider.oneWay === true;
    if (drops) this.feet = along(this.feet, up, -dropDepth);
    this.#mayClimb &&= this.stance !== "climbing";
    this.stance = "airborne";
    this.momentum = vec(0, drops ? 0 : this.#character.jumpSpeed);
  }

  step({ wish, climb, leavesLadder }: TickInput, seconds: number): void {
    const { climbSpeed, walkSpeed } = this.#character;
    this.#colliders = this.#colliders.map((collider) =>
      isZero(collider.velocity)
        ? collider
        : { ...collider, position: along(collider.position, collider.velocity, seconds) },
    );
    if (leavesLadder && this.stance === "climbing") this.stance = "airborne";
    if (this.#grabsLadder(climb)) [this.stance, this.momentum] = ["climbing", zero];
    this.walking = this.stance === "climbing" ? vec(0, climb * climbSpeed) : scale(wish, walkSpeed);
    const pull = vec(0, this.stance === "airborne" ? this.#settings.gravity * seconds : 0);
    const motion = scale(add(along(this.momentum, pull, 0.5), this.walking), seconds);
    this.feet = add(this.feet, motion);
    this.momentum = add(this.momentum, pull);
    const sideView = !isZero(this.#normal);
    if (!isZero(wish) && (sideView || this.stance !== "climbing"))
      this.yaw += shortest(yawAlong(wish) - this.yaw) * (sideView ? 1 : Math.min(1, turningSpeed * seconds));
    if (this.stance === "climbing") {
      if (sideView) this.#alignWithLadder(Math.abs(motion.y));
      this.#endClimb(motion.y);
      return;
    }
    const slope = Math.hypot(motion.x, motion.z) * Math.min(Math.tan(this.#character.maxSlope), 20) + contactMargin;
    if (this.stance === "airborne") this.#moveInAir(motion, slope, seconds);
    else this.#snapToGround(motion, slope);
    this.#resolveOverlaps("level");
  }

  /** The fall slides along what it meets, and the walking after it gets no lift from a steep slope. */
  #moveInAir(motion: Vec3, slope: number, seconds: number): void {
    this.#land(motion, slope, seconds);
    if (this.stance !== "airborne") return;
    const walked = scale(this.walking, seconds);
    this.feet = sub(this.feet, walked);
    this.#resolveOverlaps("any way");
    this.feet = add(this.feet, walked);
  }

  #grabsLadder(climb: number): boolean {
    if (!this.#mayClimb || this.stance === "climbing" || climb === 0) return false;
    if (climb < 0) return this.stance === "grounded" && this.#floor?.collider.passable === true;
    return ladderAt(this.#colliders, this.#character.radius, this.feet) !== undefined;
  }

  #alignWithLadder(limit: number): void {
    const ladder = ladderAt(this.#colliders, this.#character.radius, this.feet);
    const way = ladder?.passable ? this.#alongWall(offsetIntoLadder(ladder, this.#character.radius, this.feet)) : zero;
    this.feet = along(this.feet, normalized(way), Math.min(length(way), limit));
  }

  #alongWall(vector: Vec3): Vec3 {
    return along(vector, this.#normal, -dot(vector, this.#normal));
  }

  /** At the ladder's top, or on the floor at its foot. */
  #endClimb(rise: number): void {
    const floor = floorsNear(this.#colliders, this.#character, this.feet, Math.max(-rise, 0), Math.max(rise, 0)).find(
      ({ collider }) => (rise > 0 ? collider.passable : rise < 0 && !collider.passable && !collider.oneWay),
    );
    if (floor) this.#standOn(floor);
  }

  #land(motion: Vec3, slope: number, seconds: number): void {
    if (motion.y >= 0) return;
    const before = sub(this.feet, motion);
    // From where it was, as a long fall can end deep inside, and from higher still for a floor that rises.
    const floor = floorsNear(this.#colliders, this.#character, this.feet, slope - motion.y + 0.1, 0).find((found) => {
      const from = along(before, found.collider.velocity, seconds);
      const holds = supportsFromAbove(this.#colliders, found, this.#character.radius, from, contactMargin);
      return holds && found.up >= minLandingNormalY && found.height <= from.y + slope;
    });
    if (floor) this.#standOn(floor);
  }

  #snapToGround(motion: Vec3, slope: number): void {
    const { stepHeight, radius } = this.#character;
    const [reach, before] = [stepHeight + slope, sub(this.feet, vec(motion.x, 0, motion.z))];
    const floor = floorsNear(this.#colliders, this.#character, this.feet, reach, reach).find(
      (found) =>
        found.contact <= this.feet.y + reach &&
        supportsFromAbove(this.#colliders, found, radius, before, standingSlack),
    );
    if (floor) this.#standOn(floor);
    else if (this.#floor) this.stance = "airborne";
  }

  #standOn(floor: Floor): void {
    this.feet = vec(this.feet.x, floor.height, this.feet.z);
    this.stance = "grounded";
    this.momentum = floor.collider.velocity;
    this.#floor = floor;
  }

  /** The colliders within `margin` of three spheres, at the foot, the waist and the head. */
  #contacts(margin: number): { collider: SceneCollider; height: number; gap: number; normal: Vec3 }[] {
    const { radius, height: tall } = this.#character;
    return [radius, tall / 2, tall - radius].flatMap((height) => {
      const ball = along(this.feet, up, height);
      return convexPiecesNear(this.#colliders, ball, radius + margin)
        .filter(({ passable, oneWay }) => !passable && !oneWay)
        .map((collider) => {
          const normal = normalized(this.#alongWall(normalAt(collider, ball)));
          return { collider, height, gap: distanceTo(collider, ball), normal };
        });
    });
  }

  #resolveOverlaps(way: "level" | "any way"): void {
    const { radius, maxSlope } = this.#character;
    // The deepest first, or the corners of a wall's other tiles would catch it.
    for (const { collider, height, normal } of this.#contacts(-contactMargin / 5).sort((a, b) => a.gap - b.gap)) {
      const overlap = Math.min(radius - distanceTo(collider, along(this.feet, up, height)), radius);
      if (overlap < contactMargin / 5) continue;
      const level = vec(normal.x, 0, normal.z);
      if (way === "any way") {
        this.feet = along(this.feet, normal, overlap);
        this.momentum = along(this.momentum, normal, Math.max(0, -dot(this.momentum, normal)));
      } else if (normal.y < Math.cos(maxSlope) && length(level) > 0.3) {
        this.feet = along(this.feet, level, overlap / dot(level, level));
      }
    }
  }
}

/** Where the character will be at `tick`, among the colliders of `base`. */
export function predictCharacter(
  base: PredictionBase,
  inputs: readonly TickInput[],
  settings: MovementSettings,
  tick: number,
): Placement {
  const inputAt = (at: number) => inputs.findLast((input) => input.tick <= at) ?? noInput;
  const character = new PredictedCharacter(base, settings, inputAt(base.tick - 1));
  const end = clamp(tick, base.tick, base.tick + maxPredictionSeconds * settings.tickRate);
  for (let at = base.tick; at < end; at++) {
    const input = inputAt(at);
    if (input.jump && input.tick === at) character.jump(input);
    const seconds = Math.min(1, end - at) / settings.tickRate;
    // In short moves, as the server takes them: a long one would pass a fence, or take two stairs for one too high.
    const run = character.stance === "grounded" ? length(input.wish) * settings.character.walkSpeed * seconds : 0;
    const moves = clamp(Math.ceil(run / (maxMoveInRadii * settings.character.radius)), 1, maxMoves);
    for (let move = 0; move < moves; move++) character.step(input, seconds / moves);
  }
  const { body, deck } = base;
  const velocity = add(add(character.momentum, character.walking), deck ? velocityAt(deck, character.feet) : zero);
  return { ...body, position: character.feet, rotation: attitude(character.yaw), velocity, stance: character.stance };
}
