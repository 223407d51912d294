// Splits a file into words, strings and signs. The engine has no regular expressions, so a slash always divides.
(function (native) {
  "use strict";

  const { refuse } = native;
  const SIGNS = new Set("!\"#%&'()*+,-./:;<=>?@[\\]^`{|}~");
  const CLOSERS = { __proto__: null, "(": ")", "[": "]", "{": "}", "${": "}" };
  const isSpace = (character) => character <= " " || (character > "~" && character.trim() === "");

  // Each token has its `text`, `start`, `line` and `parent`, the bracket that it is in. A bracket has the index of its
  // `closer`. A string's text is only its quote.
  native.tokenize = (source) => {
    const tokens = [];
    let at = 0, line = 1, parent = null;

    const take = (text, length = text.length) => {
      const token = { text, start: at, line, parent, closer: 0, topLevel: false };
      tokens.push(token);
      at += length;
      if (text in CLOSERS) parent = token;
    };
    const skipTo = (end) => {
      for (; at < end; ++at) if (source[at] === "\n") ++line;
    };
    const skipString = (quote) => {
      const first = line;
      for (; source[at] !== quote; skipTo(at + (source[at] === "\\" ? 2 : 1))) {
        if (at >= source.length || (source[at] === "\n" && quote !== "`")) refuse("this string is never closed", first);
        if (quote === "`" && source.startsWith("${", at)) return take("${");
      }
      ++at;
    };
    const close = (sign) => {
      const opener = parent ?? refuse(`this ${sign} closes nothing`, line);
      if (CLOSERS[opener.text] !== sign) {
        refuse(`this ${sign} does not match the ${opener.text} on line ${opener.line}`, line);
      }
      opener.closer = tokens.length;
      parent = opener.parent;
      take(sign);
      if (opener.text === "${") skipString("`");
    };
    const takeSign = (sign) => {
      const three = source.slice(at, at + 3);
      if (three.startsWith("//")) return skipTo(source.indexOf("\n", at));
      if (three.startsWith("/*")) {
        const end = source.indexOf("*/", at + 2);
        return end < 0 ? refuse("this comment is never closed", line) : skipTo(end + 2);
      }
      if (")]}".includes(sign)) return close(sign);
      // The engine would read these otherwise: as an escape in a name, and as comments in the manner of HTML.
      if (sign === "\\" || source.startsWith("<!--", at) || (three === "-->" && tokens.at(-1)?.line !== line)) {
        refuse(`SyntaxError: unexpected ${sign}`, line);
      }
      take(three === "..." ? three : three.startsWith("=>") ? "=>" : sign);
      if ("\"'`".includes(sign)) skipString(sign);
    };

    while (at < source.length) {
      if (isSpace(source[at])) {
        skipTo(at + 1);
      } else if (SIGNS.has(source[at])) {
        takeSign(source[at]);
      } else {
        let end = at;
        while (!SIGNS.has(source[end]) && !isSpace(source[end])) ++end;
        take(source.slice(at, end));
      }
    }
    if (parent) refuse(`this ${parent.text} is never closed`, parent.line);
    return tokens;
  };
  native.isWord = (text) => !SIGNS.has(text[0]) && text !== "${";
});
