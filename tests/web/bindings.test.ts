// The generator of helipad.h's bindings, against layouts that C's rules give for wasm32.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Struct } from "../../client_sample/web/library/generated/helipad_h.ts";
import { bindingsOf } from "../../client_sample/web/tools/c_bindings.ts";

test("members are aligned, and a struct is padded to its widest member", async () => {
  const { code } = bindingsOf(`
    typedef struct Inner { double x; bool flag; } Inner;
    typedef struct Outer {
        bool first, second; /* a comment; with a semicolon */
        const char* some_text;
        int32_t count;
        Inner inner;
        uint64_t total;
        bool last;
    } Outer;`);
  const { Outer } = (await import(`data:text/javascript,${encodeURIComponent(code)}`)) as { Outer: Struct<object> };
  const value = {
    first: false,
    second: true,
    someText: 2,
    count: -3,
    inner: { x: 2, flag: true },
    total: 2 ** 32 + 5,
    last: true,
  };
  const words = new Int32Array(Outer.size / 4);
  Outer.write(new DataView(words.buffer), 0, value);
  assert.deepEqual([...words], [256, 2, -3, 0, 0, 0x40000000, 1, 0, 5, 1, 1, 0]);
  assert.deepEqual(Outer.read(new DataView(words.buffer), 0), value);
});

test("C that the generator does not know is an error, and not a wrong offset", () => {
  for (const member of ["long size", "double list[3]", "uint32_t bits : 3", "const char *a, *b"])
    assert.throws(() => bindingsOf(`typedef struct Odd { ${member}; } Odd;`), /does not understand/);
});
