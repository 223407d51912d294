// The course of a match: the lobby, the countdown, the play, the result, and the lobby again.
import { watchPlayersIn } from "./level.js";
import { balanceTeams, membersOf, resetVehicles, sendToBase, teams } from "./teams.js";

const { match_seconds: matchSeconds, winning_score: winningScore } = helipad.settings;
const countdownSeconds = 3;

const show = helipad.publicState;
const start = helipad.find("start");
const readyPlayers = watchPlayersIn("start");
const startListeners = [];

let phase = "lobby";
let invitation;
let clock;

export const isPlaying = () => phase === "play";
export const onMatchStart = (listener) => startListeners.push(listener);

export function addPoints(team, points) {
  team.score += points;
  showScore();
  if (team.score >= winningScore) finish();
}

function showScore() {
  show.score = teams.map((team) => [team.name, team.score]);
}

/** Calls `onSecond` now and once a second, with the seconds that are left, and then `onEnd`. */
function runClock(seconds, onSecond, onEnd) {
  clock?.cancel();
  onSecond(seconds);
  clock = helipad.every(1, () => (--seconds > 0 ? onSecond(seconds) : onEnd()));
}

function openLobby(text) {
  clock?.cancel();
  [phase, invitation] = ["lobby", text];
  show.banner = invitation;
  show.time = null;
  start.shared.label = "Stand here to start";
}

function countDown() {
  phase = "countdown";
  start.shared.label = null;
  for (const team of teams) team.score = 0;
  showScore();
  balanceTeams();
  helipad.players().forEach(sendToBase);
  resetVehicles();
  for (const listener of startListeners) listener();
  runClock(countdownSeconds, (left) => (show.banner = `Get ready… ${left}`), play);
}

function play() {
  phase = "play";
  show.banner = "Get crates to the ship or to your base";
  const showTime = (left) => (show.time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  runClock(matchSeconds, showTime, finish);
}

function finish() {
  const [first, second] = teams.toSorted((a, b) => b.score - a.score);
  const winner = first.score > second.score ? first.name : null;
  const result = teams.map((team) => ({
    team: team.name,
    score: team.score,
    players: membersOf(team).map((player) => player.userId),
  }));
  $.callExternal(JSON.stringify({ winner, result }));
  for (const player of helipad.players()) player.respawn();
  const outcome = winner ? `The ${winner} team wins ${first.score} to ${second.score}!` : "A draw!";
  openLobby(`${outcome} Step into the green circle for a rematch`);
}

function reset() {
  show.score = null;
  openLobby("Two teams race to rescue the island's crates. Step into the green circle to start");
}

show.goal = `Bring the island's crates to the ship or to your base. The first team to ${winningScore} points wins`;
reset();

// More than half must be ready, so that one idle player holds nobody up.
helipad.every(0.25, () => {
  if (phase !== "lobby") return;
  const [ready, needed] = [readyPlayers().length, Math.floor(helipad.players().length / 2) + 1];
  if (ready >= needed) countDown();
  else show.banner = ready > 0 ? `Waiting for ${needed - ready} more in the green circle` : invitation;
});

helipad.onJoin((player) => (phase === "lobby" ? player.respawn() : sendToBase(player)));

// A restore loses the clock. It also has every player leave, so the match starts afresh.
helipad.onLeave(() => (helipad.players().length === 0 || !clock) && reset());

helipad.onRideRequest(() => (isPlaying() ? undefined : "Wait for the match to start"));

$.onExternalCallEnd((response, _meta, error) => $.log(error ? `the result was not posted: ${error}` : response));
