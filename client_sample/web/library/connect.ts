import { Client, type ClientOptions } from "./client.ts";
import { dialWebSocket } from "./socket.ts";

const updateMilliseconds = 10;

/** Starts to join at an address such as ws://localhost:7777/v1/play. The client runs by itself until it ends. */
export function start(url: string | URL, options: ClientOptions = {}): Client {
  const client = new Client(dialWebSocket(url), options, () => performance.now() / 1000);
  const timer = setInterval(() => client.update(), updateMilliseconds);
  void client.ended.then(() => clearInterval(timer));
  return client;
}

/** Like `start`, but waits for the welcome. If none comes it rejects, with the Ending as the error's cause. */
export function connect(url: string | URL, options: ClientOptions = {}): Promise<Client> {
  return new Promise((resolve, reject) => {
    const client = start(url, options);
    const stop = client.listen((message) => {
      if (message.case !== "welcome") return;
      stop();
      resolve(client);
    });
    void client.ended.then((ending) => reject(new Error(`could not join: ${ending.detail}`, { cause: ending })));
  });
}
