// Runs a file's top level so that it can keep nothing from one step to the next.
//
// All that its variables hold is frozen, and a step that assigns to one of them fails. That leaves what only a closure
// or a private field can reach. A file that may have those is run afresh for every step, which is slower.
(function (native) {
  "use strict";

  const { eval: evaluate } = globalThis;
  const { apply } = Reflect;
  const { toString } = Function.prototype;

  native.compile = (source) => {
    const withEnding = (ending) => evaluate(`(helipad$same) => { "use strict"; ${source.code};${ending} }`);

    // The engine knows best which names are variables: 1 for one that can be read, and 2 if it can be assigned too.
    const probes = source.names.map((name, i) =>
      `try { ${name}; helipad$[${i}] = 1; ${name} = ${name}; helipad$[${i}] = 2; } catch {}`);
    const access = withEnding(`const helipad$ = []; ${probes.join("")} return helipad$;`)(Object.is);
    if (!source.exported) {
      native.refuse("it has no default export: write `export default { step(body, input, state, dt) { … } }`", 1);
    }
    const readable = source.names.filter((_, i) => access[i] > 0);
    const assignable = source.names.filter((_, i) => access[i] === 2);
    const each = (write) => assignable.map((name, i) => write(name, `helipad$${i}`)).join("");
    const run = withEnding(`${each((name, saved) => `const ${saved} = ${name};`)}
      return {
        exported: ${source.exported.name},
        values: [${readable.join()}],
        changed() { ${each((name, saved) => `if (!helipad$same(${name}, ${saved})) return "${name}";`)} },
        restore() { ${each((name, saved) => `${name} = ${saved};`)} },
      };`);

    const instantiate = () => {
      const instance = run(Object.is);
      instance.reached = native.freezeAll([instance.exported, ...instance.values]);
      return instance;
    };
    const first = instantiate();
    const hidesNothing = (object) => {
      if (typeof object !== "function") return true;
      const text = apply(toString, object, []);
      return !text.startsWith("class") && source.isTopLevel(text);
    };
    const reusable = [...first.reached].every(hidesNothing);
    const { exported } = first;
    if (reusable && assignable.length === 0) return { exported, stepper: exported };

    const step = (body, input, state, dt) => {
      const instance = reusable ? first : instantiate();
      instance.restore();
      instance.exported.step(body, input, state, dt);
      const name = instance.changed();
      if (name === undefined) return;
      const variable = `${name}, a variable declared outside it on line ${source.lineOf(name, 1)}`;
      native.refuse(`step changed ${variable}; ${native.KEEP_IN_STATE}`, source.lineOfChange(name));
    };
    return { exported, stepper: { step } };
  };
});
