// The crates, and the points for delivering them.
import { onEnter, positionOf, rememberHome } from "./level.js";
import { addPoints, isPlaying, onMatchStart } from "./match.js";
import { setTeam, teamOf, teams } from "./teams.js";

const [shipPoints, basePoints] = [3, 1];
const returnSeconds = 3;

export const crates = [1, 2, 3, 4, 5, 6].map((number) => {
  const item = helipad.find(`crate ${number}`);
  return { item, rope: `rope ${number}`, goHome: rememberHome(item), delivered: false };
});

const crateOf = (handle) => crates.find(({ item }) => item.id === handle.id);

export const holderOf = ({ item }) => {
  const { carrier } = helipad.inspect(item);
  return carrier?.type === "player" ? carrier : null;
};

/** Makes a player or a vehicle let go of its crate. */
export function dropCargo(handle) {
  for (const crate of crates) {
    const rope = helipad.joint(crate.rope);
    if (rope?.a.id === handle.id) rope.destroy();
    if (holderOf(crate)?.id === handle.id) helipad.place(crate.item, positionOf(crate.item));
  }
}

function returnToIsland(crate) {
  helipad.joint(crate.rope)?.destroy();
  crate.goHome();
  crate.delivered = false;
  setTeam(crate.item, null);
}

function deliver(handle, team, points) {
  const crate = crateOf(handle);
  if (!crate || crate.delivered) return;
  if (!team || !isPlaying()) return returnToIsland(crate);
  crate.delivered = true;
  helipad.joint(crate.rope)?.destroy();
  helipad.after(returnSeconds, () => returnToIsland(crate));
  for (const player of helipad.players()) player.send("score", `+${points} for the ${team.name} team`);
  addPoints(team, points);
}

helipad.find("cargo deck").shared.label = `ship: ${shipPoints} points`;

onEnter("cargo deck", (handle) => deliver(handle, teamOf(handle), shipPoints));
for (const team of teams) onEnter(`${team.name} base`, (handle) => deliver(handle, team, basePoints));
onEnter("deep water", (handle) => (crateOf(handle) ? returnToIsland(crateOf(handle)) : dropCargo(handle)));
onMatchStart(() => crates.forEach(returnToIsland));

// On the ship, a crate counts for the team that had it last.
helipad.every(0.1, () => {
  for (const crate of crates) {
    const owner = holderOf(crate) ?? helipad.joint(crate.rope)?.a;
    if (owner) setTeam(crate.item, teamOf(owner));
  }
});
