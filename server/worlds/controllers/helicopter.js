// The built-in helicopter's flight. Forward and back climb and descend, and the body turns towards the pilot's camera.
// Give it to a crate with a seat. The entity's `data` may replace any of these numbers, as for a helicopter.
const tuning = { power: 1, torque_power: 1, drag: 1, angular_drag: 1, power_filter_factor: 0.6, ...data };

/** @type {VehicleController} */
export default {
  state: { liftX: 0, liftY: 0, liftZ: 0 }, // metres a second squared

  step(body, input, state, dt) {
    const { rotation, velocity, mass, inertia } = body;

    // The rotor takes a while to reach the lift that is asked of it. With no input it asks for enough to hover.
    const lift = new Vector3();
    if (body.piloted) {
      const wanted = new Vector3(0, input.move.y * tuning.power - body.gravity, 0).applyQuaternion(rotation);
      lift.set(state.liftX, state.liftY, state.liftZ).lerp(wanted, dt * tuning.power_filter_factor);
    }
    ({ x: state.liftX, y: state.liftY, z: state.liftZ } = lift);
    body.addForce(lift.multiplyScalar(mass));

    const turn = input.look.multiply(rotation.clone().invert());
    const shortWay = turn.w < 0 ? -1 : 1;
    body.addTorque(new Vector3(turn.x, turn.y, turn.z).multiplyScalar(shortWay * tuning.torque_power * mass));

    // Drag grows with the square of the speed, but at most stops the motion within the tick.
    body.addForce(velocity.multiplyScalar(-Math.min(velocity.length() * tuning.drag, mass / dt)));
    const axes = rotation.multiply(body.inertiaRotation);
    const spin = body.angularVelocity.applyQuaternion(axes.clone().invert());
    const drag = (moment) => -Math.min(spin.length() * tuning.angular_drag, moment / dt);
    body.addTorque(new Vector3(drag(inertia.x), drag(inertia.y), drag(inertia.z)).multiply(spin).applyQuaternion(axes));
  },
};
