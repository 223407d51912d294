import assert from "node:assert/strict";
import { test } from "node:test";
import { wire } from "../../client_sample/web/library/index.ts";
import {
  inviteUrl,
  lagOf,
  optionsFromUrl,
  playUrl,
  roomFromText,
  urlFor,
} from "../../client_sample/web/page/session/address.ts";
import { FakeServer } from "./support/fake_server.ts";

test("a resume goes back to the room that was made, with the secrets", () => {
  const server = new FakeServer(0, { create: "", password: "sesame", token: "a.b.c" });
  server.run(1);
  server.disconnect();
  server.run(2);
  assert.deepEqual(
    server.joins.map(({ room, create, password, token }) => [room, create, password, token]),
    [
      ["", "", "sesame", "a.b.c"],
      ["K7QX2M", undefined, "sesame", "a.b.c"],
    ],
  );
});

for (const name of ["NO_SUCH_ROOM", "ACCESS_DENIED", "REMOVED", "ROOM_CLOSED"] as const) {
  test(`${name} is final`, async () => {
    const server = new FakeServer();
    const goodbye = { reason: wire.Goodbye_Reason[name], detail: "no" };
    server.run(1);
    server.sendPacket({ goodbye });
    server.run(5);
    assert.equal(server.joins.length, 1);
    assert.deepEqual(await server.client.ended, goodbye);
  });
}

test("the page's address gives the room and the token, and passes on only the room", () => {
  const page = "https://example.com/games/heli/?name=ada&create#token=a.b.c";
  assert.deepEqual(optionsFromUrl(page), {
    name: "ada",
    spectate: false,
    room: undefined,
    create: "",
    token: "a.b.c",
    link: { delay: 0 },
  });
  assert.equal(optionsFromUrl("http://example.com/?token=a.b.c").token, undefined);
  assert.equal(playUrl(page).href, "wss://example.com/games/heli/v1/play");
  assert.equal(urlFor(page, { room: "K7", name: "ada" }), "https://example.com/games/heli/?room=K7");
  assert.equal(inviteUrl(page, "a&b"), "https://example.com/games/heli/?room=a%26b");
  assert.equal(inviteUrl("https://example.com//heli/", "K7"), "https://example.com//heli/?room=K7");
});

test("the page's lag is a round trip in milliseconds", () => {
  assert.deepEqual(optionsFromUrl("http://example.com/?lag=150").link, { delay: 0.075 });
  assert.equal(lagOf(optionsFromUrl("http://example.com/?lag=150")), 150);
  for (const lag of ["slow", "-1", "2001"])
    assert.throws(() => optionsFromUrl(`http://example.com/?lag=${lag}`), /\?lag must/);
});

test("a code is taken with spaces in it, or from a pasted link", () => {
  for (const text of [" K7Q X2M\u00a0", "https://example.com/?lag=5&room=K7QX2M#x"])
    assert.equal(roomFromText(text), "K7QX2M");
});
