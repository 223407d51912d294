// `./dev bench web`: what a frame costs in Node, against a real server, beside what a JSON client pays to parse alone.
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client, math } from "../../client_sample/web/library/index.ts";
import { dialWebSocket } from "../../client_sample/web/library/socket.ts";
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

test("a frame in Node", async (t) => {
  const { play, port } = await serve(t, { world });
  const swarm = spawn(
    join(dirname(serverProgram), "helipad-client"),
    ["bots", `127.0.0.1:${port}`, "--count", String(bots), "--seconds", "60"],
    { stdio: "ignore" },
  );
  t.after(() => swarm.kill());

  // The library also works when a packet arrives, so that counts too.
  const [library, parsing] = [new Stopwatch(), new Stopwatch()];
  const dial = dialWebSocket(play);
  const client = new Client(
    (events) => dial({ ...events, received: (packet) => library.time(() => events.received(packet)) }),
    { link: { delay: 0.075, jitter: 0.02 } },
    () => performance.now() / 1000,
  );
  const plain = new WebSocket(play);
  plain.onopen = () => plain.send(JSON.stringify({ join: { spectate: true } }));
  plain.onmessage = ({ data }) => parsing.time(() => void JSON.parse(String(data)));
  t.after(() => plain.close());

  let inView = 0;
  const start = performance.now();
  for (let frame = 0; frame < warmUpFrames + timedFrames; frame++) {
    await setTimeout(Math.max(start + (frame * 1000) / 60 - performance.now(), 0));
    if (frame === warmUpFrames) library.milliseconds = parsing.milliseconds = 0;
    library.time(() => {
      client.steer(0, 1);
      client.look(math.attitude(frame / 100));
      client.update();
      inView = client.scene().size;
    });
  }
  const perFrame = ({ milliseconds }: Stopwatch) => `${(milliseconds / timedFrames).toFixed(3)} ms`;
  console.log(`With ${inView} entities in view, at 60 frames a second, behind a round trip of 150 ms:`);
  console.log(`  the library takes ${perFrame(library)} a frame`);
  console.log(`  JSON.parse alone, of a JSON client's snapshots, takes ${perFrame(parsing)} a frame`);
  await client.leave();
});
