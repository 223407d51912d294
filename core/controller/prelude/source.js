// Turns a module's text into the body of a function, line for line, and finds what the later checks need in it.
(function (native) {
  "use strict";

  const { refuse, isWord } = native;
  const MAX_NAMES = 2000;
  const RESERVED = new Set(`arguments break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements in instanceof interface let new null package private
    protected public return static super switch this throw true typeof undefined var void while with`
    .split("\n").flatMap((words) => words.trim().split(" ")));
  const AT_ONCE = "a step runs from start to end at once";
  const REFUSED = new Map([
    ["import", "a controller is one file"],
    ["try", "an error must end the step, alike on the server and on clients"],
    ["async", AT_ONCE], ["await", AT_ONCE], ["yield", AT_ONCE],
  ]);
  // Each read of these gives a new object.
  const COPIES = {
    __proto__: null,
    body: ["position", "rotation", "facing", "angularVelocity", "centerOfMass", "floor", "wall"],
    input: ["move", "direction", "look"],
  };

  const isAssigned = (source, tokens, i) => {
    const from = (token) => (token ? source.slice(token.start, token.start + 3) : "");
    const after = from(tokens[i + 1]);
    const startsWithAny = (text, signs) => signs.some((sign) => text.startsWith(sign));
    if (after.startsWith("=")) return !startsWithAny(after, ["==", "=>"]);
    return startsWithAny(after, ["++", "--", "+=", "-=", "*=", "/=", "||=", "&&=", "??="]) ||
      startsWithAny(from(tokens[i - 2]), ["++", "--"]);
  };

  // Whether the tokens from `i` on are like `body.position.y = 1`, or like `body.position.add(v)` as a whole statement.
  const changesMember = (source, tokens, i) => {
    const text = (offset) => tokens[i + offset]?.text;
    if (text(-1) === "." || text(1) !== "." || text(3) !== ".") return false;
    if (text(5) !== "(") return isAssigned(source, tokens, i + 4);
    const { parent } = tokens[i];
    const isStatement = [";", "{", "}"].includes(text(-1)) || (text(-1) === ")" && parent?.text === "{");
    return isStatement && [";", "}"].includes(tokens[tokens[i + 5].closer + 1]?.text);
  };

  // Marks the tokens that surely see no variables but the file's own: those in no function, block or loop.
  const markTopLevel = (tokens) => {
    const file = { literal: true };
    tokens.forEach((token, i) => {
      const { text } = token;
      const around = token.parent ?? file;
      const before = tokens[i - 1]?.text;
      if (text === "const" || text === "let" || text === "export") around.inArrow = around.inLoop = false;
      if (text === "," || text === ";") around.inArrow = false;
      token.topLevel = around.literal === true && !around.inArrow && !around.inLoop;
      if (text === "=>" && tokens[i + 1]?.text !== "{") around.inArrow = true;
      if (text === "for") around.inLoop = true;
      if (token.closer === 0 || !token.topLevel) return;
      const startsValue = ["=", "default", "(", "[", ","].includes(before) || (before === ":" && around !== file);
      if (text === "(") token.literal = !["=>", "{"].includes(tokens[token.closer + 1]?.text);
      else token.literal = text !== "{" || startsValue;
    });
  };

  // QuickJS places an interrupted loop on the line of the last thing that it evaluated before the loop.
  const LINE_MARK = "if (helipad$same.line); else ";
  const loopStarts = (tokens) => {
    const open = []; // the bracket around each `do` whose `while` is still to come
    return tokens.filter(({ text, parent }, i) => {
      if (text !== "for" && text !== "while" && text !== "do") return false;
      const before = tokens[i - 1]?.text, after = tokens[i + 1]?.text;
      if (before === "." || after === ":") return false;
      if (text === "do") open.push(parent);
      if (text === "while" && open.at(-1) === parent) {
        open.pop();
        return false;
      }
      return before !== ":" && (text === "do" || after === "("); // a label must stay next to its loop
    });
  };

  // Gives the code without its exports, and the name that holds the default one.
  const rewrite = (source, tokens) => {
    let code = "", copied = 0, exported;
    const replace = (token, text) => {
      code += source.slice(copied, token.start) + text;
      copied = token.start + token.text.length;
    };
    const setDefault = (name, line) => {
      if (exported) refuse(`there is already a default export, on line ${exported.line}`, line);
      exported = { name, line };
    };
    const loops = new Set(loopStarts(tokens));
    tokens.forEach((token, i) => {
      const next = tokens[i + 1];
      if (loops.has(token)) replace(token, LINE_MARK + token.text);
      if (token.text !== "export" || token.parent || tokens[i - 1]?.text === "." || !next) return;
      if (next.text === "*" || (next.text === "{" && tokens[next.closer + 1]?.text === "from")) {
        refuse(`a controller cannot export from another file: ${REFUSED.get("import")}`, token.line);
      }
      replace(token, ";");
      if (next.text === "default") {
        setDefault("helipad$default", token.line);
        replace(next, "const helipad$default =");
      } else if (next.text === "{") {
        for (let j = i + 1; j <= next.closer; ++j) {
          if (tokens[j].text === "default" && isWord(tokens[j - 2].text)) setDefault(tokens[j - 2].text, token.line);
          replace(tokens[j], "");
        }
      }
    });
    return { code: code + source.slice(copied), exported };
  };

  native.readSource = (text) => {
    const source = ["\r\n", "\r", "\u2028", "\u2029"].reduce((all, end) => all.replaceAll(end, "\n"), text) + "\n";
    const tokens = native.tokenize(source);
    const names = new Set();
    let velocityWrite; // the line of one, which is a mistake only in a vehicle
    tokens.forEach(({ text, line, parent }, i) => {
      if (!isWord(text)) return;
      const before = tokens[i - 1]?.text;
      const isKey = before === "." || (tokens[i + 1]?.text === ":" && ["{", ","].includes(before));
      if (REFUSED.has(text) && !isKey) refuse(`a controller cannot use ${text}: ${REFUSED.get(text)}`, line);
      if (text === "return" && !parent) refuse("SyntaxError: return is outside any function", line);
      if (text[0] >= "0" && text[0] <= "9") {
        if (text.endsWith("n")) refuse("a controller cannot use BigInt", line);
      } else if (before !== "." && !RESERVED.has(text) && !REFUSED.has(text)) {
        if (names.add(text).size > MAX_NAMES) refuse(`the file has more than ${MAX_NAMES} different names`, line);
      }
      if (!(text in COPIES) || !changesMember(source, tokens, i)) return;
      const member = tokens[i + 2].text;
      if (COPIES[text].includes(member)) {
        const advice = member === "facing" ? "assign body.facing instead" : "put it into a variable first";
        refuse(`${text}.${member} gives a copy, so changing it here does nothing; ${advice}`, line);
      }
      if (text === "body" && member === "velocity") velocityWrite ??= line;
    });
    markTopLevel(tokens);

    const { indexOf, replaceAll } = String.prototype;
    const { apply } = Reflect;
    const starts = new Map();
    for (const token of tokens) starts.set(token.start, token);
    // Through `super`, a method can reach an object that has no name.
    const usesSuper = tokens.some((token) => token.text === "super");
    const { code, exported } = rewrite(source, tokens);
    return {
      code, exported, velocityWrite,
      names: [...names],
      // Where a word first appears, from a line on.
      lineOf: (word, from) => tokens.find(({ text, line }) => text === word && line >= from)?.line ?? from,
      // The first method on a line that neither `objects` nor the file itself has.
      unknownMethodOn(line, objects) {
        const isCall = (token, i) => tokens[i - 1]?.text === "." && tokens[i + 1]?.text === "(";
        const isUnknown = ({ text }) => !names.has(text) && !objects.some((object) => text in object);
        return tokens.find((token, i) => token.line === line && isCall(token, i) && isUnknown(token))?.text;
      },
      // Where a variable is likely to have been changed, after the file was loaded.
      lineOfChange: (name) =>
        (tokens.find((token, i) => token.text === name && !token.topLevel &&
          ![".", "let", "var"].includes(tokens[i - 1].text) && isAssigned(source, tokens, i)) ??
          tokens.find((token) => token.text === name)).line,
      // Whether every function with this text is made at the top level.
      isTopLevel(markedText) {
        native.charge(source.length);
        const functionText = apply(replaceAll, markedText, [LINE_MARK, ""]);
        let found = false;
        for (let at = -1; (at = apply(indexOf, source, [functionText, at + 1])) >= 0; found ||= starts.has(at)) {
          if (starts.get(at)?.topLevel === false) return false;
        }
        return found && !usesSuper;
      },
    };
  };
});
