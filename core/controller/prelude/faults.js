// Errors, and how they are told to C++.
(function (native) {
  "use strict";

  const { apply } = Reflect;
  const { includes, split } = String.prototype;
  const KEEP_IN_STATE = "only `state` lasts from one step to the next";

  class Fault {
    // Without a line, it is the line of the file that is running.
    constructor(kind, message, line) {
      this.kind = kind;
      this.message = message;
      this.stack = line === undefined ? new Error().stack : `<input>:${line}`;
    }
  }
  native.refuse = (message, line) => { throw new Fault("threw", message, line); };
  native.overrun = (message) => { throw new Fault("overran", message); };
  native.badValue = (message, line) => { throw new Fault("bad_value", message, line); };
  native.KEEP_IN_STATE = KEEP_IN_STATE;

  native.printed = (value) => {
    if (typeof value === "string") return `the text "${value.slice(0, 40)}"`;
    if (typeof value === "function") return "a function";
    if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
    return String(value);
  };

  const faultOf = (error, line) => {
    if (error instanceof Fault) return error;
    if (!(error instanceof Error)) return new Fault("threw", `it threw ${native.printed(error)}`, line);
    const fault = { kind: "threw", message: `${error.name}: ${error.message}`, stack: `${error.stack}` };
    const says = (words) => apply(includes, fault.message, [words]);
    if (says("InternalError: out of memory")) throw error;
    if (says("stack overflow") || says("call stack size")) {
      return { ...fault, kind: "overran", message: "its calls nest deeper than the budget of stack" };
    }
    if (says("read-only") || says("not extensible")) {
      fault.message += `; data, the built-in objects and what is made outside step cannot change, ` +
        `and ${KEEP_IN_STATE}. ` +
        "To change a copy, use clone() or { ...object }";
    }
    if (fault.message === "TypeError: not a function") {
      const method = native.unknownMethodOn?.(parseInt(apply(split, fault.stack, ["<input>:"])[1]));
      if (method) fault.message = `TypeError: ${method} is not a function`;
    }
    return fault;
  };
  // `line` is for something thrown that has no stack.
  native.describe = (error, line) => {
    const { kind, message, stack } = faultOf(error, line);
    return `${kind}\n${apply(split, message, ["\n", 1])}\n${stack}`;
  };
});
