#include <set>

#include "tests/room/json_room.hpp"
#include "tests/script/script_fixture.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

using NameSet = std::set<std::string>;

// What the scenery has said since the last welcome.
struct LoadedLevel {
    explicit LoadedLevel(const std::vector<v1::ServerMessage>& messages) {
        const auto welcome = std::ranges::find_if(messages.rbegin(), messages.rend(), &v1::ServerMessage::has_welcome);
        for (const v1::ServerMessage& message : std::span(welcome.base(), messages.end())) {
            const v1::Scenery& scenery = message.scenery();
            BOOST_TEST(scenery.ByteSizeLong() < 14'000U);
            for (const v1::Description& entity : scenery.entities()) described.insert(entity.name());
            for (const std::string& name : scenery.removed().names()) BOOST_TEST(removed.insert(name).second);
            if (!scenery.has_complete()) continue;
            history +=
                scenery.complete() ? fmt::format("complete({}, {}) ", described.size(), removed.size()) : "incomplete ";
        }
    }

    NameSet described, removed;
    std::string history;  // with how many had been described and removed by then
};

// Too many for one message, by their descriptions or by their names alone.
std::string village_toml(std::string_view name, int x) {
    std::string toml;
    for (int index = 0; index < 600; ++index) {
        toml += entity_toml(fmt::format("{}/a street with a long name/house {}", name, index), "solid", "[1, 1, 1]",
                            fmt::format("[{}, 1, {}]", x + index % 30, 5 + index / 30));
    }
    return toml;
}

void remove_named(room::Room& room, std::string_view name) {
    BOOST_TEST_REQUIRE(room.game().remove(room.world().find(name)->id));
}

BOOST_AUTO_TEST_SUITE(level_loading)

BOOST_AUTO_TEST_CASE(the_scenery_is_complete_once_after_a_join_a_teleport_a_resume_and_a_reload) {
    const std::string toml = ground_toml() + village_toml("home", 0) + village_toml("away", 1000);
    JsonRoom fixture(toml);
    const JsonClient& ada = fixture.join("ada");
    fixture.run(60);
    BOOST_TEST(LoadedLevel(ada.messages).history == "complete(602, 0) ");
    fixture.place("ada", {1000, 0, 0});
    fixture.run(60);
    BOOST_TEST(LoadedLevel(ada.messages).history == "complete(602, 0) incomplete complete(1202, 0) ");

    remove_named(fixture.room, "home/a street with a long name/house 7");
    const JsonClient& again =
        fixture.connect(fmt::format(R"({{"join":{{"resume":"{}"}}}})", ada.welcome().resume_token()));
    fixture.run(60);
    BOOST_TEST(LoadedLevel(again.messages).history == "complete(602, 1) ");
    reload(fixture.room, toml + crate_toml("new", "[990, 0.5, 0]"), fixture.now);
    fixture.run(60);
    BOOST_TEST(LoadedLevel(again.messages).history == "complete(603, 1) ");
}

BOOST_AUTO_TEST_CASE(a_spectator_with_nothing_in_view_is_told_too) {
    JsonRoom fixture("max_spectators = 1\n" + crate_toml("far", "[900, 0, 0]") + spawn_toml("[0, 0, 0]"));
    const JsonClient& watcher = fixture.connect(R"({"join":{"spectate":true}})");
    fixture.run(9);
    BOOST_TEST(LoadedLevel(watcher.messages).history == "complete(0, 0) ");
}

BOOST_AUTO_TEST_CASE(a_binary_client_on_a_bad_network_gets_a_long_list_of_removals_before_the_end) {
    VirtualNetwork network(world_from(ground_toml() + village_toml("home", 0) + village_toml("away", 1000)));
    NameSet gone;
    for (const sim::EntityDef& entity : network.world().def().entities)
        if (entity.name.starts_with("away")) gone.insert(entity.name);
    for (const std::string& name : gone) remove_named(network.room, name);
    const TestClient& ada = network.add("ada", bad_network());
    network.run(6);
    const LoadedLevel level(ada.messages);
    BOOST_TEST(level.history == "complete(602, 600) ");
    BOOST_TEST((level.removed == gone));
}

BOOST_AUTO_TEST_CASE(an_entity_that_is_removed_before_its_turn_to_be_described_is_listed) {
    const std::string farthest = "home/a street with a long name/house 599";
    JsonRoom fixture(ground_toml() + village_toml("home", 0));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(3);
    remove_named(fixture.room, farthest);
    fixture.run(60);
    const LoadedLevel level(ada.messages);
    BOOST_TEST(level.history == "complete(601, 1) ");
    BOOST_TEST(level.removed.contains(farthest));
}

BOOST_AUTO_TEST_CASE(the_list_has_parts_but_nothing_that_is_hidden_or_removed_later) {
    const std::string toml = ground_toml() + mob_toml("coin", "[3, 0, 0]") +
                             mob_toml("glow", "[0, 1, 0]", "parent = 'coin'") + mob_toml("far", "[900, 0, 0]") +
                             mob_toml("secret", "[5, 0, 0]", js("$.setVisiblePlayers([]);"));
    JsonRoom fixture(toml);
    remove_named(fixture.room, "coin");
    const JsonClient& namesake = fixture.join("coin");
    fixture.run(9);
    remove_named(fixture.room, "far");
    fixture.run(9);
    BOOST_TEST((LoadedLevel(namesake.messages).removed == NameSet{"coin", "glow"}));
    reload(fixture.room, toml, fixture.now);
    fixture.run(9);
    BOOST_TEST((LoadedLevel(namesake.messages).removed == NameSet{"coin", "far", "glow"}));
}

BOOST_AUTO_TEST_CASE(a_run_without_snapshots_reports_neither) {
    room::RoomOptions options = room_options();
    options.snapshots = false;
    JsonRoom fixture(ground_toml() + helicopter_toml(), options);
    remove_named(fixture.room, "craft");
    const JsonClient& ada = fixture.join("ada");
    fixture.run(9);
    const LoadedLevel level(ada.messages);
    BOOST_TEST((level.described.size() == 2 && level.removed.empty() && level.history.empty()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
