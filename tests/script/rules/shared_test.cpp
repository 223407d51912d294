#include "tests/script/script_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

// Each change that a client was sent, as "entity:key=value".
std::string changes_sent(const std::vector<v1::ServerMessage>& messages) {
    std::vector<std::string> changes;
    for (const v1::ServerMessage& message : messages) {
        for (const v1::SharedChange& change : message.scenery().shared()) {
            const std::map sorted(change.values().fields().begin(), change.values().fields().end());
            for (const auto& [key, value] : sorted)
                changes.push_back(fmt::format("{}:{}={}", change.entity(), key, protocol::compact_json(value)));
        }
    }
    return fmt::format("{}", fmt::join(changes, " "));
}

BOOST_AUTO_TEST_SUITE(shared_state)

BOOST_AUTO_TEST_CASE(only_changes_are_sent_and_only_to_those_who_see_the_entity) {
    ScriptFixture fixture("interest_radius = 20\n" + ground_toml() + mob_toml("door", "[3, 0, 0]", js(R"(
        $.shared.open = false; $.shared.key = 'red';
        story({ 10() { $.shared.open = true; $.shared.key = 'red'; }, 20() { $.shared.key = null; }, 30() {} });)")));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    fixture.place("bob", {100, 0, 0});
    fixture.play();
    BOOST_TEST(changes_sent(ada.messages) == R"(2:key="red" 2:open=false 2:open=true 2:key=null)");
    BOOST_TEST(ada.sees("door").value().shared().fields().at("open").bool_value());
    BOOST_TEST(changes_sent(bob.messages).empty());
    fixture.place("bob", {0, 0, 3});
    fixture.run(10);
    BOOST_TEST(changes_sent(bob.messages) == "2:open=true");
}

BOOST_AUTO_TEST_CASE(a_key_for_chosen_players_reaches_nobody_else) {
    ScriptFixture fixture("max_spectators = 1\n" + js(R"(const { world } = helipad;
        story({
            5() { world.shareOnlyWith('plan', [helipad.find('ada')]); world.shared.plan = 'north';
                  const bob = helipad.find('bob'); bob.shareOnlyWith('role', [bob]); bob.shared.role = 'spy'; },
            20() { world.shareOnlyWith('plan', [helipad.find('bob')]); world.shared.plan = 'south'; },
            40() {},
        });)") + ground_toml());
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    const JsonClient& watcher = fixture.connect(R"({"join": {"spectate": true}})");
    fixture.play();
    BOOST_TEST(changes_sent(ada.messages) == R"(0:plan="north" 0:plan=null)");
    BOOST_TEST(changes_sent(bob.messages) == R"(3:role="spy" 0:plan="south")");
    BOOST_TEST((bob.sees("bob").value().has_shared() && !ada.sees("bob").value().has_shared()));
    for (const v1::ServerMessage& message : watcher.messages) {
        const std::string text = protocol::to_json(message);
        BOOST_TEST((!contains(text, "\"plan\"") && !contains(text, "spy")), text);
    }
}

BOOST_AUTO_TEST_CASE(it_has_a_size_and_goes_with_its_entity) {
    ScriptFixture fixture(js(R"(const crate = helipad.find('crate');
        story({
            1() { crate.shared.a = 'x'.repeat(4000);
                  same(thrown(() => { crate.shared.b = 'x'.repeat(200); }).requestSizeLimitExceeded, true);
                  thrown(() => { crate.shared = {}; });
                  same(Object.keys(crate.shared), ['a']); helipad.destroy(crate); },
            4() { crate.shared.c = 1; same(Object.keys(crate.shared), []); },
        });)") + crate_toml("crate", "[0, 0, 0]"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_binary_client_has_it_and_gets_an_event_even_on_a_bad_link) {
    VirtualNetwork network(world_from(js("helipad.onJoin((player) => { player.shared.health = 100; "
                                         "helipad.after(2, () => { player.shared.health = 75; }); });") +
                                      ground_toml()));
    const TestClient& ada = network.add("ada", {.delay = from_seconds(0.075), .loss = 0.2});
    network.run(6);
    std::vector<double> heard;
    for (const v1::ServerMessage& message : ada.messages) {
        const v1::SharedChange& change = message.event().shared_changed();
        if (change.entity() == ada.id()) heard.push_back(change.values().fields().at("health").number_value());
    }
    BOOST_TEST(heard == std::vector<double>({100, 75}));
    BOOST_TEST(ada.client->shared(ada.id()).fields().at("health").number_value() == 75);
}

BOOST_FIXTURE_TEST_CASE(it_is_saved_and_a_secret_stays_one, PersistenceFixture) {
    files.write("game.js", R"(const chest = helipad.find('chest'); chest.shared.gold = 1;
        $.onReceive(() => { chest.shared.gold += 1; chest.shareOnlyWith('gold', helipad.players()); $.log(chest.shared.gold); },
                    { player: true });)");
    files.write("world.toml", "script = 'game.js'\n" + ground_toml() + mob_toml("chest", "[5, 0, 0]"));
    start();
    run(1);
    const std::uint64_t before = game->scripts().quick_hash();
    BOOST_TEST(command("add") == "2");
    BOOST_TEST(game->scripts().quick_hash() != before);
    restart();
    run(1);
    BOOST_TEST(game->scripts().shared_of(entity("chest").id).audiences->contains("gold"));
    BOOST_TEST(command("add") == "3");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
