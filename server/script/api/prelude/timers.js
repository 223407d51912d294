// `helipad.after` and `helipad.every`. The server calls the dispatcher for as long as the earliest timer is due.
(function (native) {
  "use strict";

  const helipad = native.require("helipad");
  const MAX_TIMERS = 4096;
  const timers = []; // the latest first, and among equals the newest first

  const announce = () => native.nextTimer(timers.at(-1)?.due ?? Infinity);
  const schedule = (timer) => {
    // Counted from its start, so that a period that is no whole number of ticks does not drift.
    timer.due = Math.max(Math.ceil(timer.start + ++timer.count * timer.ticks - 1e-6), helipad.tick + 1);
    let [low, high] = [0, timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (timers[middle].due > timer.due) low = middle + 1;
      else high = middle;
    }
    timers.splice(low, 0, timer);
  };
  const dispatch = () => {
    const timer = timers.pop();
    if (timer.repeats) schedule(timer);
    announce();
    (0, timer.callback)();
  };

  const starter = (name, repeats) => (seconds, callback) => {
    if (typeof seconds !== "number" || !(seconds >= 0) || typeof callback !== "function")
      throw new TypeError(`${name}: it takes a number of seconds, and then a function`);
    if (timers.length >= MAX_TIMERS) throw new RangeError(`${name}: the script has ${MAX_TIMERS} timers already`);
    const timer = { start: helipad.tick, ticks: seconds * helipad.tickRate, count: 0, callback, repeats };
    native.onTimer(dispatch);
    schedule(timer);
    announce();
    return {
      cancel() {
        const index = timers.indexOf(timer);
        if (index >= 0) timers.splice(index, 1);
        announce();
      },
    };
  };
  native.expose({ after: starter("after", false), every: starter("every", true) });
});
