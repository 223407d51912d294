// Checks what a file exports.
(function (native) {
  "use strict";

  const { printed } = native;
  const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const isLetter = (c) => (c >= "a" && c <= "z") || (c >= "A" && c <= "Z") || c === "_";
  const isName = (name) => typeof name === "string" && name.length <= MAX_NAME && isLetter(name[0]) &&
    [...name].every((c) => isLetter(c) || (c >= "0" && c <= "9"));

  // Gives the buttons, without "jump", and the fields of the state.
  native.readDeclaration = (exported, source) => {
    const firstLine = source.exported.name === "helipad$default" ? source.exported.line : 1;
    const refuse = (word, message) => native.refuse(message, source.lineOf(word, firstLine));
    const checkName = (word, name) => {
      if (!isName(name)) {
        const rule = `a name is at most ${MAX_NAME} letters, digits and _, and starts with no digit`;
        refuse(word, `${word} has ${printed(name)}, but ${rule}`);
      }
      if (name in Object.prototype) refuse(word, `${word} has "${name}", a name that JavaScript reserves`);
    };
    const listOf = (word, list, most) => {
      if (!Array.isArray(list)) refuse(word, `${word} must be an array of names, not ${printed(list)}`);
      if (list.length > most) refuse(word, `${word} has ${list.length} names, and the limit is ${most}`);
      const names = [];
      for (let i = 0; i < list.length && i < most; ++i) {
        const name = list[i];
        checkName(word, name);
        if (names.includes(name)) refuse(word, `${word} has "${name}" twice`);
        names.push(name);
      }
      return names;
    };

    if (!isTable(exported)) refuse("export", `the default export must be an object, not ${printed(exported)}`);
    if (typeof exported.step !== "function") {
      refuse("export", "the default export has no function step(body, input, state, dt)");
    }
    for (const key of Object.keys(exported)) {
      const meant = ["buttons", "state", "shared"]
        .find((word) => [word, `${word}s`, word.slice(0, -1)].includes(key.toLowerCase()));
      if (meant && meant !== key) refuse(key, `the default export has "${key}"; did you mean "${meant}"?`);
    }

    const { buttons: buttonList = [], state = {}, shared: sharedList } = exported;
    const buttons = listOf("buttons", buttonList, MAX_BUTTONS - 1);
    if (buttons.includes("jump")) refuse("buttons", 'buttons has "jump", which every controller has already');
    if (!isTable(state)) refuse("state", `state must be an object of numbers and booleans, not ${printed(state)}`);
    const names = listOf("state", Object.keys(state), MAX_FIELDS);
    const shared = sharedList === undefined ? null : listOf("shared", sharedList, MAX_FIELDS);
    for (const name of shared ?? []) {
      if (!names.includes(name)) refuse("shared", `shared has "${name}", which is not in state`);
    }
    const fields = names.map((name) => {
      const initial = state[name];
      const type = typeof initial;
      if (type !== "boolean" && !Number.isFinite(initial)) {
        refuse(name, `state.${name} must be a finite number or a boolean, not ${printed(initial)}`);
      }
      return { name, initial, type, shared: shared?.includes(name) ?? type === "boolean" };
    });
    return { buttons, fields };
  };
});
