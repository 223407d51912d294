// Vector2, Vector3 and Quaternion, in Unity's axes and degrees. A method that changes its object returns it.
(function (native) {
  "use strict";

  // On a server this runs after the script, which may have replaced the globals.
  const { Object, Math: originalMath } = native.originals ?? globalThis;
  const { abs, acos, asin, atan2, cos, sin, sqrt, PI } = originalMath;
  const radians = PI / 180;
  const tiny = 1e-5; // Unity's: shorter vectors have no direction, and nearer ones are equal
  const clamp = (value, least, most) => (value < least ? least : value > most ? most : value);
  const printed = (...numbers) => `(${numbers.map((number) => Number(number).toFixed(3)).join(", ")})`;

  // Published scripts call these without `new`, which a class would refuse.
  const equip = (maker, members) => {
    maker.prototype = members.prototype;
    maker.prototype.constructor = maker;
    Object.setPrototypeOf(maker, members);
  };

  function Vector2(x = 0, y = 0) {
    if (!new.target) return new Vector2(x, y);
    this.x = x;
    this.y = y;
  }
  equip(Vector2, class {
    set(x, y) {
      this.x = x;
      this.y = y;
      return this;
    }
    clone() { return new Vector2(this.x, this.y); }
    add(v) { return this.set(this.x + v.x, this.y + v.y); }
    addScalar(s) { return this.set(this.x + s, this.y + s); }
    sub(v) { return this.set(this.x - v.x, this.y - v.y); }
    subScalar(s) { return this.set(this.x - s, this.y - s); }
    multiply(v) { return this.set(this.x * v.x, this.y * v.y); }
    multiplyScalar(s) { return this.set(this.x * s, this.y * s); }
    divide(v) { return this.set(this.x / v.x, this.y / v.y); }
    divideScalar(s) { return this.set(this.x / s, this.y / s); }
    negate() { return this.set(0 - this.x, 0 - this.y); }
    dot(v) { return this.x * v.x + this.y * v.y; }
    cross(v) { return this.x * v.y - this.y * v.x; }
    lengthSq() { return this.x * this.x + this.y * this.y; }
    length() { return sqrt(this.lengthSq()); }
    equals(v) { return this.clone().sub(v).length() < tiny; }
    normalize() {
      const length = this.length();
      return length > tiny ? this.divideScalar(length) : this.set(0, 0);
    }
    lerp(v, t) {
      t = clamp(t, 0, 1);
      return this.set(this.x + (v.x - this.x) * t, this.y + (v.y - this.y) * t);
    }
    toString() { return printed(this.x, this.y); }
  });

  // Every vehicle calls these on every tick, so the common ones make no calls of their own.
  function Vector3(x = 0, y = 0, z = 0) {
    if (!new.target) return new Vector3(x, y, z);
    this.x = x;
    this.y = y;
    this.z = z;
  }
  equip(Vector3, class {
    set(x, y, z) {
      this.x = x;
      this.y = y;
      this.z = z;
      return this;
    }
    clone() { return new Vector3(this.x, this.y, this.z); }
    add(v) { this.x += v.x; this.y += v.y; this.z += v.z; return this; }
    addScalar(s) { this.x += s; this.y += s; this.z += s; return this; }
    sub(v) { this.x -= v.x; this.y -= v.y; this.z -= v.z; return this; }
    subScalar(s) { this.x -= s; this.y -= s; this.z -= s; return this; }
    multiply(v) { this.x *= v.x; this.y *= v.y; this.z *= v.z; return this; }
    multiplyScalar(s) { this.x *= s; this.y *= s; this.z *= s; return this; }
    divide(v) { this.x /= v.x; this.y /= v.y; this.z /= v.z; return this; }
    divideScalar(s) { this.x /= s; this.y /= s; this.z /= s; return this; }
    negate() { return this.set(0 - this.x, 0 - this.y, 0 - this.z); }
    dot(v) { return this.x * v.x + this.y * v.y + this.z * v.z; }
    cross(v) {
      const x = this.x, y = this.y, z = this.z, vx = v.x, vy = v.y, vz = v.z;
      this.x = y * vz - z * vy;
      this.y = z * vx - x * vz;
      this.z = x * vy - y * vx;
      return this;
    }
    lengthSq() { return this.x * this.x + this.y * this.y + this.z * this.z; }
    length() { return sqrt(this.x * this.x + this.y * this.y + this.z * this.z); }
    equals(v) { return this.clone().sub(v).length() < tiny; }
    normalize() {
      const length = this.length();
      return length > tiny ? this.divideScalar(length) : this.set(0, 0, 0);
    }
    lerp(v, t) {
      if (t < 0) t = 0;
      if (t > 1) t = 1;
      this.x += (v.x - this.x) * t;
      this.y += (v.y - this.y) * t;
      this.z += (v.z - this.z) * t;
      return this;
    }
    applyQuaternion(q) {
      const x = q.x, y = q.y, z = q.z, w = q.w;
      const vx = this.x, vy = this.y, vz = this.z;
      const tx = (y + y) * vz - (z + z) * vy;
      const ty = (z + z) * vx - (x + x) * vz;
      const tz = (x + x) * vy - (y + y) * vx;
      this.x = vx + (w * tx + y * tz - z * ty);
      this.y = vy + (w * ty + z * tx - x * tz);
      this.z = vz + (w * tz + x * ty - y * tx);
      return this;
    }
    toString() { return printed(this.x, this.y, this.z); }
  });

  const unit = (v) => new Vector3(v.x, v.y, v.z).normalize();
  const degreesFrom0To360 = (angle) => (angle < -1e-9 ? angle / radians + 360 : abs(angle) / radians);

  function Quaternion(x = 0, y = 0, z = 0, w = 1) {
    if (!new.target) return new Quaternion(x, y, z, w);
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }
  equip(Quaternion, class {
    set(x, y, z, w) {
      this.x = x;
      this.y = y;
      this.z = z;
      this.w = w;
      return this;
    }
    clone() { return new Quaternion(this.x, this.y, this.z, this.w); }
    identity() { return this.set(0, 0, 0, 1); }
    invert() { this.x = -this.x; this.y = -this.y; this.z = -this.z; return this; }
    dot(q) { return this.x * q.x + this.y * q.y + this.z * q.z + this.w * q.w; }
    lengthSq() { return this.dot(this); }
    length() { return sqrt(this.dot(this)); }
    equals(q) {
      const apart = new Quaternion(this.x - q.x, this.y - q.y, this.z - q.z, this.w - q.w);
      return apart.lengthSq() < 2e-6; // Unity's dot product above 1 - 1e-6, for quaternions of any length
    }
    normalize() {
      const length = this.length();
      if (length === 0) return this.identity();
      return this.set(this.x / length, this.y / length, this.z / length, this.w / length);
    }
    multiply(q) {
      const x = this.x, y = this.y, z = this.z, w = this.w;
      const qx = q.x, qy = q.y, qz = q.z, qw = q.w;
      this.x = w * qx + x * qw + y * qz - z * qy;
      this.y = w * qy - x * qz + y * qw + z * qx;
      this.z = w * qz + x * qy - y * qx + z * qw;
      this.w = w * qw - x * qx - y * qy - z * qz;
      return this;
    }
    slerp(q, t) {
      t = clamp(t, 0, 1);
      const cosine = this.dot(q);
      const angle = acos(clamp(abs(cosine), 0, 1));
      const from = angle < tiny ? 1 - t : sin((1 - t) * angle);
      const to = (angle < tiny ? t : sin(t * angle)) * (cosine < 0 ? -1 : 1);
      const { x, y, z, w } = this;
      return this.set(x * from + q.x * to, y * from + q.y * to, z * from + q.z * to, w * from + q.w * to).normalize();
    }
    setFromAxisAngle(axis, degrees) {
      const length = sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
      if (length === 0) return this.identity();
      const half = (degrees * radians) / 2;
      const scale = sin(half) / length;
      return this.set(axis.x * scale, axis.y * scale, axis.z * scale, cos(half));
    }
    // About Z, then X, then Y. It takes a Vector3 or three numbers.
    setFromEulerAngles(x, y, z) {
      if (typeof x === "object") ({ x, y, z } = x);
      const half = radians / 2;
      return this.set(0, sin(y * half), 0, cos(y * half))
        .multiply({ x: sin(x * half), y: 0, z: 0, w: cos(x * half) })
        .multiply({ x: 0, y: 0, z: sin(z * half), w: cos(z * half) });
    }
    createEulerAngles() {
      const { x, y, z, w } = this.clone().normalize();
      const sine = clamp(2 * (w * x - y * z), -1, 1);
      // Looking straight up or down, the roll is a part of the yaw.
      const upright = abs(sine) > 1 - 1e-12;
      const yaw = upright
        ? atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
        : atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y));
      const roll = upright ? 0 : atan2(2 * (w * z + x * y), 1 - 2 * (x * x + z * z));
      return new Vector3(degreesFrom0To360(asin(sine)), degreesFrom0To360(yaw), degreesFrom0To360(roll));
    }
    toAxisAngle() {
      const axis = new Vector3(this.x, this.y, this.z);
      const sine = axis.length();
      const angle = (2 * atan2(sine, this.w)) / radians;
      return { axis: sine > 0 ? axis.divideScalar(sine) : axis.set(1, 0, 0), angle };
    }
    toString() { return printed(this.x, this.y, this.z, this.w); }

    static euler(x, y, z) { return new Quaternion().setFromEulerAngles(x, y, z); }
    static axisAngle(axis, degrees) { return new Quaternion().setFromAxisAngle(axis, degrees); }
    static fromToRotation(from, to) {
      const a = unit(from);
      const b = unit(to);
      const cosine = a.dot(b);
      const axis = a.clone().cross(b);
      const sine = axis.length();
      if (sine < 1e-9 && cosine < 0) {
        return Quaternion.axisAngle(a.cross(abs(a.x) < 0.9 ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1)), 180);
      }
      return Quaternion.axisAngle(axis, atan2(sine, cosine) / radians);
    }
    static lookRotation(forward, up = new Vector3(0, 1, 0)) {
      const ahead = unit(forward);
      const swing = Quaternion.fromToRotation(new Vector3(0, 0, 1), ahead);
      const right = unit(up).cross(ahead).normalize();
      if (right.lengthSq() === 0) return swing;
      const swungRight = new Vector3(1, 0, 0).applyQuaternion(swing);
      const roll = atan2(swungRight.clone().cross(right).dot(ahead), swungRight.dot(right));
      const look = Quaternion.axisAngle(ahead, roll / radians).multiply(swing);
      return look.w < 0 ? look.set(-look.x, -look.y, -look.z, -look.w) : look;
    }
  });

  native.expose({ Vector2, Vector3, Quaternion });
});
