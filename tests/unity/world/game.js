helipad.onJoin((player) => {
  player.shared.health = 100;
});

$.onReceive(
  (type, value, player) => {
    if (type === "echo") player.send("echo", value);
    if (type === "ahead") player.send("ahead", player.getPosition().z > 5);
    if (type === "hurt") player.shared.health -= value;
    if (type === "score") helipad.publicState.score = value;
  },
  { player: true },
);
