// Completes `$`, the handles and `helipad` around their native members.
(function (native) {
  "use strict";

  const { $, helipad } = native;
  const { JSON } = globalThis;

  class ClusterScriptError extends Error {
    // The bits of `flags` are those of Refused, in value_bridge.hpp.
    constructor(message, flags = 0) {
      super(message);
      this.rateLimitExceeded = (flags & 1) !== 0;
      this.requestSizeLimitExceeded = (flags & 2) !== 0;
      this.executionNotAllowed = (flags & 4) !== 0;
      this.distanceLimitExceeded = false;
    }
  }
  ClusterScriptError.prototype.name = "ClusterScriptError";

  class Identifier {
    constructor(id) { this.id = id; }
    toString() { return String(this.id); }
  }
  class ItemTemplateId extends Identifier {}
  class WorldItemTemplateId extends Identifier {}
  class ExternalEndpointId extends Identifier {}

  // For instanceof. Only the server makes handles.
  const handleClass = (name, prototype) => {
    function Handle() { throw new TypeError(`a script cannot make its own ${name}`); }
    Handle.prototype = prototype;
    Object.defineProperty(Handle, "name", { value: name });
    Object.defineProperty(prototype, "constructor", { value: Handle });
    prototype.toString = function () { return `[${name} ${this.id}]`; };
    prototype.toJSON = function () { return { type: this.type, id: this.id }; };
    return Handle;
  };
  const ItemHandle = handleClass("ItemHandle", native.itemHandle);
  const PlayerHandle = handleClass("PlayerHandle", native.playerHandle);

  // A live view of a controller's state. A misspelt field throws, so that a write to it is not lost unnoticed.
  const controllerOf = (handle) => {
    const fields = native.controllerFields(handle);
    if (fields === null) return null;
    const check = (name) => {
      if (fields.includes(name)) return;
      throw new TypeError(`the controller's state has no "${String(name)}"; it has ${fields.join(", ") || "nothing"}`);
    };
    return new Proxy(Object.fromEntries(fields.map((name) => [name, 0])), {
      get(target, name) {
        if (fields.includes(name)) return native.getController(handle, name);
        if (typeof name === "string" && !(name in target) && name !== "toJSON") check(name);
        return target[name];
      },
      set(target, name, value) {
        check(name);
        native.controller(handle, name, value);
        return true;
      },
    });
  };
  for (const { prototype } of [ItemHandle, PlayerHandle])
    Object.defineProperty(prototype, "controller", {
      get() { return controllerOf(this); },
      set() { throw new TypeError("controller cannot be replaced; set its fields, as in handle.controller.NAME = 1"); },
      configurable: true,
    });

  helipad.asSeenBy = (player) => {
    if (!(player instanceof PlayerHandle)) throw new TypeError("asSeenBy: it takes a PlayerHandle");
    return {
      raycast: native.raycast.bind(player),
      raycastAll: native.raycastAll.bind(player),
      getPlayersNear: native.getPlayersNear.bind(player),
    };
  };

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
  const log = ($.log = (...values) => native.print(values.map(printed).join(" ")));

  const template = native.templateName();
  Object.defineProperty($, "itemTemplateId", { value: template === null ? null : new ItemTemplateId(template) });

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
    clear() { for (const mob of this.mobs()) helipad.destroy(mob); }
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
  $.shareOnlyWith = (key, players) => $.itemHandle.shareOnlyWith(key, players);
  helipad.joint = (name) => (native.joint(name) === null ? null : new Joint(name));
  helipad.createJoint = (name, options) => {
    native.createJoint(name, options);
    return new Joint(name);
  };
  helipad.path = (name) => new Path(name);
  helipad.tiles = (name) => new Tiles(name);
  helipad.spawner = (name) => new Spawner(name);
  const [data, settings] = native.settings();
  const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  helipad.settings = isTable(data) && isTable(settings) ? { ...data, ...settings } : (settings ?? data ?? {});

  native.expose({
    $, ClusterScript: $, helipad, ClusterScriptError, ItemHandle, PlayerHandle,
    ItemTemplateId, WorldItemTemplateId, ExternalEndpointId,
    console: { log, info: log, warn: log, error: log, debug: log },
  });
});
