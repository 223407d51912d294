#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// 1 m tiles on the floor, a path of 10 m along their top edge, and a spawner on that.
constexpr std::string_view yard_toml = R"(
[[plane]]
name = "map"
pixels_per_meter = 16
[[path]]
name = "edge"
plane = "map"
points = [{ position = [0, 0] }, { position = [160, 0] }]
[[path]]
name = "air"
points = [{ position = [0, 5, 0] }, { position = [0, 5, -10] }]
[[tile_layer]]
name = "floor"
plane = "map"
rows = ["..", ".*"]
legend = { "*" = { name = "coin", data = { worth = 3 } }, "#" = { name = "wall", solid = true } }
[[spawner]]
name = "creeps"
path = "edge"
interval = 0.5
speed = 0
)";

void play_in_yard(const std::string& source, const std::string& more = "") {
    ScriptFixture fixture(js(source) + std::string(yard_toml) + ground_toml() + more);
    fixture.join("ada");
    fixture.play();
}

BOOST_AUTO_TEST_SUITE(helipad_namespace)

BOOST_AUTO_TEST_CASE(a_script_knows_its_settings_the_time_and_who_is_there) {
    ScriptFixture fixture("tick_rate = 30\ngravity = 0\ndata = { laps = 3 }\n" + js(R"(
        $.onReceive((type, arg, sender) => $.log(type, arg, sender.id), { player: true });
        story({ 15() {
          same([helipad.settings, helipad.tickRate, helipad.time, helipad.gravity], [{ laps: 3 }, 30, 0.5, 0]);
          same([helipad.players(), helipad.find(1), helipad.find("nobody"), helipad.find(1.5)], [[helipad.find("ada")], helipad.find("post"), null, null]);
          const { name, kind, data, carrier, seat, camera } = helipad.inspect(helipad.find("ada"));
          same([name, kind, data, carrier, seat, camera], ["ada", "character", null, null, null, null]);
          const rolls = Array.from({ length: 1000 }, () => helipad.random(5, 7));
          near(Math.min(...rolls), 5.01, 0.01); near(Math.max(...rolls), 6.99, 0.01);
          thrown(() => $.getPosition());
          for (let count = 0; count < 50; ++count) helipad.find("ada").setGravity(0);
        } });)") +
                          mob_toml("post", "[9, 0, 0]",
                                   "data = { size = [1, 2] }\n" +
                                       js("$.onStart(() => helipad.world.send('size', helipad.settings.size));")));
    fixture.send_json(fixture.join("ada"), R"({"send_to": {"type": "restart"}})");
    fixture.play();
    BOOST_TEST(fixture.printed_text() == "restart null 2; size [1,2] 1; the end");
}

BOOST_AUTO_TEST_CASE(anything_can_be_placed_and_destroyed) {
    play_in_yard(R"(const box = helipad.find("box"); story({
        0() { helipad.place(box, V(5, 0.5, 5), Quaternion.euler(0, 30, 0)); },
        9() { near(helipad.inspect(box).position, [5, 0.5, 5], 0.01); near(helipad.inspect(box).rotation.createEulerAngles().y, 30, 0.1);
              helipad.destroy(box); helipad.destroy(helipad.find("ground")); },
        40() { same(box.exists(), false); near(helipad.players()[0].getPosition().y, -1.25, 0.1); } });)",
                 crate_toml("box", "[-9, 0.5, 0]"));
}

BOOST_AUTO_TEST_CASE(paths_are_sampled_followed_and_replaced) {
    play_in_yard(R"(
        const edge = helipad.path("edge"), air = helipad.path("air"), lift = helipad.find("lift");
        story({
          0() {
            near(edge.length, 160, 1e-3); near(edge.sample(80).position, [5, 0, 0], 1e-3);
            near(air.sample(99).position, [0, 5, 10], 1e-3); near(air.sample(1).rotation, [0, 0, 0, 1]);
            same(thrown(() => helipad.path("egde")).message.includes("egde"), true);
            air.follow(lift, { speed: 8, pingPong: true });
          },
          90() {
            near(helipad.inspect(lift).position, [0, 5, 8], 1e-2);
            air.replace([V(0, 7, 0), { position: V(20, 7, 0) }]); near(air.length, 20, 1e-3);
            edge.replace([new Vector2(0, 32), V(4, 0, -2)]); near(edge.sample(32).position, [2, 0, -2], 1e-3);
            near(helipad.inspect(helipad.spawner("creeps").spawn()).position.z, -2);
          },
          120() { near(helipad.inspect(lift).position, [4, 7, 0], 1e-2); near(helipad.inspect(lift).progress, 4, 1e-2); air.replace([]); },
          130() { same(air.length, 0); near(helipad.inspect(lift).position, [4, 7, 0], 1e-2); } });)",
                 entity_toml("lift", "platform", "[1, 1, 1]", "[9, 9, 9]"));
}

BOOST_AUTO_TEST_CASE(tiles_are_read_edited_and_sensed) {
    play_in_yard(R"(
        const floor = helipad.tiles("floor"), crossings = [];
        helipad.onTile((entered, who, cell) => crossings.push([entered, who.userId, cell.x, cell.tile]));
        story({
          0() {
            same(floor.get(1, 1), { layer: "floor", x: 1, y: 1, tile: "coin", data: { worth: 3 } });
            same([floor.cellAt(V(1.5, 0, -1.5)).tile, floor.get(-1, 0).tile], ["coin", null]);
            near(floor.centerOf(1, 2), [1.5, 0, -2.5]); near(floor.tileSize, [16, 16]);
            const cells = (...values) => floor.query(...values).map((cell) => `${cell.x}${cell.y}`).join(" ");
            same(cells({ type: "circle", radius: 9 }, new Vector2(24, 24)), "01 10 11 12 21");
            same(cells({ type: "rectangle", size: new Vector2(20, 1) }, floor.centerOf(1, 1), 90, 2), "10 11 12");
            same(cells({ type: "capsule", radius: 1, height: 40 }, new Vector2(24, 24)), "10 11 12");
            same(cells({ type: "convex", points: [[1, 1], [20, 1], [1, 20]].map((p) => new Vector2(...p)) }, new Vector2()), "00 01 10");
            same(thrown(() => floor.query({ type: "circle", radius: 1e6 }, new Vector2())).requestSizeLimitExceeded, true);
            thrown(() => floor.set(0, 0, "lava")); thrown(() => floor.set(1e9, 0, "wall"));

            floor.set(-40, 0, "wall");
            near($.raycast(V(-39.5, 9, -0.5), V(0, -1, 0), 20).hit.point.y, 1);
            helipad.players()[0].setPosition(V(-39.5, 1, -0.5));
          },
          20() { near(helipad.players()[0].getPosition().y, 1, 1e-3); crossings.length = 0; floor.set(-40, 0, null); },
          80() { near(helipad.players()[0].getPosition().y, 0, 1e-3); floor.set(-40, 0, "coin"); },
          82() { same(crossings, [[false, "ada", -40, null], [true, "ada", -40, "coin"]]); } });)");
}

BOOST_AUTO_TEST_CASE(spawners_stop_start_and_change_pace) {
    play_in_yard(R"(const creeps = helipad.spawner("creeps"); story({
        60() { same([creeps.mobs().length, creeps.running], [2, true]); creeps.stop(); },
        135() { same([creeps.mobs().length, creeps.running], [2, false]); creeps.clear(); creeps.start(); creeps.interval = 0.1; },
        137() { same([creeps.mobs().length, creeps.interval], [0, 0.1]); },
        138() { same(creeps.mobs().length, 1); },
        198() { same(creeps.mobs().length, 11); creeps.stop(); },
        800() { same(creeps.mobs(), []); } });)");
}

BOOST_AUTO_TEST_CASE(a_mob_hit_reaches_the_world_and_the_mobs_own_script) {
    const std::string listener =
        js("helipad.onMobHit((player, mob) => $.log($.id, player.userId, helipad.inspect(mob).name));");
    ScriptFixture fixture(listener + ground_toml() + mob_toml("bystander", "[9, 0, 0]", listener) + R"(
[[path]]
name = "spot"
points = [{ position = [0, 1, 0] }, { position = [0.1, 1, 0] }]
[[spawner]]
name = "creeps"
path = "spot"
speed = 0
[spawner.entity]
)" + listener);
    fixture.join("ada");
    fixture.run(40);
    BOOST_TEST(fixture.printed_text() == "0 ada creeps; 4 ada creeps");
}

BOOST_AUTO_TEST_CASE(public_state_reaches_json_clients_when_it_changes) {
    ScriptFixture fixture(js(R"(const state = helipad.publicState; story({
        0() { state.round = 1; state.scores = { ada: 0 }; },
        10() { state.round = 1; state.scores = { ada: 5 }; same(state.scores.ada, 5); },
        20() { state.round = null; same(thrown(() => { state.big = "x".repeat(17000); }).requestSizeLimitExceeded, true); },
        30() {} });)"));
    const JsonClient& ada = fixture.join("ada");
    fixture.play();
    const JsonClient& late = fixture.join("bob");
    fixture.run(30);
    const auto news_for = [](const JsonClient& peer) {
        std::string news;
        for (const v1::Snapshot& snapshot : peer.all(&v1::ServerMessage::snapshot)) {
            google::protobuf::Value value;
            *value.mutable_struct_value() = snapshot.public_state();
            if (snapshot.has_public_state()) news += protocol::compact_json(value);
        }
        return news;
    };
    BOOST_TEST(news_for(ada) == R"({"round":1,"scores":{"ada":0}}{"scores":{"ada":5}}{"round":null})");
    BOOST_TEST(news_for(late) == R"({"scores":{"ada":5}})");
    BOOST_TEST(fixture.room.public_state() == R"({"scores":{"ada":5}})");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
