// Cuts the language down to what a controller needs, and freezes what is left.
(function (native) {
  "use strict";

  const { refuse } = native;
  const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { freeze } = Object;
  const { isArray } = Array;
  const { Set } = globalThis;
  const permanent = new Set();

  // Freezes all that can be reached from `roots`, and gives the part of it that is not the language's own.
  const freezeAll = (native.freezeAll = (roots, reached = new Set()) => {
    const pending = [...roots];
    while (pending.length > 0) {
      const object = pending.pop();
      if (Object(object) !== object || permanent.has(object) || reached.has(object)) continue;
      reached.add(freeze(object));
      pending.push(getPrototypeOf(object));
      for (const key of ownKeys(object)) {
        const { value, get, set } = getOwnPropertyDescriptor(object, key);
        pending.push(value ?? get, set);
      }
    }
    return reached;
  });

  // Spends branches for work that the engine does without any.
  const charge = (native.charge = (elements) => {
    for (let left = elements; left > 0; left -= 16);
  });

  const REPEATABLE = "clients must be able to repeat a step, so count time with dt, in `state`";
  const WHY = {
    __proto__: null,
    "Math.random": "clients must be able to repeat a step, so keep a seed in `state`",
    Date: REPEATABLE, performance: REPEATABLE, setTimeout: REPEATABLE, setInterval: REPEATABLE,
    Map: native.KEEP_IN_STATE, Set: native.KEEP_IN_STATE, WeakMap: native.KEEP_IN_STATE,
    $: "it sees only its arguments and `data`", helipad: "it sees only its arguments and `data`",
    module: "write `export default { … }`", console: "to see a value, put it in `state`",
    require: "a controller is one file", Promise: "a step runs from start to end at once",
    RegExp: undefined, crypto: undefined,
  };
  const refusal = (name) => () => refuse(`a controller cannot use ${name}${WHY[name] ? `: ${WHY[name]}` : ""}`);
  const keepOnly = (label, object, names) => {
    const kept = new Set(`length name prototype ${names}`.split(" "));
    for (const key of ownKeys(object)) {
      if (typeof key === "string" && !kept.has(key)) defineProperty(object, key, { value: refusal(`${label}${key}`) });
    }
  };

  const limitArrays = () => {
    const { prototype } = Array;
    const charged = `every fill filter find findIndex findLast findLastIndex forEach includes indexOf join lastIndexOf \
map reduce reduceRight reverse shift slice some sort splice toReversed toSorted unshift`;
    keepOnly("Array.prototype.", prototype, `constructor at pop push toString ${charged}`);
    for (const name of charged.split(" ")) {
      const method = prototype[name];
      const weight = name === "sort" || name === "toSorted" ? 16 : 1;
      prototype[name] = function (...values) {
        if (!isArray(this)) refuse(`${name} needs an array`);
        charge(this.length * weight);
        return apply(method, this, values);
      };
    }
    // These give arrays, because an iterator is state, and its `return` would run even after an interruption.
    Object.assign(prototype, {
      keys() { return Array.from(this, (_, i) => i); },
      values() { return Array.from(this); },
      entries() { return Array.from(this, (value, i) => [i, value]); },
      concat(...parts) { return [this, ...parts].flat(); },
      flatMap(change) { return this.map(change).flat(); },
      flat(depth = 1) {
        const all = [];
        for (const part of this) {
          if (!isArray(part) || depth < 1) all.push(part);
          else for (const value of part.flat(depth - 1)) all.push(value);
        }
        return all;
      },
    });
    delete Array[Symbol.species];
  };

  // Gives the prototypes that have no global name.
  const removeIterators = () => {
    const generator = getPrototypeOf(function* () {});
    const iterator = getPrototypeOf(generator.prototype);
    delete iterator[Symbol.iterator];
    for (const object of [generator, generator.prototype, iterator]) keepOnly("a generator's ", object, "");
    return [generator, getPrototypeOf([][Symbol.iterator]()), getPrototypeOf(""[Symbol.iterator]())];
  };

  native.lockRealm = (data) => {
    const unnamed = removeIterators();
    limitArrays();
    keepOnly("Array.", Array, "from isArray of");
    keepOnly("Object.", Object, "assign create entries freeze fromEntries hasOwn is keys values");
    keepOnly("Object.prototype.", Object.prototype, "constructor hasOwnProperty toString valueOf");
    keepOnly("Function.prototype.", Function.prototype, "apply bind call toString");
    keepOnly("Error.", Error, "");
    keepOnly("String.", String, "");
    Math.random = refusal("Math.random");
    delete Math.sumPrecise;
    // The state's object serves every step, so it has to stay writable.
    Object.freeze = (object) => (object === native.state ? object : freeze(object));

    const globals = new Set(`Array Boolean Error Infinity InternalError Math NaN Number Object Quaternion RangeError \
ReferenceError String SyntaxError TypeError Vector2 Vector3 globalThis isFinite isNaN parseFloat parseInt undefined`
      .split(" "));
    keepOnly("String.prototype.", String.prototype,
      "constructor at charAt charCodeAt concat endsWith slice startsWith toLowerCase toString toUpperCase valueOf");
    for (const name of [...ownKeys(globalThis), ...ownKeys(WHY)]) {
      if (typeof name === "string" && !globals.has(name)) {
        defineProperty(globalThis, name, { get: refusal(name), configurable: true });
      }
    }
    globalThis.data = data;
    freezeAll([globalThis, ...unnamed], permanent);
  };
});
