// A motor boat on four floats. Forward and back are the throttle, and left and right the rudder. Give it to a crate
// with a seat. The entity's `data` may replace any of these numbers. Forces are for each kilogram.
const tuning = {
  water_level: 0, // the height of the surface
  length: 4, // metres between the floats
  beam: 1.8,
  depth: 0.4, // metres from the boat's middle down to its bottom
  draught: 0.25, // how deep its bottom lies at rest
  damping: 5, // a second, against bobbing
  acceleration: 6, // metres a second squared
  top_speed: 12, // metres a second
  boost: 1.8, // times the acceleration
  keel: 2.5, // a second, against sliding sideways
  turning_speed: 1.1, // radians a second, with the rudder hard over
  ...data,
};

const floats = [-1, 1].flatMap((side) => [-1, 1].map((end) => ({ side, end })));

/** @type {VehicleController} */
export default {
  buttons: ["boost"],
  state: { boosting: false },

  step(body, input, state) {
    const { position, rotation, mass } = body;
    let wet = 0;
    for (const { side, end } of floats) {
      const point = new Vector3((side * tuning.beam) / 2, 0, (end * tuning.length) / 2);
      point.applyQuaternion(rotation).add(position);
      const sunk = Math.min((tuning.water_level - point.y + tuning.depth) / tuning.draught, 3);
      if (sunk <= 0) continue;
      wet += 1 / floats.length;
      const lift = -body.gravity * sunk - tuning.damping * body.velocityAt(point).y;
      body.addForceAt(new Vector3(0, (lift * mass) / floats.length, 0), point);
    }

    // The propeller, the rudder and the keel work only in the water.
    state.boosting = input.held.boost && input.move.y > 0;
    const ahead = new Vector3(0, 0, 1)
      .applyQuaternion(rotation)
      .multiply(new Vector3(1, 0, 1))
      .normalize();
    const right = new Vector3(ahead.z, 0, -ahead.x);
    const speed = body.velocity.dot(ahead);
    const throttle = input.move.y * (state.boosting ? tuning.boost : input.move.y < 0 ? 0.4 : 1);
    const thrust = tuning.acceleration * (throttle - speed / tuning.top_speed);
    const slide = -tuning.keel * body.velocity.dot(right);
    body.addForce(
      ahead
        .multiplyScalar(thrust)
        .add(right.multiplyScalar(slide))
        .multiplyScalar(wet * mass),
    );
    const turn = input.move.x * tuning.turning_speed - body.angularVelocity.y;
    body.addTorque(new Vector3(0, 5 * turn * wet * mass, 0));
  },
};
