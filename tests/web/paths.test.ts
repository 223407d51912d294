import assert from "node:assert/strict";
import { test } from "node:test";
import { math, wire } from "../../client_sample/web/library/index.ts";
import { Motion } from "../../client_sample/web/library/geometry/motion.ts";
import { Path } from "../../client_sample/web/library/geometry/path.ts";
import { Plane } from "../../client_sample/web/library/geometry/plane.ts";
import { create } from "../../client_sample/web/tools/test_kit.ts";
import { assertNear, readJson } from "./support/checks.ts";

interface Reference {
  name: string;
  points: { position: number[]; in: number[]; out: number[] }[];
  bake_interval: number;
  baked_length: number;
  samples: {
    progress?: number;
    progress_ratio?: number;
    loop: boolean;
    cubic: boolean;
    rotates: boolean;
    h_offset: number;
    v_offset: number;
    expect: { progress: number; position: [number, number]; rotation: number };
  }[];
}

const floor = new Plane(create(wire.PlaneSchema, { kind: "floor", pixelsPerMeter: 1 }));

for (const { name, points, bake_interval, baked_length, samples } of readJson(
  "tests/reference/paths.json",
) as Reference[]) {
  test(`a follower is where Godot puts it: ${name}`, () => {
    const path = new Path(create(wire.PathSchema, { points, bakeInterval: bake_interval }), floor);
    assertNear(path.curve.length, baked_length, 0.01, "the length");
    assert.ok(samples.length > 0);
    for (const { expect, loop, cubic, rotates, ...sample } of samples) {
      const progress = sample.progress ?? (sample.progress_ratio ?? NaN) * path.curve.length;
      const follow = { progress, loop, cubic, rotates, hOffset: sample.h_offset, vOffset: sample.v_offset };
      const pose = new Motion(create(wire.MotionSchema, { follow }), path).at(0, 60);
      assertNear(pose.progress, expect.progress, 0.01, `progress at ${progress}`);
      assertNear(pose.position.x, expect.position[0], 0.01, `x at ${progress}`);
      assertNear(pose.position.z, expect.position[1], 0.01, `y at ${progress}`);
      assertNear(
        math.shortest(-math.yawOf(pose.rotation) - expect.rotation),
        0,
        0.001,
        `the heading's error at ${progress}`,
      );
    }
  });
}
