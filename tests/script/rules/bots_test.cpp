#include "tests/script/script_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(bots)

BOOST_AUTO_TEST_CASE(a_bot_moves_as_a_player_with_the_same_inputs_does) {
    ScriptFixture fixture(js(R"(const bot = helipad.createBot('bot', V(10, 0, 0));
        story({ 30() { bot.steer(new Vector2(0, 1)); bot.hold('sprint', true); bot.jump(); }, 120() {} });)") +
                          shipped_character_toml("shooter") + ground_toml());
    const JsonClient& ada = fixture.join("ada");
    fixture.run(30);
    for (const char* input : {R"({"steer": {"y": 1}})", R"({"buttons": {"held": ["sprint"]}})", R"({"jump": {}})"})
        fixture.send_json(ada, input);
    fixture.play();
    BOOST_TEST(fixture.position("ada").z < -6);
    BOOST_TEST(distance(fixture.position("bot") - Vec3{10, 0, 0}, fixture.position("ada")) < 0.001);
    BOOST_TEST(ada.sees("bot").value().kind() == "character");
}

BOOST_AUTO_TEST_CASE(it_is_no_player_but_rides_decks_and_vehicles_and_can_be_shot) {
    ScriptFixture fixture("max_players = 1\n" + js(R"(const bot = helipad.createBot('bot', V(0, 0.25, 9));
        helipad.onJoin((player) => same(player.isBot, false));
        helipad.onLeave(() => fail('a leave', 'none'));
        story({
            60() { near(bot.getPosition(), [2, 0.25, 9], 0.1);
                   same([helipad.players().length, helipad.bots().length, bot.isBot], [1, 1, true]);
                   const [ada] = helipad.players();
                   same(helipad.asSeenBy(ada).raycast(V(2, 1, 5), V(0, 0, 1)).handle.id, bot.id);
                   thrown(() => ada.steer(new Vector2())); thrown(() => bot.kick()); thrown(() => bot.hold('fly'));
                   thrown(() => helipad.createBot('ada', V(0, 0, 0))); thrown(() => helipad.destroy(ada));
                   let data = V(0, 0, 0); for (let depth = 0; depth < 16; depth++) data = [data];
                   thrown(() => helipad.createBot('deep', V(0, 0, 0), { data }));
                   same(bot.ride(), true); bot.steer(new Vector2(0, 1)); },
            240() { same([bot.stance, bot.getPosition().y > 4], ['seated', true]); helipad.destroy(bot); },
            245() { same([bot.exists(), helipad.bots()], [false, []]); bot.jump(); },
        });)") + deck_toml("velocity = [2, 0, 0]") +
                          helicopter_toml("[3, 1, -9]"));
    fixture.run(1);
    fixture.join("ada");
    fixture.play();
}

BOOST_FIXTURE_TEST_CASE(it_is_saved_reloaded_and_replayed, PersistenceFixture) {
    options.record_folder = files.path("recordings");
    files.write("game.js", R"(const bot = helipad.createBot('bot', new Vector3());
        $.onUpdate(() => bot.steer(new Vector2(1, 0)));)");
    files.write("world.toml", "script = 'game.js'\n" + ground_toml());
    start();
    run(60);
    restart();
    run(60);
    edit("world.toml", "[4000, 1, 4000]", "[400, 1, 400]");
    reload();
    run(60);
    BOOST_TEST(count("bot") == 1U);
    BOOST_TEST(std::abs(position("bot").x - 15) < 0.3);
    stop();
    BOOST_TEST(!ReplayRun(storage::read_bytes(recording)).result.first_mismatch);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
