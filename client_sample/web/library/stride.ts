// Carries the player's character on from the server's newest report, by the inputs that the report has yet to show.
// It is a guess for a fraction of a second: it knows walls and landings, but no steps, ledges or pushing.
import { velocityAt, type Placement, type Stance } from "./entity.ts";
import {
  add,
  along,
  attitude,
  clamp,
  isZero,
  length,
  normalized,
  scale,
  shortest,
  sub,
  up,
  vec,
  yawAlong,
  yawOf,
  zero,
  type Vec3,
} from "./math.ts";
import { gapTo, normalAt, type Solid } from "./solids.ts";
import type * as wire from "./wire.ts";

/** What the player asked for from a tick on. */
export interface Intent {
  tick: number;
  /** The steer in the world's axes. */
  wish: Vec3;
  climb: number;
  jump: boolean;
}

/** A report, with the surroundings held still as they were then. */
export interface Footing {
  tick: number;
  body: Placement;
  deck: Placement | undefined;
  solids: readonly Solid[];
}

export interface Rules {
  character: wire.CharacterSettings;
  gravity: number;
  tickRate: number;
}

export const longestGuessSeconds = 0.5;
const turningSpeed = 10;
const idle: Intent = { tick: 0, wish: zero, climb: 0, jump: false };

class Walker {
  feet: Vec3;
  yaw: number;
  stance: Stance | undefined;
  /** Apart from the deck's, and from walking. */
  momentum = zero;
  walking = zero;
  readonly #rules: Rules;
  readonly #footing: Footing;

  constructor(footing: Footing, rules: Rules, last: Intent) {
    const { body, deck } = footing;
    this.#rules = rules;
    this.#footing = footing;
    this.feet = body.position;
    this.yaw = yawOf(body.rotation);
    this.stance = body.stance;
    const own = deck ? sub(body.velocity, velocityAt(deck, body.position)) : body.velocity;
    if (body.stance === "airborne") this.momentum = along(own, last.wish, -rules.character.walkSpeed);
    else if (body.stance === "grounded") this.momentum = vec(0, own.y); // on a slope
  }

  jump(): void {
    if (this.stance === "airborne") return;
    this.stance = "airborne";
    this.momentum = vec(0, this.#rules.character.jumpSpeed);
  }

  step({ wish, climb }: Intent, seconds: number): void {
    const { character, gravity } = this.#rules;
    this.walking = this.stance === "climbing" ? vec(0, climb * character.climbSpeed) : scale(wish, character.walkSpeed);
    const pull = vec(0, this.stance === "airborne" ? gravity * seconds : 0);
    const velocity = add(along(this.momentum, pull, 0.5), this.walking);
    this.feet = along(this.feet, velocity, seconds);
    this.momentum = add(this.momentum, pull);
    if (this.stance === "climbing") return;
    if (!isZero(wish)) this.yaw += shortest(yawAlong(wish) - this.yaw) * Math.min(1, turningSpeed * seconds);
    for (const solid of this.#footing.solids) {
      if (this.stance === "airborne" && velocity.y < 0) this.#land(solid, -velocity.y * seconds);
      this.#keepOut(solid, character.stepHeight + character.radius);
      this.#keepOut(solid, character.height - character.radius);
    }
  }

  #land(solid: Solid, fallen: number): void {
    const { radius, maxSlope } = this.#rules.character;
    // From where it was, as a long fall can end deep inside.
    const ball = along(this.feet, up, radius + fallen);
    const gap = gapTo(solid, ball) - radius;
    if (gap > fallen || normalAt(solid, ball).y < Math.cos(maxSlope)) return;
    this.feet = along(this.feet, up, fallen - gap);
    this.stance = "grounded";
    this.momentum = this.#footing.deck ? zero : solid.velocity;
  }

  #keepOut(solid: Solid, height: number): void {
    const { radius } = this.#rules.character;
    const ball = along(this.feet, up, height);
    const overlap = radius - gapTo(solid, ball);
    if (overlap <= 0) return;
    const normal = normalAt(solid, ball);
    const level = vec(normal.x, 0, normal.z);
    if (length(level) > 0.5) this.feet = along(this.feet, normalized(level), Math.min(overlap, radius));
  }
}

/** Where the character will be at `tick`, in the surroundings of the footing. */
export function stride(footing: Footing, intents: readonly Intent[], rules: Rules, tick: number): Placement {
  const intentAt = (at: number) => intents.findLast((intent) => intent.tick <= at) ?? idle;
  const walker = new Walker(footing, rules, intentAt(footing.tick - 1));
  const end = clamp(tick, footing.tick, footing.tick + longestGuessSeconds * rules.tickRate);
  for (let at = footing.tick; at < end; at++) {
    const intent = intentAt(at);
    if (intent.jump && intent.tick === at) walker.jump();
    walker.step(intent, Math.min(1, end - at) / rules.tickRate);
  }
  const { body, deck } = footing;
  const velocity = add(add(walker.momentum, walker.walking), deck ? velocityAt(deck, walker.feet) : zero);
  return { ...body, position: walker.feet, rotation: attitude(walker.yaw), velocity, stance: walker.stance };
}
