// Guards are bots. They walk their round, and chase whoever is on the island.
import { hurt, isStunned } from "./health.js";
import { levelOffset, positionOf, watchPlayersIn } from "./level.js";
import { isPlaying } from "./match.js";

const guardCount = 2;
const [sight, reach] = [14, 2.2];
const [patrolPace, chasePace] = [0.4, 0.9]; // of a player's walking speed
const [damage, secondsBetweenHits] = [25, 0.8];

const round = helipad.path("patrol");
const intruders = watchPlayersIn("guarded area");

const guards = Array.from({ length: guardCount }, (_, index) => {
  const progress = (round.length * index) / guardCount;
  const bot = helipad.createBot(`guard ${index + 1}`, round.sample(progress).position);
  bot.shared.color = "#22252e";
  return { bot, progress, nextHit: 0 };
});

function walk(bot, offset, pace) {
  if (offset.length() > 0.1) bot.look(Quaternion.lookRotation(offset));
  bot.steer(new Vector2(0, pace));
}

function patrol(guard) {
  const offset = levelOffset(guard.bot, round.sample(guard.progress).position);
  if (offset.length() < 2) guard.progress = (guard.progress + 2) % round.length;
  walk(guard.bot, offset, patrolPace);
}

function chase(guard, { player, offset }) {
  const isInReach = positionOf(player).sub(positionOf(guard.bot)).length() < reach;
  walk(guard.bot, offset, isInReach ? 0 : chasePace);
  if (!isInReach || helipad.time < guard.nextHit) return;
  guard.nextHit = helipad.time + secondsBetweenHits;
  hurt(player, damage, "a guard");
}

function nearestIntruder({ bot }) {
  return intruders()
    .map((player) => ({ player, offset: levelOffset(bot, positionOf(player)) }))
    .filter(({ offset }) => offset.length() < sight)
    .sort((a, b) => a.offset.length() - b.offset.length())[0];
}

helipad.every(0.1, () => {
  for (const guard of guards) {
    const isDown = isStunned(guard.bot);
    guard.bot.shared.label = isDown ? "stunned" : "guard";
    guard.bot.hold("crouch", isDown);
    if (isDown) continue;
    guard.bot.resetPlayerEffects(); // a restore loses the timer that would end a stun
    const target = isPlaying() && nearestIntruder(guard);
    if (target) chase(guard, target);
    else patrol(guard);
  }
});
