#include <numbers>

#include <boost/test/unit_test.hpp>

#include "core/wire/limits.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

using client::Status;

v1::ClientMessage query_numbered(std::uint32_t id, double radius = 1) {
    v1::ClientMessage message;
    v1::TileQuery& query = *message.mutable_tile_query();
    query.set_id(id);
    query.set_layer("wall");
    query.mutable_shape()->set_type("circle");
    query.mutable_shape()->set_radius(radius);
    return message;
}

std::vector<std::uint32_t> answered_query_ids(const TestClient& test_client) {
    std::vector<std::uint32_t> ids;
    for (const v1::ServerMessage& message : test_client.messages) {
        if (message.has_tile_answer()) ids.push_back(message.tile_answer().id());
    }
    return ids;
}

struct ConnectionFixture : VirtualNetwork {
    ConnectionFixture() : VirtualNetwork(world_from(ground_toml() + helicopter_toml() + ladder_toml())) {}
};

BOOST_FIXTURE_TEST_SUITE(connection, ConnectionFixture)

BOOST_AUTO_TEST_CASE(a_caller_at_240_frames_a_second_is_never_refused_and_its_last_value_arrives) {
    TestClient& ada = add("ada", bad_network());
    ada.frame_rate = 240;
    double turn = 0;
    ada.before_update = [&] {
        turn += 0.01;
        ada.client->steer({std::sin(turn) / 100, 0});
        ada.client->look(yaw_rotation(turn));
        ada.client->jump();
    };
    run(10);
    ada.before_update = nullptr;
    ada.client->look(yaw_rotation(std::numbers::pi / 2));
    ada.client->steer({0, 1});
    run(3);
    BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 0);
    BOOST_TEST(distance(entity("ada").velocity, {-5, 0, 0}) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_fast_tick_on_a_slow_path_does_not_pile_inputs_up) {
    VirtualNetwork fast(world_from("tick_rate = 240\n" + ground_toml()));
    TestClient& ada = fast.add("ada", {.delay = std::chrono::milliseconds(150)});
    ada.frame_rate = 240;
    double turn = 0;
    ada.before_update = [&] { ada.client->steer({1, 1}, turn += 0.01); };
    fast.run(10);
    ada.before_update = nullptr;
    ada.client->steer({});
    BOOST_TEST(fast.run_until([&] { return length(fast.entity("ada").velocity) == 0; }, 0.6));
}

BOOST_AUTO_TEST_CASE(a_steer_is_news_again_after_a_dismount) {
    TestClient& ada = add("ada");
    ada.before_update = [&] { ada.client->steer({0, -1}); };
    ada.client->ride();
    run(1);
    ada.client->dismount();
    run(1);
    BOOST_TEST(entity("ada").velocity.z == 5, boost::test_tools::tolerance(0.001));
}

BOOST_AUTO_TEST_CASE(timed_inputs_take_effect_on_their_ticks_whatever_the_frame_rate) {
    TestClient& ada = add("ada", {}, {.thin_inputs = false});
    ada.frame_rate = 13;
    run(2);
    v1::ClientMessage steer;
    steer.mutable_steer()->set_x(-1);
    const Tick start = ada.client->input_tick() + 5;
    ada.client->send_at(start, steer);
    steer.mutable_steer()->set_x(0);
    ada.client->send_at(start + 24, steer);
    run(2);
    BOOST_TEST(entity("ada").pose.position.x == -2, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(the_input_lead_returns_to_its_target_despite_skew_and_a_burst) {
    for (const double speed : {0.99, 1.01}) {
        TestClient& test_client = add(fmt::format("at {}", speed), {.delay = std::chrono::milliseconds(50)});
        test_client.clock_speed = speed;
        double turn = 0;
        test_client.before_update = [&] { test_client.client->steer({0.01, 0}, turn += 0.01); };
        // Ticks to spare, after the three that an input spends on its way.
        const auto depth = [&] { return test_client.client->input_tick() - world().tick() - 3; };
        run(60);
        BOOST_TEST((depth() >= 0 && depth() <= 3), depth());
        test_client.route.disconnected = true;
        run(0.5);
        test_client.route.disconnected = false;
        run(6);
        const std::uint64_t late = room.counters().late_frames;
        run(10);
        BOOST_TEST((depth() >= 0 && depth() <= 3), depth());
        BOOST_TEST(room.counters().late_frames == late);
        test_client.before_update = nullptr;
    }
}

BOOST_AUTO_TEST_CASE(a_large_answer_is_split_and_keeps_its_place_in_the_order) {
    TestClient& ada = add("ada", bad_network());
    ada.client->send(query_numbered(1, 500));
    ada.client->send(query_numbered(2));
    run(4);
    BOOST_TEST(answered_query_ids(ada) == (std::vector<std::uint32_t>{1, 2}), boost::test_tools::per_element());
    BOOST_TEST(ada.count([](const auto& message) { return message.tile_answer().cells_size() > 3000; }) == 1);
}

BOOST_AUTO_TEST_CASE(after_a_three_second_outage_all_is_well_within_one) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        const OutageResult result = outage_trial(false, seed);
        BOOST_TEST(result.seconds_to_converge < 1);
        BOOST_TEST(result.events_sent == 4);
        BOOST_TEST(result.events_received == 4);
    }
}

BOOST_AUTO_TEST_CASE(a_new_address_mid_flight_keeps_the_character_the_seat_and_every_request) {
    TestClient& ada = add("ada", bad_network(), with_prediction());
    ada.client->ride();
    ada.client->steer({0, 1});
    run(3);
    const std::uint32_t character = ada.id();
    ada.client->send(query_numbered(1));
    run(0.15);
    ++ada.route.address;
    ada.client->send(query_numbered(2));
    run(1.2);
    ada.client->send(query_numbered(3));
    run(12);
    BOOST_TEST(ada.client->stats().resumes == 1U);
    BOOST_TEST(ada.id() == character);
    BOOST_TEST(world().entities().size() == 3U);
    BOOST_TEST(room.connections() == 1U);
    BOOST_TEST(entity("craft").velocity.y > 5);
    BOOST_TEST(answered_query_ids(ada) == (std::vector<std::uint32_t>{1, 2, 3}), boost::test_tools::per_element());
    BOOST_TEST(ada.count(&v1::ServerMessage::has_event) == 1);
}

BOOST_AUTO_TEST_CASE(an_outage_past_the_timeout_is_resumed_and_one_past_the_window_is_explained) {
    TestClient& ada = add("ada");
    ada.client->steer({-1, 0});
    run(1);
    const auto outage = [&](double seconds) {
        ada.route.disconnected = true;
        run(seconds);
        ada.route.disconnected = false;
        run(1);
    };
    outage(28);
    BOOST_TEST((ada.client->status() == Status::playing));
    BOOST_TEST(entity("ada").velocity.x == -5, boost::test_tools::tolerance(0.001));
    outage(31);
    BOOST_TEST(ada.client->ending().failed);
    BOOST_TEST(ada.messages.back().goodbye().reason() == v1::Goodbye::RESUME_FAILED);

    TestClient& bob = add("bob");
    run(1);
    bob.route.disconnected = true;
    run(61);
    BOOST_TEST(bob.client->ending().reason == "the connection was lost, and the server did not come back");
}

BOOST_AUTO_TEST_CASE(a_resume_loses_no_request_however_many_were_on_their_way) {
    VirtualNetwork network(
        world_from("[limits]\ntile_query = { rate = 2000, burst = 2000 }\n" + ground_toml() + ladder_toml()));
    TestClient& ada = network.add("ada", {.delay = std::chrono::milliseconds(20)});
    network.run(1);
    ++ada.route.address;
    for (std::uint32_t id = 0; id < 1500; ++id) ada.client->send(query_numbered(id));
    network.run(10);
    const std::vector<std::uint32_t> ids = answered_query_ids(ada);
    BOOST_TEST((ids.size() == 1500 && std::ranges::is_sorted(ids) && ids.back() == 1499), ids.size());
    BOOST_TEST(ada.client->stats().notices_lost == 0U);
}

BOOST_AUTO_TEST_CASE(a_pilot_flies_on_after_a_long_pause_of_the_server) {
    TestClient& ada = add("ada", {.delay = std::chrono::milliseconds(20)}, with_prediction());
    ada.client->ride();
    ada.client->steer({0, 1});
    for (const double seconds : {15, 33}) {
        BOOST_TEST_INFO_SCOPE(seconds);
        run(3);
        paused = true;
        run(seconds);
        paused = false;
        run(3);
        BOOST_TEST((ada.client->status() == Status::playing));
        BOOST_TEST(entity("ada").velocity.y > 5);
    }
    BOOST_TEST(room.counters().slow_clients == 0U);
}

BOOST_AUTO_TEST_CASE(a_held_steer_outlives_a_stalled_game_and_a_path_that_works_one_way) {
    TestClient& ada = add("ada", {.delay = std::chrono::milliseconds(20)});
    ada.client->steer({-1, 0});
    run(1);
    ada.next_frame += std::chrono::seconds(4);
    run(3.9);
    BOOST_TEST(entity("ada").velocity.x == 0);
    run(0.6);
    BOOST_TEST(entity("ada").velocity.x < -4.9);

    ada.route.upstream_blocked = true;
    run(4);
    BOOST_TEST(entity("ada").velocity.x == 0);
    ada.route.upstream_blocked = false;
    run(0.5);
    BOOST_TEST(entity("ada").velocity.x < -4.9);
}

BOOST_AUTO_TEST_CASE(no_input_is_refused_or_lost_when_the_server_is_paused) {
    TestClient& ada = add("ada", {.delay = std::chrono::milliseconds(20)}, with_prediction());
    for (const double seconds : {0.4, 0.9, 2.0, 8.0}) {
        BOOST_TEST_INFO_SCOPE(seconds);
        double turn = 0;
        ada.before_update = [&] { ada.client->steer({0.1, 0}, turn += 0.01); };
        run(3);
        paused = true;
        run(seconds);
        paused = false;
        ada.before_update = nullptr;
        ada.client->steer({0, -1});
        run(1.3);
        BOOST_TEST(entity("ada").velocity.z > 4.9);
    }
    BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 0);
}

BOOST_AUTO_TEST_CASE(the_slowest_ticks_are_not_taken_for_silence) {
    for (const int rate : {1, 3, 10}) {
        BOOST_TEST_INFO_SCOPE(rate);
        VirtualNetwork slow(world_from(fmt::format("tick_rate = {}\n", rate) + ground_toml()));
        TestClient& ada = slow.add("ada", {.delay = std::chrono::milliseconds(20)}, with_prediction());
        ada.client->steer({1, 0});
        slow.run(20);
        BOOST_TEST(slow.entity("ada").pose.position.x > 70);
        BOOST_TEST(ada.client->stats().resumes == 0U);
        BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_client_outwaits_the_longest_delay_of_a_join) {
    TestClient& ada = add("ada");
    ada.route.tamper = [](std::string& packet) { packet.clear(); };
    run(to_seconds(protocol::max_join_delay) + 0.5);
    BOOST_TEST((ada.client->status() == Status::joining));
    ada.route.tamper = nullptr;
    run(2);
    BOOST_TEST((ada.client->status() == Status::playing));
}

BOOST_AUTO_TEST_CASE(each_ending_has_its_reason) {
    TestClient& ada = add("ada");
    TestClient& bob = add("bob");
    run(0.5);
    const TestClient& twin = add("ada");
    TestClient& unheard = add("unheard");
    unheard.route.tamper = [](std::string& packet) { packet.clear(); };
    bob.client->leave();
    run(0.5);
    BOOST_TEST(world().find("bob") == nullptr);
    BOOST_TEST((bob.client->status() == Status::ended && !bob.client->ending().failed));
    BOOST_TEST(twin.client->ending().failed);
    BOOST_TEST(twin.client->ending().reason == "the name \"ada\" is taken");
    run(9);
    BOOST_TEST(unheard.client->ending().reason == "the server did not answer the join");
    room.shut_down(now());
    run(0.1);
    BOOST_TEST(ada.client->ending().reason == "the server is shutting down");
}

BOOST_AUTO_TEST_CASE(the_link_simulator_does_what_it_is_told_and_repeats_with_its_seed) {
    using namespace std::chrono_literals;
    const auto arrivals = [](std::uint64_t seed) {
        client::SimulatedPath path({50ms, 10ms, 0.2, 0.1, 0.05, seed});
        for (int packet = 0; packet < 10'000; ++packet) path.send("x", {});
        std::vector<int> counts;
        for (const Duration by : {39ms, 50ms, 60ms, 160ms}) {
            int& count = counts.emplace_back();
            while (path.receive(Time{} + by)) ++count;
        }
        return counts;
    };
    const std::vector<int> counts = arrivals(7);
    BOOST_TEST(counts[0] == 0);
    BOOST_TEST(std::abs(counts[1] - 4180) < 200);
    BOOST_TEST(std::abs(counts[2] - 4180) < 200);
    BOOST_TEST(std::abs(counts[3] - 440) < 80);
    BOOST_TEST(counts == arrivals(7));
    BOOST_TEST(counts != arrivals(8));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
