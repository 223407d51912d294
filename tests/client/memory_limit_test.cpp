#include <functional>
#include <tuple>

#include <boost/test/unit_test.hpp>

#include "core/client/session/client_session.hpp"
#include "core/movement/collision/tile_colliders.hpp"
#include "core/wire/state_codec.hpp"
#include "tests/support/scripted_server.hpp"

namespace helipad::testing {
namespace {

constexpr std::size_t small_limit = std::size_t{2} * 1024 * 1024;
constexpr std::uint32_t rounds = 3000;

// A client, and a server that sends what `add` makes in each round. Returns why the client ended, if it did.
std::string ending_after(const std::function<void(std::uint32_t round, wire::Scenery&, wire::ServerPacket&)>& add,
                         bool takes_messages = true) {
    ScriptedServer::Script script;
    wire::ServerMessage first;
    first.mutable_welcome()->set_tick_rate(60);
    first.mutable_welcome()->set_snapshot_rate(20);
    script.messages.push_back(first.SerializeAsString());
    first.mutable_scenery()->add_planes()->set_pixels_per_meter(16);
    wire::TileLayer& layer = *first.mutable_scenery()->add_tile_layers();
    *layer.mutable_tile_size() = {16, 16};
    layer.set_depth(1);
    script.messages.push_back(first.SerializeAsString());

    Time now;
    client::ClientSession session([&] { return std::make_unique<ScriptedServer>(script); }, {.max_bytes = small_limit},
                                  now);
    for (std::uint32_t round = 1; round < rounds && session.status() != client::Status::ended; ++round) {
        wire::ServerMessage message;
        add(round, *message.mutable_scenery(), script.packets.emplace_back());
        script.messages.push_back(message.SerializeAsString());
        session.update(now += std::chrono::milliseconds(100));
        if (takes_messages) session.take_messages();
        BOOST_TEST_REQUIRE(session.world().space_used() < small_limit * 1.2);
    }
    return session.ending().reason;
}

wire::Description& add_ball(wire::Scenery& scenery, std::uint32_t id) {
    wire::Description& description = *scenery.add_entities();
    description.set_id(id);
    description.mutable_shape()->set_type("sphere");
    description.mutable_shape()->set_radius(1);
    return description;
}

// Each segment is baked into 1,024 points.
void add_long_path(wire::Scenery& scenery, int points, double height) {
    wire::Path& path = *scenery.add_paths();
    path.set_bake_interval(0.001);
    for (int point = 0; point < points; ++point) *path.add_points()->mutable_position() = {point * 10.0, height, 0};
}

constexpr std::string_view too_large = "the server sent a world that is too large to hold";

BOOST_AUTO_TEST_SUITE(memory_limit)

BOOST_AUTO_TEST_CASE(every_kind_of_scenery_counts) {
    BOOST_TEST(ending_after([](std::uint32_t round, auto& scenery, auto&) { add_ball(scenery, round); }) == too_large);
    BOOST_TEST(ending_after([](std::uint32_t round, auto& scenery, auto&) {
                   scenery.add_tile_chunks()->set_x(static_cast<std::int32_t>(round));
               }) == too_large);
    BOOST_TEST(ending_after([](std::uint32_t round, auto& scenery, auto&) {
                   (*scenery.mutable_public_state()->mutable_fields())[std::to_string(round)].set_string_value(
                       std::string(999, 'x'));
               }) == too_large);
    BOOST_TEST(ending_after([](std::uint32_t round, auto& scenery, auto&) {
                   wire::Plane& plane = *scenery.add_planes();
                   plane.set_name(std::string(300, 'x') + std::to_string(round));
                   plane.set_pixels_per_meter(1);
               }) == too_large);
}

BOOST_AUTO_TEST_CASE(a_path_is_judged_before_it_is_baked) {
    BOOST_TEST(ending_after([](std::uint32_t, auto& scenery, auto&) { add_long_path(scenery, 500, 0); }) == too_large);
}

BOOST_AUTO_TEST_CASE(replaced_paths_count_while_followers_keep_them) {
    BOOST_TEST(ending_after([](std::uint32_t round, auto& scenery, auto&) {
                   if (round > 100) return;
                   add_long_path(scenery, 2, round);
                   add_ball(scenery, round).mutable_motion()->mutable_follow();
               }) == too_large);
}

BOOST_AUTO_TEST_CASE(states_of_undescribed_entities_count) {
    const auto new_ids = [](std::uint32_t round, auto&, wire::ServerPacket& packet) {
        protocol::StateEncoder encoder;
        for (std::uint32_t id = round * 50; id < round * 50 + 50; ++id)
            encoder.add(id, protocol::encode_state({}, {}, 60));
        packet.mutable_snapshot()->set_states(encoder.take());
    };
    BOOST_TEST(ending_after(new_ids) == too_large);
}

BOOST_AUTO_TEST_CASE(tile_colliders_stop_growing_at_their_limit) {
    TileLayer layer{.name = "walls", .tiles = {{.solid = true}, {.solid = true}}};
    layer.tiles[1].polygons.assign(5000, {.corners = {{0, 0}, {9, 0}, {0, 9}}});
    layer.chunks[{0, 0}].fill(1);
    layer.chunks[{1, 0}].fill(2);
    sim::TileColliders colliders;
    colliders.limit_memory();
    for (const auto& [place, cells] : layer.chunks) std::ignore = colliders.update(layer, place);
    std::vector<sim::Obstacle> found;
    colliders.find(expanded({}, 1000), found);
    BOOST_TEST(found.size() == 1U);
}

BOOST_AUTO_TEST_CASE(what_is_replaced_or_forgotten_does_not_count) {
    const auto churn = [](std::uint32_t round, wire::Scenery& scenery, auto&) {
        add_ball(scenery, round);
        scenery.add_forgotten(round - 1);
        scenery.add_tile_chunks();
    };
    BOOST_TEST(ending_after(churn) == "");
    BOOST_TEST(ending_after(churn, false) == "the server sent more messages than the game has read");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
