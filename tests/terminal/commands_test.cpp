#include <numbers>

#include <boost/test/unit_test.hpp>

#include "client_sample/terminal/bots/bot_inputs.hpp"
#include "client_sample/terminal/common/join_order.hpp"
#include "client_sample/terminal/send/player_inputs.hpp"

namespace helipad::terminal {
namespace {

BOOST_AUTO_TEST_SUITE(bot_routine)

BOOST_AUTO_TEST_CASE(in_six_seconds_a_walker_jumps_twice_and_turns_one_and_a_half_radians) {
    int cameras = 0;
    int jumps = 0;
    for (int frame = 1; frame <= 180; ++frame) {
        const BotInputs inputs = bot_inputs(1, frame, {});
        BOOST_TEST((inputs.steer == Vec2{0, 1}));
        cameras += inputs.camera ? 1 : 0;
        jumps += inputs.jump ? 1 : 0;
    }
    BOOST_TEST(cameras == 60);
    BOOST_TEST(jumps == 2);
    const Vec3 view = bot_inputs(1, 180, {}).camera.value() * forward_axis;
    BOOST_TEST(distance(view, {-std::sin(2.5), 0, -std::cos(2.5)}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_pilot_looks_down_and_seeks_fifteen_metres, *boost::unit_test::tolerance(1e-9)) {
    const BotInputs inputs = bot_inputs(0, 90, BotFlightState{.height = 10, .climb_rate = 1});
    BOOST_TEST(inputs.steer.y == 0.2);
    BOOST_TEST((inputs.camera.value() * forward_axis).y == -std::sin(std::numbers::pi / 15));
    BOOST_TEST(!inputs.jump);
    BOOST_TEST(bot_inputs(0, 1, BotFlightState{.height = 0}).steer.y == 1.0);
    BOOST_TEST(bot_inputs(0, 1, BotFlightState{.height = 40}).steer.y == -1.0);
}

BOOST_AUTO_TEST_SUITE_END()

using State = client::Transport::State;

struct StuckTransport : client::Transport {
    explicit StuckTransport(State state) : stuck_at(state) {}
    std::optional<std::string> receive(Time) override { return {}; }
    void send(std::string_view, Time) override {}
    [[nodiscard]] State state() const override { return stuck_at; }
    [[nodiscard]] std::string problem() const override { return {}; }
    State stuck_at;
};

struct JoinOrderFixture {
    std::unique_ptr<client::Transport> dial(State state) {
        return order.next([state] { return std::make_unique<StuckTransport>(state); })();
    }
    JoinOrder order;
};

BOOST_FIXTURE_TEST_SUITE(join_order, JoinOrderFixture)

BOOST_AUTO_TEST_CASE(each_waits_for_the_one_before_to_send) {
    const auto first = dial(State::open);
    const auto second = dial(State::open);
    const auto third = dial(State::open);
    BOOST_TEST((first->state() == State::open && second->state() == State::connecting));
    first->send("join", {});
    BOOST_TEST((second->state() == State::open && third->state() == State::connecting));
}

BOOST_AUTO_TEST_CASE(one_that_fails_or_gives_up_holds_nobody_back) {
    const auto lost = dial(State::lost);
    const auto second = dial(State::open);
    auto slow = dial(State::connecting);
    const auto fourth = dial(State::open);
    lost->receive({});
    slow.reset();
    BOOST_TEST((second->state() == State::open && fourth->state() == State::open));
}

BOOST_AUTO_TEST_SUITE_END()

std::vector<PlayerInputs> parse_player_inputs(std::string_view text) {
    return group_inputs_by_player(protocol::parse_inputs(text, "f"), "guest");
}

std::string error_in(std::string_view text) {
    try {
        parse_player_inputs(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

BOOST_AUTO_TEST_SUITE(player_inputs)

BOOST_AUTO_TEST_CASE(a_missing_join_is_made_up) {
    const auto named = parse_player_inputs(R"({"tick": 30, "player": "ada", "jump": {}})");
    BOOST_TEST(named.at(0).join.name() == "ada");
    BOOST_TEST(named.at(0).join_tick == 0);
    BOOST_TEST(named.at(0).inputs.at(0).tick == 30);
    BOOST_TEST(parse_player_inputs(R"({"tick": 0, "jump": {}})").at(0).join.name() == "guest");
    BOOST_TEST(parse_player_inputs("").at(0).join.name() == "guest");
}

BOOST_AUTO_TEST_CASE(each_join_starts_a_new_entry) {
    const auto players = parse_player_inputs(R"({"tick": 1, "player": "a", "join": {"name": "Ada"}}
                                     {"tick": 2, "player": "b", "jump": {}}
                                     {"tick": 3, "player": "a", "leave": {}}
                                     {"tick": 4, "player": "a", "join": {}}
                                     {"tick": 5, "player": "a", "ride": {}})");
    BOOST_TEST_REQUIRE(players.size() == 3U);
    BOOST_TEST(players[0].player == "b");
    BOOST_TEST(players[1].join.name() == "Ada");
    BOOST_TEST(players[1].leave_tick.value() == 3);
    BOOST_TEST(players[1].inputs.empty());
    BOOST_TEST(players[2].inputs.at(0).message.has_ride());
}

BOOST_AUTO_TEST_CASE(what_a_client_cannot_do_is_an_error_at_its_line) {
    BOOST_TEST(error_in(R"({"tick": 0, "place": {"entity": "ferry", "position": [0, 0, 0]}})")
                   .starts_with("f:1: a client cannot place"));
    BOOST_TEST(error_in("{\"tick\": 0, \"jump\": {}}\n{\"tick\": 1, \"join\": {}}").starts_with("f:2: a join must"));
    BOOST_TEST(
        error_in("{\"tick\": 0, \"leave\": {}}\n{\"tick\": 1, \"jump\": {}}").starts_with("f:2: this player has left"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
