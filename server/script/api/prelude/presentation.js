// What a server cannot show or sell. Presentation members return usable objects, and platform services throw.
(function (native) {
  "use strict";

  const [$, helipad, Vector2, Vector3, Quaternion] =
    ["$", "helipad", "Vector2", "Vector3", "Quaternion"].map(native.require);
  const { Object } = native.originals;
  const members = { __proto__: null };
  const words = (text) => text.split(" ");
  const nothing = () => {};

  // Made on first use, since most scripts need few of them.
  const lazily = (make) => {
    let made;
    return () => (made ??= make());
  };

  const idle = (name, member = nothing) => {
    let warned = false;
    members[name] = function (...values) {
      if (!warned) native.warnOnce(`${name} has no effect on a server`);
      warned = true;
      return member.apply(this, values);
    };
  };
  // One object for each name, so that what a script sets on it can be read back.
  const byName = (make) => {
    const made = { __proto__: null };
    return (name) => (made[name] ??= make(name));
  };
  // It keeps what is set on it. Any other property is an object like it, which can be called too.
  const anything = (known = {}) =>
    new Proxy(Object.assign(() => {}, known), {
      get(target, key) {
        if (key === Symbol.toPrimitive) return () => 0;
        if (typeof key === "symbol" || key === "then" || key === "toJSON" || key in target) return target[key];
        return (target[key] = anything());
      },
    });
  const withMethods = (names, known = {}) => {
    for (const name of words(names)) known[name] = nothing;
    return known;
  };

  // ---- Sub-nodes, sound and looks ----

  const unityComponent = (type) => {
    const transform = /Transform$/.test(type);
    const properties = transform
      ? { localPosition: new Vector3(), localRotation: new Quaternion(), localScale: new Vector3(1, 1, 1) }
      : { enabled: true };
    return withMethods("play stop setTrigger setBool setInteger setFloat onClick", { unityProp: properties });
  };

  // It moves and disables the item's part of that name. Without one, it only remembers what was set.
  const subNode = (name) => {
    const part = native.findPart(String(name));
    if (part === null) native.warnOnce(`subNode("${name}") has no effect, as the item has no part of that name`);
    const kept = [new Vector3(), new Quaternion(), true];
    const state = () => (part && native.partState(part)) ?? [kept[0].clone(), kept[1].clone(), kept[2]];
    return withMethods("setText setTextAlignment setTextAnchor setTextColor setTextSize", {
      name,
      getPosition: () => state()[0],
      getRotation: () => state()[1],
      setPosition: (v) => (part ? native.setPosition(part, v) : void kept[0].set(v.x, v.y, v.z)),
      setRotation: (q) => (part ? native.setRotation(part, q) : void kept[1].set(q.x, q.y, q.z, q.w)),
      getGlobalPosition: () => state()[0].applyQuaternion($.getRotation()).add($.getPosition()),
      getGlobalRotation: () => $.getRotation().multiply(state()[1]),
      getEnabled: () => state()[2],
      getTotalEnabled: () => state()[2],
      setEnabled: (value) => (part ? native.setEnabled(part, value) : void (kept[2] = Boolean(value))),
      getUnityComponent: byName(unityComponent),
    });
  };

  class Muscles {}
  class HumanoidPose {
    constructor(centerPosition = null, centerRotation = null, muscles = null) {
      Object.assign(this, { centerPosition, centerRotation, muscles });
    }
  }
  const animation = () => ({
    getLength: () => 1,
    getIsLoop: () => false,
    getSample: () => new HumanoidPose(new Vector3(), new Quaternion(), new Muscles()),
  });

  members.subNode = byName(subNode);
  idle("audio", byName(() => withMethods("play stop attach attachToRoot", { volume: 1 })));
  idle("audioLink", lazily(anything));
  idle("material", () =>
    withMethods("setBaseColor setEmissionColor setColor setFloat setFloat2 setFloat3 setFloat4 setMatrix"),
  );
  idle("humanoidAnimation", animation);
  idle("getUnityComponent", byName(unityComponent));
  for (const name of words("requestOwner onTextInput")) idle(name);

  // ---- Creator Kit's triggers and gimmicks: a script reads back what it wrote, or else its settings ----

  const compat = { __proto__: null };
  const readCompat = (target, key, type) => {
    const value = compat[`${target} ${key}`] ?? helipad.settings[key];
    if (type === "signal") return new (native.require("Date"))(value ?? 0);
    if (type === "boolean") return Boolean(value);
    if (type === "vector2") return new Vector2(value?.x, value?.y);
    if (type === "vector3") return new Vector3(value?.x, value?.y, value?.z);
    return type === "integer" ? Math.trunc(value ?? 0) : Number(value ?? 0);
  };
  idle("getStateCompat", readCompat);
  idle("setStateCompat", (target, key, value) => void (compat[`${target} ${key}`] = value?.clone?.() ?? value));
  idle("sendSignalCompat", (target, key) => void (compat[`${target} ${key}`] = native.require("Date").now()));

  // ---- Avatars ----

  // In the order of Unity's HumanBodyBones.
  const boneNames = lazily(() => {
    const sided = (names) => words(names).flatMap((name) => ["Left" + name, "Right" + name]);
    const fingers = ["Left", "Right"].flatMap((side) =>
      words("Thumb Index Middle Ring Little").flatMap((finger) =>
        words("Proximal Intermediate Distal").map((joint) => side + finger + joint),
      ),
    );
    const limbs = sided("Shoulder UpperArm LowerArm Hand Toes Eye");
    return ["Hips", ...sided("UpperLeg LowerLeg Foot"), ...words("Spine Chest Neck Head"), ...limbs, "Jaw", ...fingers,
      "UpperChest"];
  });
  // Where the bone of someone standing still would be, as a share of their height.
  const boneOffset = (name = "") => {
    const levels = [[/Foot|Toes/, 0.03], [/LowerLeg/, 0.28], [/Head|Eye|Jaw/, 0.9], [/Neck|Shoulder|UpperArm/, 0.82],
      [/Chest|Spine|LowerArm/, 0.68]];
    const side = name.startsWith("Left") ? -0.1 : name.startsWith("Right") ? 0.1 : 0;
    return new Vector3(side, levels.find(([pattern]) => pattern.test(name))?.[1] ?? 0.5, 0);
  };
  idle("getHumanoidBonePosition", function (bone) {
    const offset = boneOffset(boneNames()[bone]).multiplyScalar(native.characterHeight());
    return this.getPosition()?.add(offset.applyQuaternion(this.getRotation())) ?? null;
  });
  idle("getHumanoidBoneRotation", function (bone) {
    return (boneNames()[bone] === "Head" ? helipad.inspect(this)?.camera : null) ?? this.getRotation();
  });
  for (const name of words("setHumanoidPose setPostProcessEffects requestTextInput")) idle(name);

  // ---- Platform services ----

  const unavailable = (names) => {
    const executionNotAllowed = 4;
    for (const name of words(names)) {
      members[name] = () => {
        const message = `${name} is a service of cluster's platform, which Helipad lacks`;
        throw new (native.require("ClusterScriptError"))(message, executionNotAllowed);
      };
    }
  };
  unavailable("getLatestComments subscribePurchase unsubscribePurchase getOwnProducts");
  unavailable("requestPurchase requestGrantProduct getAvatarProductId getAccessoryProductIds");
  // Throwing at the top level would cost a script all its other callbacks.
  for (const name of words("onGiftSent onCommentReceived onRequestPurchaseStatus")) idle(name);
  for (const name of words("onPurchaseUpdated onGetOwnProducts onRequestGrantProductResult")) idle(name);
  idle("isEvent", () => false);
  idle("getEventRole", () => null);

  // ---- The types that go with all those ----

  const enumeration = (names, first = 0) => Object.fromEntries(names.map((name, index) => [name, first + index]));
  // A class of a few numbers, with the methods that cluster's have in common.
  const record = (names, defaults = []) => {
    const fields = words(names);
    return class {
      constructor(...values) { this.set(...values); }
      set(...values) {
        fields.forEach((field, index) => (this[field] = values[index] ?? defaults[index] ?? 0));
        return this;
      }
      clone() { return new this.constructor(...fields.map((field) => this[field])); }
      equals(other) { return fields.every((field) => Math.abs(this[field] - other[field]) < 1e-5); }
      lerp(other, t) {
        for (const field of fields) this[field] += (other[field] - this[field]) * Math.min(Math.max(t, 0), 1);
        return this;
      }
    };
  };
  const colorClass = () =>
    class Color extends record("r g b a", [0, 0, 0, 1]) {
      // Each is from 0 to 1.
      setFromHsv(hue, saturation, value) {
        const channel = (offset) => {
          const sector = (((offset + hue * 6) % 6) + 6) % 6;
          return value * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1)));
        };
        return this.set(channel(5), channel(3), channel(1), this.a);
      }
    };
  const types = {
    HumanoidBone: () => enumeration(boneNames()),
    TextAlignment: () => enumeration(words("Left Center Right")),
    TextAnchor: () =>
      enumeration(words("Upper Middle Lower").flatMap((row) => words("Left Center Right").map((side) => row + side))),
    TextInputStatus: () => enumeration(words("Success Busy Refused"), 1),
    PurchaseRequestStatus: () => enumeration(words("Unknown Purchased Busy UserCanceled NotAvailable Failed Timeout")),
    EventRole: () => enumeration(words("Staff Guest Audience"), 1),
    PostProcessEffects: () => function () { return anything(); },
    Color: colorClass,
    Vector4: () => record("x y z w"),
    Rect: () => record("x y width height"),
  };
  for (const name of Object.keys(types))
    Object.defineProperty(members, name, { __proto__: null, get: types[name], configurable: true });
  native.expose(Object.assign(members, { Muscles, HumanoidPose }));
});
