#include <map>
#include <string>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/test/unit_test.hpp>

#include "tests/room/join/lobby_fixture.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using room::RoomOutcome;

std::string field(const std::string& name, const std::string& text) {
    return '"' + name + "\": \"" + text + '"';
}

std::string resume_field(const JsonClient& peer) {
    return field("resume", peer.welcome().resume_token());
}

BOOST_FIXTURE_TEST_SUITE(choosing_a_room, LobbyFixture)

BOOST_AUTO_TEST_CASE(a_hundred_joins_at_once_fill_each_room_and_no_more) {
    while (clients.size() < 100) connect(R"({"join": {}})");
    deliver();
    std::map<std::string, int> players;
    for (const JsonClient& peer : clients)
        ++players[welcomed(peer) ? peer.welcome().room() : v1::Goodbye::Reason_Name(peer.goodbye())];
    BOOST_TEST(
        (players == std::map<std::string, int>{{"main", 2}, {"small-2", 2}, {"small-3", 2}, {"SERVER_FULL", 94}}));
}

BOOST_AUTO_TEST_CASE(overflow_passes_by_the_name_of_a_room_that_has_failed) {
    for (const char* expected : {"main", "main", "small-2"}) BOOST_TEST(join().welcome().room() == expected);
    lobby.fail(lobby.find("small-2").value_or(room::RoomId{}));
    deliver();
    BOOST_TEST(join().welcome().room() == "small-3");
}

BOOST_AUTO_TEST_CASE(the_fullest_room_with_space_is_filled_first) {
    JsonClient& ada = join();
    JsonClient& bob = join();
    join();
    leave(ada);
    leave(bob);
    BOOST_TEST(join(R"("spectate": true)").welcome().room() == "small-2");
    BOOST_TEST(join().welcome().room() == "small-2");
    BOOST_TEST(join().welcome().room() == "main");
}

BOOST_AUTO_TEST_CASE(a_server_of_one_room_says_when_a_place_may_be_free) {
    LobbyFixture single(1);
    single.join();
    single.leave(single.join(), room::DisconnectReason::dropped);
    single.wait(10s);
    const JsonClient& late = single.join();
    BOOST_TEST(late.goodbye() == v1::Goodbye::SERVER_FULL);
    BOOST_TEST(late.all(&v1::ServerMessage::refusal).at(0).retry_after() == 20);
    BOOST_TEST(single.join(R"("create": "")").goodbye() == v1::Goodbye::SERVER_FULL);
}

BOOST_AUTO_TEST_CASE(one_address_or_player_makes_half_of_the_free_rooms) {
    const auto rooms_made = [](LobbyFixture& server, const std::string& more, const std::string& host) {
        int count = 0;
        while (welcomed(server.join(field("create", "") + more, host))) ++count;
        BOOST_TEST(server.clients.back().goodbye() == v1::Goodbye::SERVER_FULL);
        return count;
    };
    LobbyFixture server(17);
    BOOST_TEST(rooms_made(server, "", "home") == 8);
    BOOST_TEST(rooms_made(server, R"(, "token": "ada")", "home") == 4);
    BOOST_TEST(rooms_made(server, R"(, "token": "ada")", "away") == 0);
    BOOST_TEST(rooms_made(server, "", "away") == 2);

    LobbyFixture strict(17, 1);
    BOOST_TEST(rooms_made(strict, "", "home") == 1);
    strict.leave(strict.clients.front());
    strict.wait(std::chrono::seconds(61));
    BOOST_TEST(rooms_made(strict, "", "home") == 1);
}

BOOST_AUTO_TEST_CASE(a_created_room_is_found_only_by_its_code_in_any_case) {
    const JsonClient& ada = join(field("create", "BIG"));
    const std::string code = ada.welcome().room();
    BOOST_TEST(code.size() == 6U);
    BOOST_TEST(code.find_first_of("01ILO") == std::string::npos);
    BOOST_TEST(room_of(ada).occupancy().max_players == 5);
    BOOST_TEST(join(field("room", boost::to_lower_copy(code))).welcome().room() == code);
    for (const char* expected : {"main", "main", "small-2"}) BOOST_TEST(join().welcome().room() == expected);

    BOOST_TEST(join(field("room", "ZZZZZZ")).goodbye() == v1::Goodbye::NO_SUCH_ROOM);
    BOOST_TEST(join(field("create", "moon")).goodbye() == v1::Goodbye::NO_SUCH_ROOM);
    BOOST_TEST(join(field("create", "")).goodbye() == v1::Goodbye::SERVER_FULL);
    BOOST_TEST(join(R"("create": "", "room": "main")").refused(v1::Refusal::INVALID_ARGUMENT) == 1U);
}

BOOST_AUTO_TEST_CASE(a_token_alone_resumes_in_its_room_even_while_draining) {
    JsonClient& ada = join(field("create", ""));
    leave(ada, room::DisconnectReason::dropped);
    lobby.drain();
    const JsonClient& again = join(resume_field(ada));
    BOOST_TEST(again.welcome().room() == ada.welcome().room());
    BOOST_TEST(again.welcome().entity() == ada.welcome().entity());
    BOOST_TEST(join().goodbye() == v1::Goodbye::SHUTTING_DOWN);
    for (const char* token : {"secret1", "secret1.9", "secret1.", "secret1.99999999999999999999999"}) {
        BOOST_TEST(join(field("resume", token)).goodbye() == v1::Goodbye::RESUME_FAILED);
    }
}

BOOST_AUTO_TEST_CASE(a_room_expires_a_minute_after_its_last_player_can_no_longer_resume) {
    JsonClient& ada = join(field("create", ""));
    leave(ada, room::DisconnectReason::dropped);
    wait(89s);
    BOOST_TEST(lobby.find(ada.welcome().room()).has_value());
    wait(2s);
    BOOST_TEST(join(field("room", ada.welcome().room())).goodbye() == v1::Goodbye::NO_SUCH_ROOM);
    BOOST_TEST(join(resume_field(ada)).goodbye() == v1::Goodbye::RESUME_FAILED);
    BOOST_TEST(rooms.size() == 1U);
}

BOOST_AUTO_TEST_CASE(an_operator_opens_and_closes_rooms_by_name) {
    const auto outcome = [&](const std::string& name, const std::string& world = "") {
        return lobby.open({name, world}, now).outcome;
    };
    BOOST_TEST((outcome("MAIN") == RoomOutcome::exists));
    BOOST_TEST((outcome("../up") == RoomOutcome::bad_name));
    BOOST_TEST((outcome("arena", "moon") == RoomOutcome::no_such_world));
    BOOST_TEST((outcome("arena") == RoomOutcome::done));
    BOOST_TEST((outcome("") == RoomOutcome::done));
    BOOST_TEST((outcome("fourth") == RoomOutcome::too_many));

    const JsonClient& ada = join(field("room", "arena"));
    lobby.close(lobby.find("arena").value());
    BOOST_TEST((outcome("arena") == RoomOutcome::exists));
    deliver();
    BOOST_TEST(ada.goodbye() == v1::Goodbye::ROOM_CLOSED);
    BOOST_TEST((outcome("arena") == RoomOutcome::done));
}

BOOST_AUTO_TEST_CASE(a_removed_player_cannot_resume) {
    const JsonClient& ada = join(field("name", "ada"));
    join(R"("spectate": true)");
    room::Room& room = room_of(ada);
    BOOST_TEST(room.players().at(0).name == "ada");
    BOOST_TEST(room.players().at(1).name.empty());
    BOOST_TEST(!room.remove_player("ground", now));
    BOOST_TEST(room.remove_player("ada", now));
    BOOST_TEST(ada.goodbye() == v1::Goodbye::REMOVED);
    BOOST_TEST(join(resume_field(ada)).goodbye() == v1::Goodbye::RESUME_FAILED);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(identities, LobbyFixture)

BOOST_AUTO_TEST_CASE(a_newer_session_takes_over_the_character_even_in_a_full_room) {
    const JsonClient& first = join(R"("token": "ada", "name": "admin")");
    join();
    const JsonClient& second = join(field("token", "ada"));
    BOOST_TEST(first.goodbye() == v1::Goodbye::REPLACED);
    BOOST_TEST(second.welcome().room() == "main");
    BOOST_TEST(second.welcome().entity() == first.welcome().entity());
    BOOST_TEST(room_of(second).players().back().name == "ada");
    BOOST_TEST(join(resume_field(first)).goodbye() == v1::Goodbye::RESUME_FAILED);
}

BOOST_AUTO_TEST_CASE(entering_another_room_leaves_the_first_but_being_refused_does_not) {
    const JsonClient& first = join(field("token", "ada"));
    const std::string code = join(R"("create": "", "name": "ada")").welcome().room();
    BOOST_TEST(join(field("token", "ada@" + code)).goodbye() == v1::Goodbye::NAME_TAKEN);
    BOOST_TEST(!first.closed);

    BOOST_TEST(welcomed(join(R"("token": "ada", "create": "")")));
    BOOST_TEST(first.goodbye() == v1::Goodbye::REPLACED);
    BOOST_TEST(room_of(first).world().find("ada") == nullptr);
}

BOOST_AUTO_TEST_CASE(a_player_who_comes_back_to_watch_gives_up_the_character) {
    const JsonClient& player = join(field("token", "ada"));
    const JsonClient& watcher = join(R"("token": "ada", "spectate": true)");
    BOOST_TEST(player.goodbye() == v1::Goodbye::REPLACED);
    BOOST_TEST((room_of(watcher).occupancy() == room::Occupancy{0, 1, 2, 1}));
}

BOOST_AUTO_TEST_CASE(a_token_for_one_room_opens_no_other) {
    const JsonClient& bob = join(field("create", ""));
    for (const std::string& request : {field("room", bob.welcome().room()), field("create", ""), resume_field(bob)}) {
        BOOST_TEST(join(R"("token": "ada@main", )" + request).goodbye() == v1::Goodbye::ACCESS_DENIED);
    }
    BOOST_TEST(join(field("token", "ada@gone")).goodbye() == v1::Goodbye::NO_SUCH_ROOM);
    BOOST_TEST(join(field("token", "a\\nda")).goodbye() == v1::Goodbye::ACCESS_DENIED);
    BOOST_TEST(join(R"("token": "ada@main", "room": "MAIN")").welcome().room() == "main");
    BOOST_TEST(join_queue.refused_joins().at(v1::Goodbye::ACCESS_DENIED) == 4U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(before_the_join, LobbyFixture)

BOOST_AUTO_TEST_CASE(what_comes_before_is_refused_and_what_comes_behind_takes_effect) {
    JsonClient& ada = connect(R"({"jump": {}})");
    BOOST_TEST(ada.refused(v1::Refusal::NOT_ALLOWED) == 1U);
    for (const char* text : {R"({"jump": {}})", R"({"join": {"name": "ada"}})", R"({"steer": {"x": 1}})", "nonsense"}) {
        join_queue.receive(ada, text, now);
    }
    deliver();
    wait(2s);
    BOOST_TEST(ada.refused(v1::Refusal::NOT_ALLOWED) == 2U);
    BOOST_TEST(room_of(ada).world().find("ada")->pose.position.x > 0.5);
    BOOST_TEST(join_queue.counters().refusals.at(v1::Refusal::NOT_ALLOWED) == 2U);
    BOOST_TEST(room_of(ada).counters().refusals.at(v1::Refusal::INVALID_ARGUMENT) == 1U);
}

BOOST_AUTO_TEST_CASE(one_that_never_joins_times_out) {
    const JsonClient& idler = connect("{}");
    wait(9900ms);
    BOOST_TEST(!idler.closed);
    wait(100ms);
    BOOST_TEST(idler.goodbye() == v1::Goodbye::TIMED_OUT);
}

BOOST_AUTO_TEST_CASE(guessing_slows_an_address_down_but_locks_nobody_out) {
    for (int guess = 0; guess < 20; ++guess) BOOST_TEST(join(field("password", "wrong")).closed);
    const JsonClient& held = join(field("room", "AAAAAA"));
    for (int guess = 0; guess < 200; ++guess) join(field("password", "wrong"));
    const JsonClient& neighbour = join(field("password", "right"));
    BOOST_TEST(welcomed(join(field("password", "right"), "elsewhere")));
    wait(900ms);
    BOOST_TEST(held.messages.empty());
    wait(2100ms);
    BOOST_TEST(held.goodbye() == v1::Goodbye::NO_SUCH_ROOM);
    BOOST_TEST(join_queue.refused_joins().at(v1::Goodbye::ACCESS_DENIED) == 20U + 20U);
    BOOST_TEST(neighbour.messages.empty());
    wait(2s);
    BOOST_TEST(welcomed(neighbour));

    wait(21s);
    BOOST_TEST(welcomed(join(field("password", "right"))));
}

BOOST_AUTO_TEST_CASE(a_resume_is_not_slowed_down_by_the_guesses_of_its_address) {
    JsonClient& ada = join(field("password", "right"));
    leave(ada, room::DisconnectReason::dropped);
    for (int guess = 0; guess < 200; ++guess) join(field("password", "wrong"));
    BOOST_TEST(welcomed(join(resume_field(ada) + ", " + field("password", "right"))));
}

BOOST_AUTO_TEST_CASE(a_join_that_waits_keeps_only_so_much_behind_it) {
    JsonClient& ada = connect(R"({"join": {}})");
    for (int count = 0; count < 100; ++count)
        join_queue.receive(ada, R"({"steer": {}})" + std::string(16'000, ' '), now);
    deliver();
    BOOST_TEST(ada.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 91U);
}

BOOST_AUTO_TEST_CASE(in_a_replay_everyone_watches_characters_that_have_no_players) {
    room::RoomOptions options = room_options();
    options.spectators_only = true;
    JsonRoom replay(ground_toml() + spawn_toml("[0.5, 0.2, 0.5]") + R"(
[[plane]]
name = "map"
[[tile_layer]]
name = "marks"
plane = "map"
tile_size = [32, 32]
rows = ["x"]
legend = { x = { name = "mark", climbable = true } }
)",
                    options);
    replay.room.game().join("ghost", "");
    const JsonClient& watcher = replay.join("ghost");
    replay.run(30);
    BOOST_TEST(watcher.welcome().entity() == 0U);
    BOOST_TEST(watcher.sees("ghost").has_value());
    BOOST_TEST(!replay.room.remove_player("ghost", replay.now));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
