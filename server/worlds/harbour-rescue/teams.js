// Who is on which team, and what belongs to it.
import { positionOf, rememberHome } from "./level.js";

export const teams = Object.entries({ red: "#e5383b", blue: "#3a86ff" }).map(([name, color]) => ({
  name,
  color,
  base: helipad.find(`${name} base`),
  helicopter: helipad.find(`${name} helicopter`),
  truck: helipad.find(`${name} truck`),
  score: 0,
}));

export const teamOf = (handle) => teams.find((team) => team.name === handle.shared.team);
export const membersOf = (team) => helipad.players().filter((player) => teamOf(player) === team);

/** Clients draw a player or an item in its `shared.color`. */
export function setTeam(handle, team) {
  handle.shared.team = team?.name ?? null;
  handle.shared.color = team?.color ?? null;
}

const vehicleResets = teams.flatMap((team) => [team.helicopter, team.truck]).map(rememberHome);
export const resetVehicles = () => vehicleResets.forEach((reset) => reset());

export function sendToBase(player) {
  const team = teamOf(player);
  const place = membersOf(team).findIndex(({ id }) => id === player.id);
  helipad.place(player, positionOf(team.base).add(new Vector3(2 * (place % 4) - 3, -1.5, 2)), new Quaternion());
}

for (const team of teams) {
  team.base.shared.label = `${team.name} base: 1 point`;
  setTeam(team.helicopter, team);
  setTeam(team.truck, team);
}

const bySize = () => teams.toSorted((a, b) => membersOf(a).length - membersOf(b).length);

export function balanceTeams() {
  const [small, large] = bySize();
  while (membersOf(large).length > membersOf(small).length + 1) setTeam(membersOf(large).at(-1), small);
}

helipad.onJoin((player) => setTeam(player, bySize()[0]));

helipad.onRideRequest((player, vehicle) => {
  if (teamOf(vehicle) !== teamOf(player)) return "That belongs to the other team";
});
