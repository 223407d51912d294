// The date is the world's: its first tick falls on a fixed day, in UTC.
(function (native) {
  "use strict";

  const { Object, Date: RealDate } = native.originals;
  const helipad = native.require("helipad");
  const epoch = RealDate.UTC(2025, 0, 1);
  const now = () => epoch + Math.floor((helipad.tick * 1000) / helipad.tickRate);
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
});
