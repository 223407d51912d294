// Health and stuns. A player's health is in `shared`, so the page shows it and other clients could too.
import { dropCargo } from "./cargo.js";
import { onMatchStart } from "./match.js";
import { watchPlayersIn } from "./level.js";
import { sendToBase, teamOf, teams } from "./teams.js";

const fullHealth = 100;
const healingPerSecond = 20;

const stuns = new Map(); // the timer that ends each, by the character's id

const playersAtBase = new Map(teams.map((team) => [team, watchPlayersIn(`${team.name} base`)]));

/** A player's own base heals and protects. */
export const isAtBase = (player) => playersAtBase.get(teamOf(player))?.().includes(player);
export const isStunned = (character) => stuns.has(character.id);

export function stun(character, seconds) {
  stuns.get(character.id)?.cancel();
  character.setMoveSpeedRate(0);
  character.setJumpSpeedRate(0);
  dropCargo(character);
  stuns.set(
    character.id,
    helipad.after(seconds, () => endStun(character)),
  );
}

function endStun(character) {
  stuns.delete(character.id);
  dropCargo(character); // what it has grabbed again meanwhile
  character.resetPlayerEffects();
}

export function hurt(player, damage, cause) {
  player.shared.health = Math.max(player.shared.health - damage, 0);
  player.send("hurt", player.shared.health > 0 ? `Hit by ${cause}` : `Knocked out by ${cause}`);
  if (player.shared.health > 0) return;
  dropCargo(player);
  sendToBase(player);
  restore(player);
}

function restore(player) {
  player.shared.health = fullHealth;
}

helipad.onJoin(restore);
onMatchStart(() => helipad.players().forEach(restore));

helipad.every(1, () => {
  for (const player of helipad.players().filter(isAtBase))
    player.shared.health = Math.min(player.shared.health + healingPerSecond, fullHealth);
});
