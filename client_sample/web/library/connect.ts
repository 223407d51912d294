import { Client } from "./client.ts";
import type { ClientOptions } from "./options.ts";
import { dialWebSocket } from "./socket.ts";

const updateMilliseconds = 10;

/** Starts to join at an address such as ws://localhost:7777/v1/play. The client runs by itself until it ends. */
export function start(url: string | URL, options: ClientOptions = {}): Client {
  const client = new Client(dialWebSocket(url), options, () => performance.now() / 1000);
  const timer = setInterval(() => client.update(), updateMilliseconds);
  void client.ended.then(() => {
    clearInterval(timer);
    // If scene() found the end, the listeners have yet to hear the last messages.
    client.update();
  });
  return client;
}

/** Like `start`, but waits for the welcome. If none comes it rejects, with the Ending as the error's cause. */
export async function connect(url: string | URL, options: ClientOptions = {}): Promise<Client> {
  const client = start(url, options);
  const ending = await Promise.race([client.welcomed, client.ended]);
  if (ending) throw new Error(`could not join: ${ending.detail}`, { cause: ending });
  return client;
}
