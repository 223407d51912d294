// The rules. A pilot's clock starts at the green ring, and stops there after all the others in order.

const { rings: ringCount, radius } = helipad.settings;
const beadsInRing = 20;
const placesShown = 5;
const nearMiss = 4 * radius;
// Flight changes the velocity or the position by far less in one tick.
const crashSpeed = 4;
const crashDistance = 10;

const course = helipad.path("course");
const rings = Array.from({ length: ringCount }, (_, index) => course.sample((course.length * index) / ringCount));

const flights = new Map(); // by the pilot's id: { position, velocity, next, startTime }
let bestLaps = $.state.bestLaps ?? []; // { id, name, seconds }, fastest first

function build(ring, template) {
  for (let bead = 0; bead < beadsInRing; bead++) {
    const spoke = new Vector3(radius, 0, 0).applyQuaternion(Quaternion.euler(0, 0, (360 * bead) / beadsInRing));
    $.createItem(template, spoke.applyQuaternion(ring.rotation).add(ring.position));
  }
}

// How far from its centre a tick's movement passes a ring, whose +Z is along the course. Nobody is too fast for this.
function distanceInPassing(ring, from, to) {
  const undo = ring.rotation.clone().invert();
  const [before, after] = [from, to].map((point) => point.clone().sub(ring.position).applyQuaternion(undo));
  if (before.z >= 0 || after.z < 0) return Infinity;
  return before.lerp(after, before.z / (before.z - after.z)).length();
}

function recordLap({ userId: id, userDisplayName: name }, seconds) {
  const others = bestLaps.filter((lap) => (lap.id ?? lap.name) !== id);
  if (bestLaps.some((lap) => !others.includes(lap) && lap.seconds <= seconds)) return;
  bestLaps = [...others, { id, name, seconds }].sort((a, b) => a.seconds - b.seconds).slice(0, placesShown);
  $.state.bestLaps = bestLaps; // which a save holds
  helipad.publicState["best laps"] = bestLaps.map((lap) => [lap.name, `${lap.seconds.toFixed(2)} s`]);
}

// The ring that starts a lap also ends it, so it counts as the last.
const numberOf = (ring) => ring || ringCount;

function pass(pilot, flight) {
  const seconds = helipad.time - flight.startTime;
  if (flight.next > 0) {
    pilot.send("ring", `Ring ${flight.next} of ${ringCount}: ${seconds.toFixed(2)} s`);
  } else if (flight.startTime === null) {
    pilot.send("ring", "Go!");
  } else {
    pilot.send("lap", `Lap: ${seconds.toFixed(2)} s`);
    recordLap(pilot, seconds);
  }
  if (flight.next === 0) flight.startTime = helipad.time; // one lap's end is the next one's start
  flight.next = (flight.next + 1) % ringCount;
}

function checkRings(pilot, flight, position) {
  const distances = rings.map((ring) => distanceInPassing(ring, flight.position, position));
  if (distances[flight.next] < radius) {
    pass(pilot, flight);
  } else if (distances[flight.next] < nearMiss || Math.min(...distances) < radius) {
    const missed = flight.startTime === null ? "the green ring" : `ring ${numberOf(flight.next)}`;
    pilot.send("ring", `You missed ${missed}. Turn back to the marker`);
  }
}

function hasCrashed(flight, { position, velocity }) {
  const shock = velocity.clone().sub(flight.velocity).length();
  return shock > crashSpeed || position.clone().sub(flight.position).length() > crashDistance;
}

function endLap(player, why) {
  const flight = flights.get(player.id);
  if (flight && flight.startTime !== null) player.send("ring", `${why} Start again at the green ring`);
  flights.delete(player.id);
}

function follow(pilot, { position, velocity }) {
  if (flights.has(pilot.id) && hasCrashed(flights.get(pilot.id), { position, velocity })) endLap(pilot, "You crashed!");
  if (!flights.has(pilot.id)) flights.set(pilot.id, { position, velocity, next: 0, startTime: null });
  const flight = flights.get(pilot.id);
  checkRings(pilot, flight, position);
  Object.assign(flight, { position, velocity });
}

function showProgress({ id, shared }) {
  const flight = flights.get(id);
  const isRacing = flight !== undefined && flight.startTime !== null;
  shared.goal = isRacing ? "" : null; // it would be in the way
  shared.target = flight ? rings[flight.next].position : null;
  shared.rings = isRacing ? `${numberOf(flight.next) - 1} of ${ringCount}` : null;
  shared.time = isRacing ? `${(helipad.time - flight.startTime).toFixed(1)} s` : null;
}

helipad.publicState.goal = "Board a helicopter. Fly through the green ring, then all the others in order, and back";

$.onStart(() => rings.forEach((ring, index) => build(ring, index === 0 ? "start bead" : "bead")));

$.onUpdate(() => {
  for (const player of helipad.players()) {
    const { seat, carrier } = helipad.inspect(player);
    if (seat === 0) follow(player, helipad.inspect(carrier));
    else endLap(player, "You left the helicopter.");
  }
});

helipad.every(0.1, () => helipad.players().forEach(showProgress));
helipad.onLeave((player) => flights.delete(player.id));
