#include <deque>

#include "tests/storage/persistence_fixture.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/worlds/rescue_bot.hpp"

namespace helipad::testing {
namespace {

struct RescueFixture : PersistenceFixture {
    RescueFixture() {
        world_file = HELIPAD_SOURCE_DIR "/server/worlds/harbour-rescue/world.toml";
        options.record_folder = files.path("recordings");
    }
};

int count_messages(const TestClient& player, std::string_view words) {
    return player.count([&](const v1::ServerMessage& message) {
        return contains(message.event().script_message().arg().string_value(), words);
    });
}

BOOST_FIXTURE_TEST_SUITE(harbour_rescue, RescueFixture)

BOOST_AUTO_TEST_CASE(eight_bots_on_a_bad_network_play_a_match_that_replays) {
    start();
    BOOST_TEST(running.warnings.empty());
    std::vector<script::BackendCall> calls;
    room::RoomOptions room = with_fixed_scenery(room_options(), running.def);
    room.call_backend = [&](script::BackendCall call) { calls.push_back(std::move(call)); };
    VirtualNetwork network(std::move(game), room);

    std::vector<const TestClient*> players;
    std::deque<RescueBot> bots;
    for (int index = 0; index < 8; ++index) {
        TestClient& player = network.add(fmt::format("bot {}", index), bad_network(index + 1), with_prediction());
        player.frame_rate = 20;
        RescueBot& bot = bots.emplace_back(*player.client, static_cast<RescueBot::Role>(index / 2));
        player.after_update = [&bot] { bot.play(0.05); };
        players.push_back(&player);
        // The teams are dealt in the order of the joins.
        BOOST_TEST_REQUIRE(network.run_until([&] { return player.client->welcome().entity() != 0; }, 10));
    }
    BOOST_TEST_REQUIRE(network.run_until([&] { return !calls.empty(); }, 200));
    network.room.game().deliver({script::ExternalEvent::Kind::backend_reply, calls[0].id, "thanks"});
    network.run(0.6);

    const TestClient& first = *players[0];
    BOOST_TEST_MESSAGE(calls[0].request << " at tick " << network.world().tick());
    BOOST_TEST((contains(calls[0].request, "bot 7") && calls.size() == 1));
    BOOST_TEST(contains(first.client->public_state().fields().at("banner").string_value(), "rematch"));
    for (const char* points : {"+3 for the red", "+3 for the blue", "+1 for"})
        BOOST_TEST(count_messages(first, points) > 0, points);
    BOOST_TEST(count_messages(*players[2], "Tow it") + count_messages(*players[3], "Tow it") > 0);
    for (const char* hit : {"Hit by bot 6", "Hit by bot 7"})
        BOOST_TEST(std::ranges::any_of(players, [&](const auto* one) { return count_messages(*one, hit) > 0; }), hit);
    BOOST_TEST(script_log == std::vector<std::string>{"thanks"});

    const std::uint64_t hash = network.world().hash();
    persistence->close();
    const ReplayRun replayed(storage::read_bytes(recording));
    BOOST_TEST((!replayed.result.first_mismatch && replayed.game->world().hash() == hash));
}

BOOST_AUTO_TEST_CASE(a_restart_in_the_middle_of_a_match_opens_the_lobby) {
    const auto banner = [&] { return game->scripts().public_state()->at("banner"); };
    start();
    join("ada");
    run(1);
    place("ada", {0, 2, 34});
    run(300);
    BOOST_TEST(contains(banner(), "Get crates"));
    restart();
    run(60);
    BOOST_TEST(contains(banner(), "green circle"));
    BOOST_TEST((count("guard 1") == 1 && script_log.empty()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
