// The body, the input and the state that a step is given. They are made once, and read the frame only when asked.
(function (native) {
  "use strict";

  const { refuse, badValue, printed } = native;
  const { eval: evaluate, Float64Array, Proxy, Vector2, Vector3, Quaternion } = globalThis;
  const { create, defineProperty, freeze, getOwnPropertyDescriptors, keys, seal } = Object;
  const { isFinite } = Number;

  let io, castRay; // the frame, and the host's function
  // What one step has done so far: the rays that it has cast, and the vector that body.velocity has given it.
  const used = { rays: 0, velocity: null };
  let watching = false; // whether each write is checked, to find the line of a bad one

  // A Vector3, made in fewer instructions.
  function Vector(numbers, at) {
    this.x = numbers[at];
    this.y = numbers[at + 1];
    this.z = numbers[at + 2];
  }
  Vector.prototype = Vector3.prototype;
  // QuickJS builds an object's shape anew, member by member, unless some other object has each of those shapes.
  native.shapes = [Object, Vector2, Vector3, Quaternion].flatMap(({ prototype }) =>
    [{}, { x: 0 }, { x: 0, y: 0 }, { x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0, w: 0 }]
      .map((members) => Object.assign(create(prototype), members)));

  const normal = (at) => (io[at] || io[at + 1] || io[at + 2] ? new Vector(io, at) : null);
  const quaternion = (at) => new Quaternion(io[at], io[at + 1], io[at + 2], io[at + 3]);

  const notFinite = (label, value, line) => badValue(`${label} must be a finite number, not ${printed(value)}`, line);
  const checkVector = (value, label, line) => {
    if (typeof value !== "object" || !value) badValue(`${label} must be a Vector3, not ${printed(value)}`, line);
    for (const key of "xyz") if (!isFinite(value[key])) notFinite(`the ${key} of ${label}`, value[key], line);
  };
  const write = (numbers, at, value, label) => {
    const sum = (numbers[at] = value?.x) + (numbers[at + 1] = value?.y) + (numbers[at + 2] = value?.z);
    if (sum - sum !== 0) checkVector(value, label);
  };
  const watched = (object, check) => new Proxy(object, {
    set(target, key, value) {
      check(key, value);
      target[key] = value;
      return true;
    },
  });

  // A prototype that makes an error of any name that its object lacks.
  const onlyNames = (label, names) => {
    const unknown = (_, key) => {
      if (typeof key === "string") refuse(`${label} has no "${key}"; it has ${names.join(", ") || "nothing"}`);
    };
    return new Proxy(create(null), { get: unknown, set: unknown });
  };
  const closed = (label, members) => {
    const object = create(onlyNames(label, keys(members)));
    const descriptors = getOwnPropertyDescriptors(members);
    for (const name of keys(members)) {
      const descriptor = descriptors[name];
      if (descriptor.get) descriptor.set ??= () => refuse(`${label}.${name} cannot be set`);
      else if (typeof descriptor.value === "function") native.freezeAll([descriptor.value]);
      defineProperty(object, name, descriptor);
    }
    return freeze(object);
  };

  const query = new Float64Array(RAY_LENGTH);
  const queryBuffer = query.buffer;
  const raycast = (from, direction, distance = Infinity) => {
    if (++used.rays > MAX_RAYS) native.overrun(`one step passed the budget of ${MAX_RAYS} rays`);
    write(query, FROM, from, "a ray's start");
    write(query, ALONG, direction, "a ray's direction");
    if (typeof distance !== "number" || !(distance >= 0)) {
      badValue(`a ray's distance must be 0 or more, not ${printed(distance)}`);
    }
    query[REACH] = distance;
    const buffer = castRay(queryBuffer);
    const hit = buffer === queryBuffer ? query : new Float64Array(buffer);
    if (hit[HIT] === 0) return null;
    return {
      point: new Vector(hit, POINT),
      normal: new Vector(hit, NORMAL),
      distance: hit[DISTANCE],
      velocity: new Vector(hit, SURFACE_VELOCITY),
    };
  };
  const bodyWith = (members) => {
    const common = {
      get position() { return new Vector(io, POSITION); },
      get rotation() { return quaternion(ROTATION); },
      get gravity() { return io[GRAVITY]; },
      raycast,
    };
    const descriptors = getOwnPropertyDescriptors(members);
    for (const name of keys(members)) defineProperty(common, name, descriptors[name]);
    return closed("body", common);
  };

  const checkVelocity = (key, value) => isFinite(value) || notFinite(`the ${key} of body.velocity`, value);
  const characterBody = () => bodyWith({
    get grounded() { return !!io[GROUNDED]; },
    get onLadder() { return !!io[ON_LADDER]; },
    get floor() { return normal(FLOOR); },
    get wall() { return normal(WALL); },
    get velocity() {
      return (used.velocity ??= watching ? watched(new Vector(io, VELOCITY), checkVelocity) : new Vector(io, VELOCITY));
    },
    set velocity(value) {
      write(io, VELOCITY, value, "body.velocity");
      if (value !== used.velocity) used.velocity = null;
    },
    get height() { return io[HEIGHT]; },
    set height(value) {
      if (!isFinite(value) || value <= 0) badValue(`body.height must be a number above 0, not ${printed(value)}`);
      io[HEIGHT] = value;
    },
    get facing() { return normal(FACING)?.normalize() ?? new Vector3(0, 0, 1).applyQuaternion(quaternion(ROTATION)); },
    set facing(value) {
      write(io, FACING, value, "body.facing");
      io[FACING + 1] = 0;
    },
  });

  const given = new Float64Array(6);
  const add = (at, x, y, z, label) => {
    if (!isFinite((io[at] += x) + (io[at + 1] += y) + (io[at + 2] += z))) {
      badValue(`the sum of the ${label} is too large`);
    }
  };
  const vehicleBody = () => bodyWith({
    get velocity() { return new Vector(io, VELOCITY); },
    get angularVelocity() { return new Vector(io, SPIN); },
    get mass() { return io[MASS]; },
    get centerOfMass() { return new Vector(io, CENTRE); },
    get inertia() { return new Vector(io, INERTIA); },
    get inertiaRotation() { return quaternion(INERTIA_AXES); },
    get piloted() { return !!io[PILOTED]; },
    velocityAt(point) {
      const x = point?.x - io[CENTRE], y = point?.y - io[CENTRE + 1], z = point?.z - io[CENTRE + 2];
      if (!isFinite(x + y + z)) checkVector(point, "the point");
      const velocity = new Vector(io, VELOCITY), sx = io[SPIN], sy = io[SPIN + 1], sz = io[SPIN + 2];
      velocity.x += sy * z - sz * y;
      velocity.y += sz * x - sx * z;
      velocity.z += sx * y - sy * x;
      return velocity;
    },
    addForce(force) {
      write(given, 0, force, "a force");
      add(FORCE, given[0], given[1], given[2], "forces");
    },
    addForceAt(force, point) {
      write(given, 0, force, "a force");
      write(given, 3, point, "a force's point");
      const fx = given[0], fy = given[1], fz = given[2];
      const x = given[3] - io[CENTRE], y = given[4] - io[CENTRE + 1], z = given[5] - io[CENTRE + 2];
      add(FORCE, fx, fy, fz, "forces");
      add(TORQUE, y * fz - z * fy, z * fx - x * fz, x * fy - y * fx, "torques");
    },
    addTorque(torque) {
      write(given, 0, torque, "a torque");
      add(TORQUE, given[0], given[1], given[2], "torques");
    },
  });

  const inputWith = (buttons) => {
    const bits = (label, at) => {
      const members = {};
      buttons.forEach((name, i) => {
        const bit = 1 << i;
        defineProperty(members, name, { get: () => !!(io[at] & bit), enumerable: true });
      });
      return closed(`input.${label}`, members);
    };
    return closed("input", {
      get move() { return new Vector2(io[MOVE], io[MOVE + 1]); },
      get direction() { return new Vector(io, DIRECTION); },
      get axis() { return io[AXIS]; },
      get look() { return quaternion(LOOK); },
      held: bits("held", HELD),
      pressed: bits("pressed", PRESSED),
      released: bits("released", RELEASED),
    });
  };

  // Copying is written out field by field, as a loop would cost more than most steps. C++ checks what comes back.
  const compileStep = (fields) => {
    const each = (write) => fields.map(({ name, type }, i) => write(name, `io[${STATE + i}]`, type)).join("");
    return evaluate(`(used, stepper, input, state) => (io, body, given) => {
      used.rays = 0;
      used.velocity = null;
      ${each((name, slot, type) => `state.${name} = ${type === "boolean" ? "!!" : ""}${slot};`)}
      stepper.step(body, input, given, io[${DT}]);
      ${each((name, slot) => `${slot} = state.${name};`)}
      const velocity = used.velocity;
      if (!velocity) return;
      io[${VELOCITY}] = velocity.x;
      io[${VELOCITY + 1}] = velocity.y;
      io[${VELOCITY + 2}] = velocity.z;
    }`);
  };

  native.useFrame = (frame, cast) => {
    io = frame;
    castRay = cast;
  };

  // Gives the function that runs one step on the frame.
  native.bind = (stepper, { buttons, fields }, source, stepLine) => {
    const character = characterBody();
    const vehicle = vehicleBody();
    const state = (native.state = create(onlyNames("state", fields.map(({ name }) => name))));
    for (const { name } of fields) defineProperty(state, name, { value: 0, writable: true, enumerable: true });
    const step = compileStep(fields)(used, stepper, inputWith(["jump", ...buttons]), seal(state));

    const known = [character, vehicle, Math, Number, Object, Array, Quaternion, [], "".constructor.prototype,
      Vector3.prototype, Quaternion.prototype];
    native.unknownMethodOn = (line) => source.unknownMethodOn(line, known);

    const checkField = (name, value, line) => {
      const type = fields.find((field) => field.name === name)?.type;
      if (type === "number" && !isFinite(+value)) notFinite(`state.${name}`, value, line);
      if (type === "boolean" && +value !== 0 && +value !== 1) {
        badValue(`state.${name} must be true or false, not ${printed(value)}`, line);
      }
    };
    const findBadValue = (body) => {
      watching = true;
      step(io, body, watched(state, checkField));
      for (const { name } of fields) checkField(name, state[name], stepLine);
      checkVector(used.velocity, "body.velocity", stepLine);
    };

    return () => {
      watching = false;
      const isVehicle = io[IS_VEHICLE];
      if (isVehicle && source.velocityWrite) {
        refuse("a vehicle's velocity cannot be set; use body.addForce", source.velocityWrite);
      }
      if (io[FINDS_BAD_VALUE]) findBadValue(isVehicle ? vehicle : character);
      else step(io, isVehicle ? vehicle : character, state);
    };
  };
});
