#include <random>

#include "core/movement/entities/sim_entity.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"
#include "server/room/replication/bandwidth_budget.hpp"
#include "tests/room/json_room.hpp"

namespace helipad::testing {
namespace {

// A binary client that sends whatever a test puts in its packets.
struct RawClient : room::Link, JsonRoom {
    RawClient() : id(room.connect(*this, room::Encoding::binary, now)) {
        request(R"({"join":{"name":"ada"}})");
        post();
    }

    void send(std::string_view frame) override {
        BOOST_TEST_REQUIRE(last.ParseFromString(frame));
        if (channel.check_header(last.header()) == protocol::Channel::HeaderStatus::fresh)
            channel.accept_header(last.header(), now);
        while (const auto item = channel.next_message()) {
            BOOST_TEST_REQUIRE(inbox.messages.emplace_back().ParseFromString(item->message));
        }
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override { inbox.closed = true; }

    void frame(std::uint64_t tick, std::string_view input) {
        v1::InputFrame& added = *packet.add_frames();
        added.set_tick(tick);
        BOOST_TEST_REQUIRE(!protocol::parse_json(input, *added.add_inputs()));
    }
    void request(std::string_view message, std::uint64_t tick = 0) {
        v1::Request wrapped;
        wrapped.set_tick(tick);
        BOOST_TEST_REQUIRE(!protocol::parse_json(message, *wrapped.mutable_message()));
        channel.send(wrapped);
    }
    // Sends the frames so far, and keeps them to be sent again.
    void post() {
        packet.clear_header();
        channel.write_header(packet, protocol::max_client_message_bytes, now);
        room.receive(id, packet.SerializeAsString(), now);
    }

    room::ConnectionId id;
    protocol::Channel channel{protocol::max_server_message_bytes};
    v1::ClientPacket packet;
    v1::ServerPacket last;
    JsonClient inbox;
};

BOOST_FIXTURE_TEST_SUITE(packets, RawClient)

BOOST_AUTO_TEST_CASE(a_frame_waits_for_its_tick_and_holds_until_the_next) {
    frame(30, R"({"steer":{"y":1}})");
    frame(42, R"({"steer":{}})");
    post();
    run(30);
    BOOST_TEST(position("ada").z == 0);
    run(60);
    BOOST_TEST(position("ada").z == -1, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(copies_of_a_frame_are_neither_applied_nor_charged) {
    frame(1, R"({"ride":{}})");
    for (int copy = 0; copy < 100; ++copy) {
        post();
        run(1);
    }
    BOOST_TEST(inbox.all(&v1::ServerMessage::event).size() == 1U);
    BOOST_TEST(inbox.all(&v1::ServerMessage::refusal).empty());
}

BOOST_AUTO_TEST_CASE(late_frames_are_charged_by_their_ticks_but_only_two_seconds_back) {
    for (int second = 0; second < 9; ++second) {
        run(60);
        post();
    }
    for (std::uint64_t tick = 6; tick <= 540; tick += 6) frame(tick, R"({"jump":{}})");
    post();
    run(3);
    BOOST_TEST(inbox.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 90U - 5 - 20);
    BOOST_TEST(room.counters().late_frames == 89U);
}

BOOST_AUTO_TEST_CASE(a_tick_far_ahead_is_refused_and_blocks_nothing) {
    frame(61, R"({"steer":{"x":1}})");
    frame(~std::uint64_t{0}, R"({"steer":{"x":1}})");
    post();
    packet.clear_frames();
    frame(60, R"({"steer":{"y":1}})");
    post();
    run(120);
    BOOST_TEST(room.counters().early_frames == 2U);
    BOOST_TEST(inbox.refused(v1::Refusal::INVALID_ARGUMENT) == 2U);
    BOOST_TEST(distance(position("ada"), {0, 0, -5}) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_frame_stamped_ahead_cannot_rewind_further_by_waiting) {
    run(60);
    frame(90, R"({"buttons":{"bits":1,"view_tick":60}})");
    post();
    run(32);
    // No round trip, 0.22 s of slack and two snapshot intervals.
    const auto& ada = static_cast<const sim::SimEntity&>(*room.world().find("ada"));
    BOOST_TEST(ada.character_state->buttons.view_delay == 19.2, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(a_request_comes_after_the_frame_of_its_tick) {
    request(R"({"leave":{}})", 5);
    frame(5, R"({"ride":{}})");
    post();
    const JsonClient& bob = join("bob");
    run(5);
    BOOST_TEST(!inbox.closed);
    run(1);
    BOOST_TEST(last.goodbye().reason() == v1::Goodbye::LEFT);
    BOOST_TEST(bob.all(&v1::ServerMessage::event).size() == 2U);
}

BOOST_AUTO_TEST_CASE(the_server_says_when_a_packet_arrived) {
    run(4);
    post();
    run(2);
    BOOST_TEST(last.header().ack() == 2U);
    BOOST_TEST(static_cast<Tick>(last.tick()) + last.arrival() == 4);
}

BOOST_AUTO_TEST_CASE(events_and_acknowledgements_ride_with_the_snapshot) {
    run(6);
    frame(6, R"({"ride":{}})");
    post();
    const std::uint64_t before = last.header().sequence();
    run(3);
    BOOST_TEST(last.header().sequence() == before + 1);
    BOOST_TEST(last.has_snapshot());
    BOOST_TEST(inbox.all(&v1::ServerMessage::event).size() == 1U);
}

BOOST_AUTO_TEST_CASE(bad_packets_are_counted_and_refused_and_the_player_goes_on) {
    v1::ClientPacket false_ack;
    false_ack.mutable_header()->set_sequence(9);
    false_ack.mutable_header()->set_ack(1000);
    room.receive(id, false_ack.SerializeAsString(), now);
    room.receive(id, "\x0a\x7f", now);
    room.receive(id, packet.SerializeAsString(), now);
    frame(1, R"({"join":{}})");
    frame(2, R"({"steer":{"y":1}})");
    post();
    run(62);
    BOOST_TEST(room.counters().false_acks == 1U);
    BOOST_TEST(room.counters().malformed_packets == 1U);
    BOOST_TEST(room.counters().stale_packets == 1U);
    BOOST_TEST(inbox.refused(v1::Refusal::INVALID_ARGUMENT) == 3U);
    BOOST_TEST(position("ada").z < -4.9);
}

BOOST_AUTO_TEST_CASE(damaged_packets_never_stop_the_world) {
    const JsonClient& bob = join("bob");
    std::mt19937 random(1);
    for (std::uint64_t tick = 1; tick <= 300; ++tick) {
        packet.clear_frames();
        frame(tick, tick % 2 == 0 ? R"({"camera":{"rotation":[0,1,0,1]}})" : R"({"steer":{"x":1,"yaw":2}})");
        request(R"({"tile_query":{"layer":"a","shape":{"type":"circle","radius":3}}})");
        post();
        for (int copy = 0; copy < 10; ++copy) {
            std::string bytes = packet.SerializeAsString();
            bytes[random() % bytes.size()] = static_cast<char>(random());
            room.receive(id, bytes, now);
        }
        run(1);
    }
    BOOST_TEST(bob.all(&v1::ServerMessage::snapshot).size() == 100U);
    for (const sim::Entity* entity : room.world().entities()) BOOST_TEST(length(entity->pose.position) < 100);
}

BOOST_AUTO_TEST_CASE(a_client_that_acknowledges_nothing_is_let_go) {
    for (std::uint64_t second = 2; second < 15; ++second) {
        v1::ClientPacket without_acks;
        without_acks.mutable_header()->set_sequence(second);
        room.receive(id, without_acks.SerializeAsString(), now);
        run(60);
    }
    BOOST_TEST(last.goodbye().reason() == v1::Goodbye::TOO_SLOW);
}

BOOST_AUTO_TEST_CASE(the_budget_follows_the_loss) {
    room::BandwidthBudget budget(now);
    const auto rate_after = [&](int seconds, double loss) {
        for (int step = 0; step < seconds * 20; ++step) budget.refill(now += std::chrono::milliseconds(50), loss);
        return budget.rate();
    };
    BOOST_TEST(rate_after(90, 0.05) == 60'000, boost::test_tools::tolerance(0.01));
    BOOST_TEST(rate_after(10, 0.9) == room::BandwidthBudget::min_rate);
    BOOST_TEST(rate_after(60, 0) == room::BandwidthBudget::max_rate);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
