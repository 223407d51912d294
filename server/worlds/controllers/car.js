// A car on four ray springs. Forward and back drive and brake, and left and right steer. Give it to a crate with a
// seat. The entity's `data` may replace any of these numbers. Forces are for each kilogram, so any mass drives alike.
const tuning = {
  wheelbase: 2.5, // metres between the axles
  track: 1.6, // and between left and right
  spring_length: 0.85, // metres from the car's middle to the ground, with no load
  stiffness: 80, // metres a second squared, for each metre that the springs are pressed
  damping: 9,
  grip: 1.4, // the most that a tyre pushes along the ground, as a share of its load
  acceleration: 8, // metres a second squared
  braking: 12,
  top_speed: 22, // metres a second
  reverse_speed: 7,
  steering_angle: 0.55, // radians, at walking pace
  steering_rate: 4, // full locks a second
  handbrake_grip: 0.35, // the share of its grip that a locked rear wheel keeps
  ...data,
};

const wheels = [-1, 1].flatMap((side) =>
  [-1, 1].map((end) => new Vector3((side * tuning.track) / 2, 0, (end * tuning.wheelbase) / 2)),
);
const clamp = (value, most) => (value < -most ? -most : value > most ? most : value);

/** @type {VehicleController} */
export default {
  buttons: ["handbrake"],
  state: { steering: 0, skidding: false },

  step(body, input, state, dt) {
    const { position, rotation, gravity } = body;
    const down = new Vector3(0, -1, 0).applyQuaternion(rotation);
    const forward = new Vector3(0, 0, 1).applyQuaternion(rotation);
    const { x: turn, y: throttle } = input.move;
    const handbrake = input.held.handbrake || !body.piloted;
    // How quickly a tyre stops a slide. Any quicker, and it would overshoot within a tick.
    const bite = Math.min(20, 0.5 / dt);
    state.steering += clamp(turn - state.steering, tuning.steering_rate * dt);
    state.skidding = false;

    for (const wheel of wheels) {
      const mount = wheel.clone().applyQuaternion(rotation).add(position);
      const ground = body.raycast(mount, down, tuning.spring_length);
      if (!ground) continue;
      const slip = body.velocityAt(mount).sub(ground.velocity);
      const spring = tuning.stiffness * (tuning.spring_length - ground.distance);
      const load = Math.max(0, spring - tuning.damping * slip.dot(ground.normal));

      // The front wheels turn, and by less at speed.
      const angle = wheel.z > 0 ? (state.steering * tuning.steering_angle) / (1 + slip.lengthSq() / 150) : 0;
      const heading = angle ? new Vector3(Math.sin(angle), 0, Math.cos(angle)).applyQuaternion(rotation) : forward;
      const right = ground.normal.clone().cross(heading).normalize();
      const ahead = right.clone().cross(ground.normal);
      const speed = slip.dot(ahead);

      const limit = throttle > 0 ? tuning.top_speed : tuning.reverse_speed;
      let drive = throttle * tuning.acceleration * (1 - Math.abs(speed) / limit);
      if (handbrake || throttle === 0 || throttle * speed < -0.5) {
        const strength = handbrake ? 0.5 : Math.max(Math.abs(throttle), 0.2);
        drive = clamp(-speed * bite - gravity * ahead.y, tuning.braking * strength);
      }
      const sideways = -slip.dot(right) * bite - gravity * right.y;

      const push = ahead.multiplyScalar(drive).add(right.multiplyScalar(sideways));
      const most = load * tuning.grip * (wheel.z < 0 && input.held.handbrake ? tuning.handbrake_grip : 1);
      if (push.length() > most) {
        push.normalize().multiplyScalar(most);
        state.skidding = true;
      }
      body.addForceAt(push.add(ground.normal.multiplyScalar(load)).multiplyScalar(body.mass / 4), mount);
    }

    // A driver whose car is on its side or its roof rolls it back by steering.
    if (down.y > -0.3) body.addTorque(new Vector3(0, 0, -12 * turn * body.mass).applyQuaternion(rotation));
  },
};
