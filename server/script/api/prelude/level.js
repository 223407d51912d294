// The members of `helipad` that stand for paths, tiles, spawners and joints, and its settings.
(function (native) {
  "use strict";

  // Each constructor throws if the world has nothing of that name.
  class Path {
    constructor(name) { native.path((this.name = name)); }
    get length() { return native.path(this.name); }
    sample(distance) { return native.sample(this.name, distance) ?? null; }
    follow(item, options) { native.follow(this.name, item, options); }
    replace(points) { native.replace(this.name, points); }
  }
  class Tiles {
    constructor(name) { this.tileSize = native.tiles((this.name = name)); }
    get(x, y) { return native.get(this.name, x, y) ?? null; }
    set(x, y, tile) { native.set(this.name, x, y, tile); }
    cellAt(position) { return native.cellAt(this.name, position) ?? null; }
    centerOf(x, y) { return native.centerOf(this.name, x, y) ?? null; }
    query(shape, position, degrees, scale) { return native.query(this.name, shape, position, degrees, scale) ?? []; }
  }
  class Spawner {
    constructor(name) { native.spawner((this.name = name)); }
    get running() { return native.spawner(this.name); }
    get interval() { return native.getInterval(this.name); }
    set interval(seconds) { native.interval(this.name, seconds); }
    start() { native.run(this.name, true); }
    stop() { native.run(this.name, false); }
    spawn() { return native.spawn(this.name); }
    mobs() { return native.mobs(this.name); }
    clear() { for (const mob of this.mobs()) native.require("helipad").destroy(mob); }
  }
  // It stands for whichever joint has its name. Without one, its getters give null and its setters do nothing.
  class Joint {
    constructor(name) { this.name = name; }
    get type() { return native.joint(this.name)?.type ?? null; }
    get a() { return native.joint(this.name)?.a ?? null; }
    get b() { return native.joint(this.name)?.b ?? null; }
    get position() { return native.joint(this.name)?.position ?? null; }
    get length() { return native.joint(this.name)?.length ?? null; }
    set length(metres) { native.length(this.name, metres); }
    get winchSpeed() { return native.joint(this.name)?.winchSpeed ?? null; }
    set winchSpeed(speed) { native.winchSpeed(this.name, speed); }
    get motor() { return Object.freeze(native.joint(this.name)?.motor ?? null); }
    set motor(motor) { native.motor(this.name, motor); }
    exists() { return native.joint(this.name) !== null; }
    destroy() { native.destroyJoint(this.name); }
  }
  const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

  native.expose({
    path: (name) => new Path(name),
    tiles: (name) => new Tiles(name),
    spawner: (name) => new Spawner(name),
    joint: (name) => (native.joint(name) === null ? null : new Joint(name)),
    createJoint(name, options) {
      native.createJoint(name, options);
      return new Joint(name);
    },
    get settings() {
      const [data, settings] = native.settings();
      return isTable(data) && isTable(settings) ? { ...data, ...settings } : (settings ?? data ?? {});
    },
  });
});
