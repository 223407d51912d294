// The server and every client run this. Lengths are in metres, and a metre is 20 pixels here.
const [runSpeed, acceleration] = [11, 90];
const [jumpSpeed, dashSpeed, dashSeconds] = [25, 30, 0.15];

export default {
  buttons: ["dash"],
  state: { facesLeft: false, dashing: false, dashTime: 0, canDash: true },

  step(body, input, state, dt) {
    const { velocity } = body;
    const direction = input.direction.x;
    if (direction !== 0) state.facesLeft = direction < 0;

    if (body.grounded && !state.dashing) state.canDash = true;
    if (input.pressed.dash && state.canDash)
      [state.dashTime, state.canDash] = [dashSeconds, false];
    state.dashTime = Math.max(state.dashTime - dt, 0);
    state.dashing = state.dashTime > 0;
    if (state.dashing)
      return void velocity.set(state.facesLeft ? -dashSpeed : dashSpeed, 0, 0);

    const most = acceleration * dt;
    velocity.x += Math.max(
      -most,
      Math.min(most, direction * runSpeed - velocity.x),
    );
    // Letting go of the button ends the rise sooner.
    velocity.y +=
      body.gravity * dt * (velocity.y > 0 && !input.held.jump ? 2.5 : 1);
    if (input.pressed.jump && body.grounded) velocity.y = jumpSpeed;
  },
};
