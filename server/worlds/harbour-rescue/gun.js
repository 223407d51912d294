// The stun gun. It stuns guards and the other team, and makes their vehicles drop their crates.
import { hurt, isAtBase, isStunned, stun } from "./health.js";
import { isPlaying } from "./match.js";
import { teamOf } from "./teams.js";
import { jamWinch } from "./winch.js";

const range = 40;
const reloadSeconds = 0.7;
const damage = 25;
const [playerStunSeconds, guardStunSeconds] = [0.5, 5];
const spread = [0, -2, 2, -4, 4]; // degrees; the first ray that finds a target counts

const reloading = new Set();

// A camera that is behind the player looks a little down, so a shot below the horizon goes level.
function aimOf(player) {
  const aim = new Vector3(0, 0, 1).applyQuaternion(helipad.inspect(player).camera ?? player.getRotation());
  return aim.set(aim.x, Math.max(aim.y, 0), aim.z).normalize();
}

const isEnemy = (handle, team) => handle?.isBot || (handle && ![team, undefined].includes(teamOf(handle)));

function hit(target, shooter) {
  if (target.type === "item") return jamWinch(target);
  if (isAtBase(target)) return;
  stun(target, target.isBot ? guardStunSeconds : playerStunSeconds);
  if (!target.isBot) hurt(target, damage, shooter.userDisplayName);
}

helipad.onButton((player, name, down) => {
  if (name !== "fire" || !down || !isPlaying()) return;
  if (player.stance === "seated" || isStunned(player) || reloading.has(player.id)) return;
  reloading.add(player.id);
  helipad.after(reloadSeconds, () => reloading.delete(player.id));

  const muzzle = player.getPosition().add(new Vector3(0, 1, 0));
  const aim = aimOf(player);
  const bolt = $.createItem("bolt", muzzle, Quaternion.lookRotation(aim));
  helipad.after(0.5, () => helipad.destroy(bolt));

  // The shooter saw everyone else a little in the past, and is judged by that.
  const seen = helipad.asSeenBy(player);
  const target = spread
    .map((degrees) => seen.raycast(muzzle, aim.clone().applyQuaternion(Quaternion.euler(0, degrees, 0)), range)?.handle)
    .find((handle) => isEnemy(handle, teamOf(player)));
  if (target) hit(target, player);
});
