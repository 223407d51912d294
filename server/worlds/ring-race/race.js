// The rules. A pilot's clock starts at the green ring, and stops there after all the others in order.

const { rings: ringCount, radius } = helipad.settings;
const beadsInRing = 20;
const placesShown = 5;

const course = helipad.path("course");
const rings = Array.from({ length: ringCount }, (_, index) => course.sample((course.length * index) / ringCount));

const flights = new Map(); // by the pilot's id: { position, next, startTime }
let bestLaps = $.state.bestLaps ?? []; // { name, seconds }, fastest first

function build(ring, template) {
  for (let bead = 0; bead < beadsInRing; bead++) {
    const spoke = new Vector3(radius, 0, 0).applyQuaternion(Quaternion.euler(0, 0, (360 * bead) / beadsInRing));
    $.createItem(template, spoke.applyQuaternion(ring.rotation).add(ring.position));
  }
}

// It looks at the whole of a tick's movement, so nobody is too fast to be seen. A ring's +Z is along the course.
function passesThrough(ring, from, to) {
  const undo = ring.rotation.clone().invert();
  const [before, after] = [from, to].map((point) => point.clone().sub(ring.position).applyQuaternion(undo));
  if (before.z >= 0 || after.z < 0) return false;
  return before.lerp(after, before.z / (before.z - after.z)).length() < radius;
}

function recordLap(name, seconds) {
  if (bestLaps.some((lap) => lap.name === name && lap.seconds <= seconds)) return;
  const others = bestLaps.filter((lap) => lap.name !== name);
  bestLaps = [...others, { name, seconds }].sort((a, b) => a.seconds - b.seconds).slice(0, placesShown);
  $.state.bestLaps = bestLaps; // which a save holds
  helipad.publicState["best laps"] = bestLaps.map((lap) => [lap.name, `${lap.seconds.toFixed(2)} s`]);
}

function pass(pilot, flight) {
  const seconds = helipad.time - flight.startTime;
  if (flight.next > 0) {
    pilot.send("ring", `Ring ${flight.next + 1} of ${ringCount}: ${seconds.toFixed(2)} s`);
  } else if (flight.startTime === null) {
    pilot.send("ring", "Go!");
  } else {
    pilot.send("lap", `Lap: ${seconds.toFixed(2)} s`);
    recordLap(pilot.userDisplayName, seconds);
  }
  if (flight.next === 0) flight.startTime = helipad.time; // one lap's end is the next one's start
  flight.next = (flight.next + 1) % ringCount;
}

function follow(pilot, position) {
  if (!flights.has(pilot.id)) {
    flights.set(pilot.id, { position, next: 0, startTime: null });
    pilot.send("ring", "Fly through the green ring to start your clock");
  }
  const flight = flights.get(pilot.id);
  if (passesThrough(rings[flight.next], flight.position, position)) pass(pilot, flight);
  flight.position = position;
}

$.onStart(() => rings.forEach((ring, index) => build(ring, index === 0 ? "start bead" : "bead")));

$.onUpdate(() => {
  for (const player of helipad.players()) {
    const { seat, carrier } = helipad.inspect(player);
    if (seat === 0) follow(player, helipad.inspect(carrier).position);
    else flights.delete(player.id); // getting out gives up the lap
  }
});

helipad.onLeave((player) => flights.delete(player.id));
