import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeStates, type EntityState } from "../../client_sample/web/library/replication/state_codec.ts";
import { readJson } from "./support/checks.ts";

interface Vector {
  name: string;
  tick_rate: number;
  bytes: string;
  baselines: (EntityState & { id: number; age: number })[];
  states: (EntityState & { id: number })[] | null;
}

const vectors = readJson("protocol/state_vectors.json") as Vector[];

test("the vectors hold both good and corrupt states", () => {
  assert.ok(vectors.some(({ states }) => states?.length));
  assert.ok(vectors.some(({ states }) => states === null));
});

for (const vector of vectors) {
  test(`state vector: ${vector.name}`, () => {
    const baselines = new Map(vector.baselines.map(({ id, age, ...state }) => [`${id} ${age}`, state]));
    const states = decodeStates(Buffer.from(vector.bytes, "hex"), vector.tick_rate, (id, age) =>
      baselines.get(`${id} ${age}`),
    );
    assert.deepEqual(states ? [...states].map(([id, state]) => ({ id, ...state })) : null, vector.states);
  });
}
