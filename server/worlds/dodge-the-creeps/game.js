// The rules. A round takes everyone to the field, each second there is a point, and it ends when the last is caught.

const creeps = helipad.spawner("creeps");
const shown = helipad.publicState;

let runners = []; // everyone in this round or the last: { player, score, caught }
let startTick = null; // when the creeps are let loose; null between rounds

const survivors = () => runners.filter((runner) => !runner.caught);

const ranking = () => runners.toSorted((a, b) => b.score - a.score);

function showScores() {
  shown.scores = ranking().map(({ player, score, caught }) => [player.userDisplayName, caught ? "(out)" : "", score]);
  // A client lists only the first few.
  for (const { player, score } of runners) player.shared["your score"] = score;
}

// A sunflower's spiral around the middle, stretched to the field's shape.
function startingSpot(index) {
  const turn = Quaternion.euler(0, index * 137.5, 0);
  return new Vector3(0, 0, Math.sqrt(index)).applyQuaternion(turn).multiply(new Vector3(1.2, 1, 1.9));
}

function startRound() {
  runners = helipad.players().map((player) => ({ player, score: 0, caught: false }));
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

function endRound() {
  clearField();
  const [best] = ranking();
  const winners = runners.filter(({ score }) => score > 0 && score === best.score);
  const names = winners.map(({ player }) => player.userDisplayName).join(" and ");
  const isContest = runners.length > 1 && winners.length > 0;
  const result = !isContest ? "Game over" : winners.length > 2 ? "A draw" : `${names} ${winners[1] ? "win" : "wins"}`;
  shown.banner = `${result}! Press the red button to play again`;
  if (winners.length > 0 && best.score > ($.state.record ?? 0)) {
    $.state.record = best.score;
    shown.record = `${best.score} by ${best.player.userDisplayName}`;
  }
}

function checkRound() {
  showScores();
  if (startTick !== null && survivors().length === 0) endRound();
}

function putOut(player) {
  const runner = survivors().find((candidate) => candidate.player.id === player.id);
  if (!runner) return;
  runner.caught = true;
  player.send("caught", `Caught! You scored ${runner.score}`);
  player.respawn();
  checkRound();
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

shown.goal = "Keep away from the purple creeps. Each second scores a point";

$.onStart(() => {
  creeps.stop();
  shown.banner = "Press the red button to start";
  shown.view = { tilt: 52, zoom: 2.6 }; // from above, since creeps come from every side
});

$.onUpdate(() => {
  // A save holds $.state but no variables, so this is a round that a restart has cut short.
  if (startTick === null && $.state.playing) {
    clearField();
    for (const player of helipad.players()) player.respawn();
    shown.scores = null;
    shown.banner = "The round was cut short. Press the red button to start";
  }
  if (startTick === null) return;
  const second = (helipad.tick - startTick) / helipad.tickRate;
  if (Number.isInteger(second)) onSecond(second);
});

$.onReceive((type) => {
  if (type === "start" && startTick === null && helipad.players().length > 0) startRound();
});

helipad.onJoin((player) => {
  player.respawn(); // a save would put them back where they left, which may be inside the fence
  if (startTick !== null) player.send("wait", "A round is on. You are in the next one");
});
helipad.onMobHit(putOut);
helipad.onLeave((player) => {
  if (!runners.some((runner) => runner.player.id === player.id)) return;
  runners = runners.filter((runner) => runner.player.id !== player.id);
  checkRound();
});
