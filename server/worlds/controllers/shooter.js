// A shooter's movement: it faces where the camera looks. The character's `data` may replace any of these numbers.
const tuning = {
  speed: 5, // metres a second
  sprint_speed: 8,
  crouch_speed: 2.5,
  acceleration: 50, // metres a second squared, on the ground
  air_acceleration: 10,
  gravity_scale: 2, // times the world's gravity
  jump_height: 1.1, // metres
  height: 1.8,
  crouch_height: 1.1,
  sprint_time: 4, // seconds from full stamina to none
  recovery_time: 6, // and back
  second_wind: 0.3, // the stamina that it takes to sprint again after running out
  ...data,
};

/** @type {CharacterController} */
export default {
  // Movement has no use for "fire". It is here so that the world's script hears it, in helipad.onButton.
  buttons: ["sprint", "crouch", "fire"],
  state: { stamina: 1, exhausted: false, sprinting: false, crouching: false },
  shared: ["sprinting", "crouching"],

  step(body, input, state, dt) {
    const { velocity, grounded } = body;
    const direction = input.direction;
    const gravity = body.gravity * tuning.gravity_scale;

    // Under a low ceiling the body stays short, whatever height is asked for.
    state.crouching = input.held.crouch || (state.crouching && body.height < tuning.height - 0.01);
    body.height = input.held.crouch ? tuning.crouch_height : tuning.height;

    state.sprinting = input.held.sprint && direction.lengthSq() > 0 && !state.crouching && !state.exhausted;
    const change = state.sprinting ? -dt / tuning.sprint_time : dt / tuning.recovery_time;
    state.stamina = Math.min(Math.max(state.stamina + change, 0), 1);
    state.exhausted = state.stamina === 0 || (state.exhausted && state.stamina < tuning.second_wind);

    // The velocity moves towards the wanted one, by at most the acceleration.
    const speed = state.crouching ? tuning.crouch_speed : state.sprinting ? tuning.sprint_speed : tuning.speed;
    const gap = new Vector3(direction.x * speed - velocity.x, 0, direction.z * speed - velocity.z);
    const most = (grounded ? tuning.acceleration : tuning.air_acceleration) * dt;
    const size = gap.length();
    velocity.add(size > most ? gap.multiplyScalar(most / size) : gap);

    velocity.y += gravity * dt;
    if (input.pressed.jump && (grounded || body.onLadder) && !state.crouching) {
      velocity.y = Math.sqrt(2 * Math.abs(gravity) * tuning.jump_height) + (gravity * dt) / 2;
    }

    body.facing = new Vector3(0, 0, 1).applyQuaternion(input.look);
  },
};
