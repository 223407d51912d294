// `./dev bench web`: what a frame costs in Node, against a real server, beside what a JSON client pays to parse alone.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client, math } from "../../client_sample/web/library/index.ts";
import { dialWebSocket, type Dial, type SocketEvents } from "../../client_sample/web/library/socket.ts";
import { serve, serverProgram } from "./support/real_server.ts";

const [bots, crates, mobs] = [40, 40, 97];
const [warmUpFrames, timedFrames] = [10 * 60, 20 * 60];

const many = (count: number, table: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => table(index)).join("\n");

// All but the ground moves.
const world = `max_players = 64
max_spectators = 1
interest_radius = 1000
[[entity]]
name = "ground"
shape = { type = "box", size = [900, 1, 900] }
position = [0, -0.5, 0]
[[entity]]
name = "deck"
kind = "platform"
shape = { type = "box", size = [30, 1, 30] }
position = [50, 3, 0]
spin = [0, 0.2, 0]
[[path]]
name = "loop"
points = [{ position = [-60, 9, 0], out = [0, 0, 80] }, { position = [60, 9, 0], in = [0, 0, 80] }]
${many(crates, (n) => `[[entity]]\nname = "crate${n}"\nkind = "crate"\nposition = [${40 + 3 * (n % 7)}, 4, ${3 * Math.floor(n / 7) - 9}]`)}
${many(mobs, (n) => `[[entity]]\nname = "mob${n}"\nkind = "mob"\nfollow = { path = "loop", speed = 3, progress = ${n}, ping_pong = true }`)}`;

class Stopwatch {
  milliseconds = 0;

  time(work: () => void): void {
    const start = performance.now();
    work();
    this.milliseconds += performance.now() - start;
  }
}

/** A client whose clock moves only between actions, so that the same actions can be given to another. */
class TimedClient {
  readonly client: Client;
  readonly stopwatch = new Stopwatch();
  readonly actions: [seconds: number, action: (player: TimedClient) => void][] = [];
  events: SocketEvents | undefined;
  inView = 0;
  #now = 0;

  constructor(dial: Dial) {
    const link = { delay: 0.075, jitter: 0.02 };
    this.client = new Client(
      (events) => dial((this.events = events)),
      { link },
      () => this.#now,
    );
  }

  act(seconds: number, action: (player: TimedClient) => void): void {
    this.#now = seconds;
    this.actions.push([seconds, action]);
    this.stopwatch.time(() => action(this));
  }

  frame(number: number): void {
    if (number === warmUpFrames) this.stopwatch.milliseconds = 0;
    this.client.steer(0, 1);
    this.client.look(math.attitude(number / 100));
    this.client.update();
    this.inView = this.client.scene().size;
  }
}

test("a frame in Node", async (t) => {
  const { play, port } = await serve(t, { world });
  const swarm = spawn(
    join(dirname(serverProgram), "helipad-client"),
    ["bots", `127.0.0.1:${port}`, "--count", String(bots), "--seconds", "60"],
    { stdio: "ignore" },
  );
  t.after(() => swarm.kill());

  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  // The library also works when a packet arrives, so that counts too.
  const live: TimedClient = new TimedClient((events) =>
    dialWebSocket(play)({
      ...events,
      opened: () => live.act(seconds(), (player) => player.events?.opened()),
      received: (packet) => live.act(seconds(), (player) => player.events?.received(packet)),
    }),
  );
  const parsing = new Stopwatch();
  const plain = new WebSocket(play);
  plain.onopen = () => plain.send(JSON.stringify({ join: { spectate: true } }));
  plain.onmessage = ({ data }) => parsing.time(() => void JSON.parse(String(data)));
  t.after(() => plain.close());

  for (let frame = 0; frame < warmUpFrames + timedFrames; frame++) {
    await setTimeout(Math.max(start + (frame * 1000) / 60 - performance.now(), 0));
    if (frame === warmUpFrames) parsing.milliseconds = 0;
    live.act(seconds(), (player) => player.frame(frame));
  }
  const alone = new TimedClient(() => ({ send: () => undefined, close: () => undefined }));
  for (const action of live.actions) alone.act(...action);
  assert.deepEqual(alone.client.stats, live.client.stats);

  const perFrame = ({ milliseconds }: Stopwatch) => `${(milliseconds / timedFrames).toFixed(3)} ms`;
  console.log(`A frame with ${live.inView} entities in view, at 60 frames a second, behind a round trip of 150 ms:`);
  console.log(`  the library, with its frames run back to back: ${perFrame(alone.stopwatch)}`);
  console.log(`  the library, in real time beside the server and its bots: ${perFrame(live.stopwatch)}`);
  console.log(`  JSON.parse of a JSON client's snapshots, likewise: ${perFrame(parsing)}`);
  void live.client.leave();
  while (live.client.status !== "ended") {
    await setTimeout(10);
    live.act(seconds(), ({ client }) => client.update());
  }
});
