#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "protocol/json.hpp"
#include "tests/support/virtual_network.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {

// A JSON client, which keeps what it is sent.
struct JsonClient final : room::Link {
    void send(std::string_view frame) override {
        const auto problem = protocol::parse_json(frame, messages.emplace_back());
        BOOST_TEST_REQUIRE(!problem, problem.value_or(""));
        if (stalled) unread += frame.size();
    }
    [[nodiscard]] std::size_t backlog() const override { return unread; }
    [[nodiscard]] std::optional<double> round_trip() const override { return measured_round_trip; }
    void close(std::string_view /*reason*/) override { closed = true; }

    // The messages of one kind, as in all(&v1::ServerMessage::event).
    template <typename Body>
    [[nodiscard]] std::vector<Body> all(const Body& (v1::ServerMessage::*body)() const) const {
        std::vector<Body> found;
        for (const v1::ServerMessage& message : messages) {
            if (&(message.*body)() != &Body::default_instance()) found.push_back((message.*body)());
        }
        return found;
    }
    [[nodiscard]] v1::Welcome welcome() const { return all(&v1::ServerMessage::welcome).at(0); }
    [[nodiscard]] v1::Goodbye::Reason goodbye() const { return messages.back().goodbye().reason(); }

    [[nodiscard]] std::uint32_t refused(v1::Refusal::Reason reason) const {
        std::uint32_t count = 0;
        for (const v1::Refusal& refusal : all(&v1::ServerMessage::refusal)) {
            if (refusal.reason() == reason) count += refusal.count();
        }
        return count;
    }

    // In the last snapshot.
    [[nodiscard]] std::optional<v1::Entity> sees(std::string_view name) const {
        const auto last = std::ranges::find_if(messages.rbegin(), messages.rend(), &v1::ServerMessage::has_snapshot);
        BOOST_TEST_REQUIRE((last != messages.rend()));
        for (const v1::Entity& entity : last->snapshot().entities()) {
            if (entity.name() == name) return entity;
        }
        return std::nullopt;
    }

    room::ConnectionId id{};
    std::vector<v1::ServerMessage> messages;
    bool silent = false;   // it answers no pings
    bool stalled = false;  // it reads nothing
    std::size_t unread = 0;
    std::optional<double> measured_round_trip = 0;
    bool closed = false;
};

// A room with JSON clients, on a virtual clock.
struct JsonRoom {
    explicit JsonRoom(const std::string& toml = ground_toml() + helicopter_toml(),
                      const room::RoomOptions& options = room_options())
        : JsonRoom(world_from(toml), options) {}
    JsonRoom(const sim::WorldDef& def, const room::RoomOptions& options)
        : room(def, with_fixed_scenery(options, def)) {}

    JsonClient& connect(std::string_view first_message) {
        JsonClient& peer = clients.emplace_back();
        peer.id = room.connect(peer, room::Encoding::json, now);
        send_json(peer, first_message);
        return peer;
    }
    JsonClient& join(std::string_view name) { return connect(fmt::format(R"({{"join":{{"name":"{}"}}}})", name)); }

    void send_json(const JsonClient& peer, std::string_view text, int times = 1) {
        while (times-- > 0) room.receive(peer.id, text, now);
    }

    void run(int ticks) {
        while (ticks-- > 0) {
            now += from_seconds(1.0 / room.world().def().tick_rate);
            for (const JsonClient& peer : clients) {
                if (!peer.silent) room.keep_alive(peer.id, now);
            }
            room.tick(now);
        }
    }

    [[nodiscard]] Vec3 position(std::string_view name) const {
        const sim::Entity* entity = room.world().find(name);
        BOOST_TEST_REQUIRE(entity != nullptr);
        return entity->pose.position;
    }
    void place(std::string_view name, Vec3 where) { room.place(room.world().find(name)->id, where, {}); }

    std::deque<JsonClient> clients;
    room::Room room;
    Time now;
};

}  // namespace helipad::testing
