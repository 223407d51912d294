// The rules. A round takes everyone to the field, each second there is a point, and it ends when the last is caught.

const creeps = helipad.spawner("creeps");
const shown = helipad.publicState;

let runners = []; // everyone in this round or the last: { player, name, score, caught }
let startTick = null; // when the creeps are let loose; null between rounds

const survivors = () => runners.filter((runner) => !runner.caught);

function showScores() {
  const ranked = runners.toSorted((a, b) => b.score - a.score);
  shown.scores = ranked.map(({ name, score, caught }) => [name, caught ? "(out)" : "", score]);
}

// A sunflower's spiral around the middle, stretched to the field's shape.
function startingSpot(index) {
  const turn = Quaternion.euler(0, index * 137.5, 0);
  return new Vector3(0, 0, Math.sqrt(index)).applyQuaternion(turn).multiply(new Vector3(1.2, 1, 1.9));
}

function startRound() {
  runners = helipad.players().map((player) => ({ player, name: player.userDisplayName, score: 0, caught: false }));
  runners.forEach(({ player }, index) => player.setPosition(startingSpot(index)));
  startTick = helipad.tick + Math.round(helipad.settings.countdown * helipad.tickRate);
  $.state.playing = true;
  showScores();
}

function clearField() {
  startTick = null;
  $.state.playing = false;
  creeps.stop();
  creeps.clear();
}

function endRound(last) {
  clearField();
  const result = runners.length > 1 ? `${last.name} wins` : "Game over";
  shown.banner = `${result}! Press the red button to play again`;
  if (last.score > ($.state.record ?? 0)) {
    $.state.record = last.score;
    shown.record = `${last.score} by ${last.name}`;
  }
}

function putOut(player) {
  const runner = survivors().find((candidate) => candidate.player.id === player.id);
  if (!runner) return;
  runner.caught = true;
  player.send("caught", `Caught! You scored ${runner.score}`);
  player.respawn();
  showScores();
  if (survivors().length === 0) endRound(runner);
}

function onSecond(second) {
  if (second < 0) {
    shown.banner = `Get ready… ${-second}`;
  } else if (second === 0) {
    shown.banner = "Dodge!";
    creeps.start();
  } else {
    shown.banner = null;
    for (const runner of survivors()) runner.score = second;
    showScores();
  }
}

$.onStart(() => {
  creeps.stop();
  shown.banner = "Press the red button to start";
  shown.view = { tilt: 52, zoom: 2.6 }; // from above, since creeps come from every side
});

$.onUpdate(() => {
  // A save holds $.state but no variables, so this is a round that a restart has cut short.
  if (startTick === null && $.state.playing) {
    clearField();
    shown.banner = "Press the red button to start";
  }
  if (startTick === null) return;
  const second = (helipad.tick - startTick) / helipad.tickRate;
  if (Number.isInteger(second)) onSecond(second);
});

$.onReceive((type) => {
  if (type === "start" && startTick === null && helipad.players().length > 0) startRound();
});

helipad.onJoin((player) => {
  if (startTick !== null) player.send("wait", "A round is on. You are in the next one");
});
helipad.onMobHit(putOut);
helipad.onLeave(putOut);
