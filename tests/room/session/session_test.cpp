#include "tests/room/json_room.hpp"

namespace helipad::testing {
namespace {

using Message = v1::ServerMessage;

std::string resume_of(const JsonClient& peer, std::string_view more = "") {
    return fmt::format(R"({{"join":{{"resume":"{}"{}}}}})", peer.welcome().resume_token(), more);
}

BOOST_FIXTURE_TEST_SUITE(session, JsonRoom)

BOOST_AUTO_TEST_CASE(join_ride_and_steer_work_within_one_tick) {
    JsonClient& ada = connect(R"({"join":{"name":"ada","data":{"hat":"red"}}})");
    send_json(ada, R"({"ride":{}})");
    send_json(ada, R"({"steer":{"y":1}})");
    run(180);
    BOOST_TEST(ada.welcome().entity() == 3U);
    BOOST_TEST(ada.welcome().limits().steer().rate() == 60);
    BOOST_TEST(ada.all(&Message::snapshot).size() == 60U);
    BOOST_TEST(ada.all(&Message::event).at(0).boarded().vehicle() == 2U);
    BOOST_TEST(ada.sees("craft")->position(1) > 5);
    BOOST_TEST(ada.sees("ada")->stance() == "seated");
    BOOST_TEST(protocol::compact_json(ada.all(&Message::scenery).at(0).entities(0).data()) == R"({"hat":"red"})");
}

BOOST_AUTO_TEST_CASE(a_refused_join_is_told_why) {
    JsonRoom small("max_players = 2\n" + ground_toml());
    small.join("ada");
    const auto turned_away = [&](const JsonClient& peer, v1::Goodbye::Reason reason) {
        return peer.closed && peer.goodbye() == reason && peer.refused(v1::Refusal::NOT_ALLOWED) == 1;
    };
    BOOST_TEST(turned_away(small.join("ada"), v1::Goodbye::NAME_TAKEN));
    BOOST_TEST(turned_away(small.join("ground"), v1::Goodbye::NAME_TAKEN));
    BOOST_TEST(turned_away(small.connect(R"({"join":{"protocol":2}})"), v1::Goodbye::UNSUPPORTED_PROTOCOL));
    BOOST_TEST(!small.connect(R"({"join":{}})").closed);
    BOOST_TEST(small.room.world().find("player-1") != nullptr);
    BOOST_TEST(turned_away(small.join("eve"), v1::Goodbye::SERVER_FULL));
}

BOOST_AUTO_TEST_CASE(a_name_that_waits_for_a_resume_says_for_how_long) {
    room.disconnect(join("ada").id, room::DisconnectReason::dropped);
    run(600);
    const v1::Refusal refusal = join("ada").all(&Message::refusal).at(0);
    BOOST_TEST(refusal.retry_after() == 20, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(refusal.detail() == "the name \"ada\" is taken; a player who has dropped may resume for another 20 s");
}

BOOST_AUTO_TEST_CASE(a_mistake_before_the_join_can_be_corrected) {
    JsonClient& peer = connect(R"({"steer":{"y":1}})");
    send_json(peer, R"({"join":{"name":"a\u001b[2J"}})");
    send_json(peer, fmt::format(R"({{"join":{{"name":"{:x<65}"}}}})", ""));
    send_json(peer, R"({"join":{"name":"港"}})");
    send_json(peer, R"({"join":{"name":"again"}})");
    run(3);
    BOOST_TEST(peer.refused(v1::Refusal::NOT_ALLOWED) == 2U);
    BOOST_TEST(peer.refused(v1::Refusal::INVALID_ARGUMENT) == 1U);
    BOOST_TEST(peer.refused(v1::Refusal::REQUEST_SIZE_LIMIT_EXCEEDED) == 1U);
    BOOST_TEST(peer.sees("港").has_value());
}

BOOST_AUTO_TEST_CASE(a_connection_that_never_joins_times_out_however_it_chatters) {
    JsonClient& peer = connect("{}");
    run(599);
    BOOST_TEST(!peer.closed);
    run(2);
    BOOST_TEST(peer.goodbye() == v1::Goodbye::TIMED_OUT);
}

BOOST_AUTO_TEST_CASE(silence_stops_a_player_then_disconnects_it_then_removes_it) {
    JsonClient& ada = join("ada");
    send_json(ada, R"({"steer":{"y":1}})");
    ada.silent = true;
    run(599);
    BOOST_TEST(position("ada").z == -15, boost::test_tools::tolerance(0.01));
    BOOST_TEST(!ada.closed);
    run(2);
    BOOST_TEST(ada.goodbye() == v1::Goodbye::TIMED_OUT);
    run(1198);
    BOOST_TEST(room.world().find("ada") != nullptr);
    run(2);
    BOOST_TEST(room.world().find("ada") == nullptr);
    BOOST_TEST(connect(resume_of(ada)).goodbye() == v1::Goodbye::RESUME_FAILED);
    BOOST_TEST(connect(R"({"join":{"resume":"guess"}})").goodbye() == v1::Goodbye::RESUME_FAILED);
    BOOST_TEST(room.counters().failed_resumes == 2U);
}

BOOST_AUTO_TEST_CASE(leaving_frees_the_name_and_the_seat_but_not_the_id) {
    JsonClient& ada = join("ada");
    JsonClient& bob = join("bob");
    send_json(ada, R"({"ride":{}})");
    send_json(ada, R"({"leave":{}})");
    BOOST_TEST(ada.goodbye() == v1::Goodbye::LEFT);
    BOOST_TEST(join("ada").welcome().entity() == 5U);
    send_json(bob, R"({"ride":{}})");
    run(3);
    BOOST_TEST(bob.sees("bob")->seat() == 0U);
    BOOST_TEST(bob.all(&Message::event).at(1).dismounted().player() == 3U);
}

BOOST_AUTO_TEST_CASE(a_resume_brings_the_seat_and_the_missed_events) {
    JsonClient& ada = join("ada");
    JsonClient& bob = join("bob");
    send_json(ada, R"({"ride":{}})");
    run(3);
    room.disconnect(ada.id, room::DisconnectReason::dropped);
    send_json(bob, R"({"ride":{}})");
    run(29 * 60);

    BOOST_TEST(connect(resume_of(ada, R"(,"notices_received":3)")).goodbye() == v1::Goodbye::RESUME_FAILED);
    JsonClient& again = connect(resume_of(ada, R"(,"notices_received":1)"));
    run(3);
    BOOST_TEST(again.welcome().entity() == ada.welcome().entity());
    BOOST_TEST(again.sees("ada")->stance() == "seated");
    BOOST_TEST_REQUIRE(again.all(&Message::event).size() == 1U);
    BOOST_TEST(again.all(&Message::event)[0].boarded().player() == bob.welcome().entity());
}

BOOST_AUTO_TEST_CASE(a_resume_says_how_many_notices_it_cannot_bring) {
    JsonRoom fixture("[limits]\ntile_query = { rate = 1000, burst = 1000 }\n" + ground_toml() + ladder_toml());
    JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"tile_query":{"layer":"wall","shape":{"type":"circle","radius":500}}})", 40);
    const JsonClient& again = fixture.connect(resume_of(ada, R"(,"notices_received":2)"));
    const std::uint64_t lost = again.welcome().notices_lost();
    BOOST_TEST(lost > 0U);
    BOOST_TEST(2 + lost + again.all(&Message::tile_answer).size() == 40U);
    BOOST_TEST(fixture.room.counters().lost_notices == lost);
    BOOST_TEST(fixture.connect(resume_of(ada, R"(,"notices_received":39)")).welcome().notices_lost() == 0U);
}

BOOST_AUTO_TEST_CASE(a_pause_of_the_server_counts_against_nobody) {
    JsonClient& ada = join("ada");
    JsonClient& bob = join("bob");
    room.disconnect(bob.id, room::DisconnectReason::dropped);
    send_json(ada, R"({"ride":{}})");
    run(3);
    ada.silent = true;
    now += std::chrono::seconds(100);
    run(1);
    ada.silent = false;
    send_json(ada, R"({"dismount":{}})");
    run(60);
    BOOST_TEST(!ada.closed);
    BOOST_TEST(connect(resume_of(bob)).all(&Message::event).size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_room_that_is_always_slow_still_times_out_the_silent) {
    JsonClient& ada = join("ada");
    ada.silent = true;
    for (int tick = 0; tick < 8; ++tick) room.tick(now += std::chrono::seconds(5));
    BOOST_TEST(ada.goodbye() == v1::Goodbye::TIMED_OUT);
}

BOOST_AUTO_TEST_CASE(closing_a_half_open_connection_does_not_end_its_successor) {
    JsonClient& ada = join("ada");
    JsonClient& again = connect(resume_of(ada));
    BOOST_TEST(ada.goodbye() == v1::Goodbye::REPLACED);
    send_json(ada, R"({"leave":{}})");
    room.disconnect(ada.id, room::DisconnectReason::left);
    run(40 * 60);
    BOOST_TEST(!again.closed);
    BOOST_TEST(room.world().entities().size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_client_that_stops_reading_costs_a_bounded_amount_and_is_told_why) {
    JsonClient& ada = join("ada");
    JsonClient& bob = join("bob");
    ada.stalled = true;
    run(30 * 60);
    BOOST_TEST(ada.unread < 70'000U);
    BOOST_TEST(ada.goodbye() == v1::Goodbye::TOO_SLOW);
    BOOST_TEST(room.counters().slow_clients == 1U);
    BOOST_TEST(bob.all(&Message::snapshot).size() == 600U);
}

BOOST_AUTO_TEST_CASE(a_client_that_stalls_skips_snapshots_but_no_event) {
    JsonClient& ada = join("ada");
    JsonClient& bob = join("bob");
    ada.unread = 100'000;
    send_json(bob, R"({"ride":{}})");
    run(180);
    BOOST_TEST(ada.all(&Message::snapshot).empty());
    BOOST_TEST(room.counters().snapshots == bob.all(&Message::snapshot).size());
    ada.unread = 0;
    run(3);
    BOOST_TEST(ada.all(&Message::event).size() == 1U);
    BOOST_TEST(ada.sees("bob")->stance() == "seated");
}

BOOST_AUTO_TEST_CASE(shutting_down_tells_everyone) {
    const JsonClient& ada = join("ada");
    const JsonClient& stranger = connect("{}");
    room.shut_down(now);
    BOOST_TEST(ada.goodbye() == v1::Goodbye::SHUTTING_DOWN);
    BOOST_TEST(stranger.goodbye() == v1::Goodbye::SHUTTING_DOWN);
    BOOST_TEST(room.connections() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
