const field = helipad.tiles("field");

helipad.onJoin((player) => ($.state[player.userId] = { player, visits: ($.state[player.userId]?.visits ?? 0) + 1 }));
helipad.onLeave(() => (helipad.publicState.players = helipad.players().length));
helipad.onMobHit((player) => player.send("stung", helipad.tick));

$.onReceive(
  (type, arg, sender) => {
    if (type === "sow") field.set(helipad.random(40), helipad.random(40), Math.random() < 0.5 ? "wheat" : null);
    if (type === "order") $.createItem("parcel", new Vector3(-2, 1, 0));
    if (type === "reroute") {
      const corner = new Vector3(-8, 1, 8);
      helipad.path("ring").replace([corner, new Vector3(8, 1, helipad.random(8)), new Vector3(0, 1, -8), corner]);
    }
    $.groupState.last = { type, sender };
  },
  { player: true },
);
