// Makes the language itself repeatable, and charges its slow built-ins to the budget.
(function (native) {
  "use strict";

  // As with the built-in globals, a script may declare its own of the same name.
  native.expose = (globals) => {
    for (const name in globals) {
      Object.defineProperty(globalThis, name, { value: globals[name], writable: true, configurable: true });
    }
  };

  Math.random = native.random;

  // The date is the world's: its first tick falls on a fixed day, in UTC.
  const RealDate = Date;
  const epoch = RealDate.UTC(2025, 0, 1);
  const now = () => epoch + Math.floor((native.helipad.tick * 1000) / native.helipad.tickRate);
  const withoutZone = /^(?!.*(Z|GMT|UTC|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d)$)(?!\d{4}(-\d\d){0,2}$)/;
  const parse = (text) => {
    text = String(text).trim();
    return RealDate.parse(withoutZone.test(text) ? text + (/\dT\d/.test(text) ? "Z" : " UTC") : text);
  };
  function WorldDate(...parts) {
    if (!new.target) return new RealDate(now()).toUTCString();
    let time = parts.length > 1 ? RealDate.UTC(...parts) : parts.length === 1 ? parts[0] : now();
    if (typeof time === "string") time = parse(time);
    return Reflect.construct(RealDate, [time], new.target);
  }
  const date = (WorldDate.prototype = RealDate.prototype);
  Object.assign(WorldDate, { now, parse, UTC: RealDate.UTC });
  for (const unit of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    date["get" + unit] = date["getUTC" + unit];
    date["set" + unit] = date["setUTC" + unit];
  }
  date.constructor = WorldDate;
  date.getDay = date.getUTCDay;
  date.getTimezoneOffset = () => 0;
  date.toString = date.toLocaleString = date.toUTCString;
  date.toDateString = date.toLocaleDateString = function () {
    return this.toUTCString().slice(0, -13);
  };
  date.toTimeString = date.toLocaleTimeString = function () {
    return this.toUTCString().slice(-12, -4);
  };
  native.expose({ Date: WorldDate });

  // These can work through a long value without a branch, a call or an allocation to show for it.
  const meter = (prototype, names) => {
    for (const name of names.split(" ")) prototype[name] = native.metered(prototype[name]);
  };
  const shared = "indexOf lastIndexOf includes fill reverse copyWithin sort join";
  meter(Array.prototype, shared + " shift unshift splice slice concat flat flatMap forEach map filter some every");
  meter(Array.prototype, "reduce reduceRight");
  meter(Object.getPrototypeOf(Int8Array.prototype), shared);
  meter(String.prototype, "indexOf lastIndexOf includes split replace replaceAll");
});
