// `$.log` and `console`.
(function (native) {
  "use strict";

  const { Object, JSON } = native.originals;
  const printed = (value) => {
    if (typeof value !== "object" || value === null) return String(value);
    const plain = Array.isArray(value) || (value.toString ?? Object.prototype.toString) === Object.prototype.toString;
    if (!plain) return String(value);
    try {
      return JSON.stringify(value);
    } catch {
      return "[an object that JSON cannot hold]";
    }
  };
  const log = (...values) => native.print(values.map(printed).join(" "));
  native.expose({ log, console: { log, info: log, warn: log, error: log, debug: log } });
});
