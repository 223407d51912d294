// Completes the handles around their native members.
(function (native) {
  "use strict";

  const { Object } = native.originals;
  // The script may have frozen or extended Object.prototype by now.
  const define = (object, name, descriptor) => Object.defineProperty(object, name, { __proto__: null, ...descriptor });

  // For instanceof. Only the server makes handles.
  const handleClass = (name, prototype) => {
    function Handle() { throw new TypeError(`a script cannot make its own ${name}`); }
    define(Handle, "prototype", { value: prototype, writable: false });
    define(Handle, "name", { value: name });
    define(prototype, "constructor", { value: Handle });
    const method = (key, value) => define(prototype, key, { value, writable: true, configurable: true });
    method("toString", function () { return `[${name} ${this.id}]`; });
    method("toJSON", function () { return { type: this.type, id: this.id }; });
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
    define(prototype, "controller", {
      get() { return controllerOf(this); },
      set() { throw new TypeError("controller cannot be replaced; set its fields, as in handle.controller.NAME = 1"); },
      configurable: true,
    });

  native.expose({
    ItemHandle, PlayerHandle,
    shareOnlyWith: (key, players) => native.require("$").itemHandle.shareOnlyWith(key, players),
    asSeenBy(player) {
      if (!(player instanceof PlayerHandle)) throw new TypeError("asSeenBy: it takes a PlayerHandle");
      return {
        raycast: native.raycast.bind(player),
        raycastAll: native.raycastAll.bind(player),
        getPlayersNear: native.getPlayersNear.bind(player),
      };
    },
  });
});
