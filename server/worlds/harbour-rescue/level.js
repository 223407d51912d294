// Finds things in the level by their names in world.toml.

export const positionOf = (handle) => helipad.inspect(handle).position;
export const nameOf = (handle) => helipad.inspect(handle)?.name;

/** The way from one thing to a point, without its height. */
export function levelOffset(handle, point) {
  const offset = point.clone().sub(positionOf(handle));
  return offset.set(offset.x, 0, offset.z);
}

/** Calls `listener` with whatever enters the trigger of this name. */
export function onEnter(zone, listener) {
  helipad.onEnter((handle, trigger) => nameOf(trigger) === zone && listener(handle));
}

/** Returns a function that lists the players who are in the trigger of this name. */
export function watchPlayersIn(zone) {
  const inside = new Set();
  onEnter(zone, (handle) => inside.add(handle.id));
  helipad.onExit((handle, trigger) => nameOf(trigger) === zone && inside.delete(handle.id));
  return () => helipad.players().filter((player) => inside.has(player.id));
}

/** Returns a function that puts the item back where the world file has it. */
export function rememberHome(item) {
  const { name, position, rotation } = helipad.inspect(item);
  $.state[name] = { position, rotation }; // a restore ignores this, and so keeps the first place
  return () => helipad.place(item, $.state[name].position, $.state[name].rotation);
}
