#include "tests/script/script_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(match_control)

BOOST_AUTO_TEST_CASE(a_script_refuses_a_join_and_one_that_fails_admits_nobody) {
    ScriptFixture fixture(js(R"(helipad.onJoinRequest(({ name, data }) => {
            if (name === 'oops') null.x;
            if (data?.level < 3) return 'Come back at level 3';
        });
        helipad.onJoin((player) => $.log(player.userId));)"));
    const JsonClient& low = fixture.connect(R"({"join": {"name": "ada", "data": {"level": 1}}})");
    const JsonClient& oops = fixture.join("oops");
    fixture.connect(R"({"join": {"name": "ada", "data": {"level": 3}}})");
    fixture.run(2);
    BOOST_TEST((low.closed && low.goodbye() == v1::Goodbye::REFUSED && oops.goodbye() == v1::Goodbye::REFUSED));
    BOOST_TEST(low.messages.back().goodbye().detail() == "Come back at level 3");
    BOOST_TEST(fixture.printed_text() == "ada");
}

BOOST_AUTO_TEST_CASE(the_first_request_sees_on_start_and_a_disabled_script_goes_on_refusing) {
    ScriptFixture fixture(
        js("$.onStart(() => { $.state.open = true; }); helipad.onJoinRequest(() => !!$.state.open);"
           "helipad.onJoin(() => { for (;;); });"));
    BOOST_TEST(!fixture.join("ada").closed);
    fixture.run(2);
    BOOST_TEST(fixture.join("bob").goodbye() == v1::Goodbye::REFUSED);
}

BOOST_AUTO_TEST_CASE(a_player_who_is_being_moved_is_not_moved_again) {
    room::RoomOptions options = room_options();
    std::vector<script::PlayerMove> moves;
    options.move_players = [&](script::PlayerMove move) { moves.push_back(std::move(move)); };
    JsonRoom fixture(js("$.onUpdate(() => helipad.movePlayers(helipad.players(), { world: 'arena' }));"), options);
    fixture.join("ada");
    fixture.run(5);
    BOOST_TEST_REQUIRE(moves.size() == 1U);
    fixture.room.fail_move(moves[0].players, "full");
    fixture.run(5);
    BOOST_TEST(moves.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_script_refuses_a_seat) {
    ScriptFixture fixture(js("helipad.onRideRequest((player, vehicle, seat) => "
                             "  player.userId === 'bob' && seat === 0 ? 'You have no licence' : undefined);") +
                          ground_toml() + helicopter_toml());
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    for (const JsonClient* player : {&bob, &ada, &bob}) {
        fixture.send_json(*player, R"({"ride": {}})");
        fixture.run(30);
    }
    BOOST_TEST(bob.all(&v1::ServerMessage::refusal).at(0).detail() == "You have no licence");
    BOOST_TEST((fixture.entity("ada").seat == 0 && fixture.entity("bob").seat == 1));
}

BOOST_AUTO_TEST_CASE(a_script_refuses_a_name_and_goes_on_knowing_the_player_by_user_id) {
    ScriptFixture fixture(js(R"(helipad.onRenameRequest((player, name) => name === 'admin' ? 'That is reserved' : true);
        helipad.onLeave((player) => $.log(player.userId, player.userDisplayName));)"));
    const JsonClient& ada = fixture.connect(R"({"join": {"name": "ada", "display_name": "admin"}})");
    for (const char* message : {R"({"rename": {"name": "Amelia"}})", R"({"leave": {}})"}) {
        fixture.run(2);
        fixture.send_json(ada, message);
    }
    fixture.run(2);
    BOOST_TEST(ada.all(&v1::ServerMessage::refusal).at(0).detail() == "That is reserved");
    BOOST_TEST(fixture.printed_text() == "ada Amelia");
}

BOOST_AUTO_TEST_CASE(a_kicked_player_is_told_why_and_leaves) {
    ScriptFixture fixture(
        js("helipad.onJoin((player) => player.kick('Too\\nslow'));"
           "helipad.onLeave((player) => $.log(player.userId, 'left'));"));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(3);
    BOOST_TEST((ada.closed && ada.goodbye() == v1::Goodbye::REMOVED));
    BOOST_TEST((ada.messages.back().goodbye().detail().starts_with("Too") &&
                !contains(ada.messages.back().goodbye().detail(), "\n")));
    BOOST_TEST(fixture.printed_text() == "ada left");
}

BOOST_AUTO_TEST_CASE(without_a_backend_or_other_rooms_the_script_hears_so) {
    ScriptFixture fixture(js(R"(
        helipad.onJoin((player) => { $.callExternal('hi', 'first'); helipad.movePlayers([player], { world: 'arena' }); });
        $.onExternalCallEnd((response, meta, error) => $.log(response, meta, error));
        helipad.onMoveFailed((player, reason) => $.log(player.userId, reason));)"));
    fixture.join("ada");
    fixture.run(3);
    BOOST_TEST(fixture.printed_text() == "null first the server has no --backend; ada there is no other room");
}

BOOST_AUTO_TEST_CASE(calls_are_bounded) {
    ScriptFixture fixture(js(R"(story({ 1() {
            same(thrown(() => $.callExternal('x'.repeat(65537), '')).requestSizeLimitExceeded, true);
            for (let call = 0; call < 64; call++) $.callExternal('', '');
            same(thrown(() => $.callExternal('', '')).rateLimitExceeded, true);
        } });)"));
    fixture.play();
}

BOOST_FIXTURE_TEST_CASE(replies_and_claims_are_recorded_and_a_restart_ends_a_call, PersistenceFixture) {
    using enum script::ExternalEvent::Kind;
    options.record_folder = files.path("recordings");
    files.write("game.js", R"(const note = (...values) => $.log($.state.last = values.join());
        helipad.onJoinRequest(({ claims }) => { $.state.asked = helipad.random(); return claims ? undefined : 'no'; });
        helipad.onJoin((player) => { note(player.claims.rank); $.callExternal('a', 1); $.callExternal('b', 2); });
        helipad.onAdminMessage((type, arg) => note(type, arg.n));
        $.onExternalCallEnd(note);)");
    files.write("world.toml", "script = 'game.js'\n");
    start();
    run(1);
    BOOST_TEST(!game->join("bob", ""));
    BOOST_TEST_REQUIRE(game->join("ada", "", R"({"rank": "captain"})").has_value());
    run(1);
    game->deliver({backend_reply, std::get<script::BackendCall>(game->take_requests().at(0)).id, "pong"});
    game->deliver({admin_message, 0, "bonus", R"({"n": 2})"});
    run(60);
    const std::uint64_t hash = game->world().hash();
    const std::filesystem::path first = recording;
    restart();
    run(1);
    BOOST_TEST(script_log == std::vector<std::string>({"captain", "pong,1,", "bonus,2",
                                                       ",2,the room was restarted or reloaded before the reply"}));
    const ReplayRun replayed(storage::read_bytes(first));
    BOOST_TEST((!replayed.result.first_mismatch && replayed.game->world().hash() == hash));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
