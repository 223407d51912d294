// A platformer's movement, in 3D or in a side-scroller. The character's `data` may replace any of these numbers.
const {
  speed = 7, // metres a second
  acceleration = 60, // metres a second squared, on the ground
  air_acceleration = 30,
  gravity_scale = 2.5, // times the world's gravity
  max_fall_speed = 25,
  jump_height = 2, // metres, with the button held
  jump_cut = 0.45, // the share of the rise that is left when the button is let go
  air_jumps = 1,
  coyote_time = 0.1, // seconds after leaving a ledge in which a jump still counts as from the ground
  jump_buffer = 0.12, // seconds before landing in which a press still counts
  wall_slide_speed = 3,
  wall_jump_speed = 7, // away from the wall
  wall_jump_time = 0.2, // seconds without steering after a wall jump
  dash_speed = 18,
  dash_time = 0.15,
  dash_cooldown = 0.35, // seconds from the end of one dash to the next
} = data;

/** @type {CharacterController} */
export default {
  buttons: ["dash"],
  // The first four are timers, with the seconds that are left.
  state: { coyote: 0, buffer: 0, noSteering: 0, dash: 0, airJumps: 0, holding: false, sliding: false, dashing: false },
  shared: ["sliding", "dashing"],

  step(body, input, state, dt) {
    const { velocity } = body;
    const { direction, pressed } = input;
    const gravity = body.gravity * gravity_scale;
    const supported = body.grounded || body.onLadder;
    const wall = supported ? null : body.wall;

    if (supported) {
      state.coyote = coyote_time;
      state.airJumps = air_jumps;
    } else if (state.coyote) state.coyote = Math.max(state.coyote - dt, 0);

    // Run: the velocity moves towards the wanted one, by at most the acceleration.
    if (state.noSteering) state.noSteering = Math.max(state.noSteering - dt, 0);
    else {
      const dx = direction.x * speed - velocity.x;
      const dz = direction.z * speed - velocity.z;
      const most = (supported ? acceleration : air_acceleration) * dt;
      const gap = (dx * dx + dz * dz) ** 0.5;
      const share = gap > most ? most / gap : 1;
      velocity.x += dx * share;
      velocity.z += dz * share;
    }

    // Fall, and more slowly while pushing against a wall.
    let rise = velocity.y + gravity * dt;
    state.sliding = !!wall && rise < 0 && wall.dot(direction) < 0;
    const fastest = state.sliding ? wall_slide_speed : max_fall_speed;
    if (rise < -fastest) rise = -fastest;

    // Jump: from the ground, off a wall, or in the air. Letting go early cuts it short.
    const wantsJump = pressed.jump;
    if (wantsJump) {
      state.buffer = jump_buffer + dt;
      state.holding = true;
    }
    if (state.buffer) {
      state.buffer = Math.max(state.buffer - dt, 0);
      const fromGround = supported || state.coyote > 0;
      if (fromGround || wall || (wantsJump && state.airJumps > 0)) {
        if (!fromGround && wall) {
          velocity.set(wall.x * wall_jump_speed, 0, wall.z * wall_jump_speed);
          state.noSteering = wall_jump_time;
        } else if (!fromGround) state.airJumps--;
        rise = (Math.sqrt(2 * Math.abs(gravity) * jump_height) + (gravity * dt) / 2) * (state.holding ? 1 : jump_cut);
        state.coyote = state.buffer = 0;
      }
    }
    if (state.holding) {
      const letsGo = input.released.jump && !input.held.jump;
      if (letsGo && rise > 0) rise *= jump_cut;
      state.holding = !letsGo && (rise > 0 || state.buffer > 0);
    }
    velocity.y = rise;

    // Dash: level and straight, along the steer or else straight ahead. The next one waits for the ground.
    if (!state.dash && pressed.dash) {
      if (direction.lengthSq() > 0) body.facing = direction;
      state.dash = dash_time + dash_cooldown;
      state.dashing = true;
    }
    if (state.dash) state.dash = Math.max(state.dash - dt, supported ? 0 : Number.MIN_VALUE);
    if (state.dashing) {
      state.dashing = state.dash > dash_cooldown + dt / 2;
      const ahead = body.facing;
      body.facing = ahead;
      body.velocity = ahead.multiplyScalar(state.dashing ? dash_speed : speed);
    }
  },
};
