const lucky = Math.random();
let first;

$.onStart(() => {
  $.state.score = 0;
  $.groupState.visits = 0;
  helipad.publicState.title = "new";
  helipad.spawner("bees").stop();
  first = $.createItem("totem", new Vector3(20, 0.5, 0));
});

const commands = {
  play() {
    $.state.score += 7;
    const second = $.createItem("totem", new Vector3(25, 0.5, 0));
    $.state.bag = { at: new Vector3(1, 2, 3), turn: new Quaternion(0, 1, 0, 0), items: [second, null, "é"] };
    helipad.publicState.title = "played";
    helipad.destroy(helipad.find("tower"));
    helipad.place(helipad.find("barrel"), new Vector3(-5, 0.5, 5));
    helipad.path("patrol").replace([new Vector3(0, 30, 0), new Vector3(0, 30, 100)]);
    helipad.path("route").follow(second, { speed: 1, progress: 150 });
    helipad.tiles("field").set(0, 0, null);
    helipad.tiles("field").set(40, 3, "wheat");
    helipad.spawner("bees").interval = 0.3;
    helipad.spawner("bees").start();
  },
  report() {
    const { at, turn, items } = $.state.bag;
    const kinds = [at instanceof Vector3, turn instanceof Quaternion, items[0].exists(), first.exists()];
    $.log($.state.score, $.groupState.visits, helipad.publicState.title, at.z, turn.y, items[2], kinds);
  },
  roll: () => $.log(lucky, Math.random()),
};

$.onReceive((type) => commands[type](), { player: true });
helipad.onJoin(() => ($.groupState.visits += 1));
