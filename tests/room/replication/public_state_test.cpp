// Patches to the public state, from the server's encoder to the client's core.
#include <random>

#include <boost/test/unit_test.hpp>
#include <google/protobuf/util/message_differencer.h>
#include <nlohmann/json.hpp>

#include "core/client/replication/from_wire.hpp"
#include "core/client/replication/value_patches.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/public_state_encoder.hpp"
#include "tests/support/process.hpp"
#include "tests/support/virtual_network.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

using nlohmann::json;

BOOST_AUTO_TEST_SUITE(public_state_patches)

struct PatchFixture {
    // Returns the size of the message.
    std::size_t publish(const json& state, bool patches = true) {
        script::PublicState values;
        for (const auto& [key, value] : state.items()) values.emplace(key, value.dump());
        encoder.update(std::make_shared<const script::PublicState>(values), 1);
        const std::string_view bytes = encoder.catch_up(known, patches);
        wire::ServerMessage message;
        BOOST_TEST_REQUIRE(message.ParseFromString(bytes));
        client::expand_patches(*message.mutable_scenery(), held);
        for (const auto& [key, value] : message.scenery().public_state().fields()) {
            (*held.mutable_fields())[key] = value;
            if (value.has_null_value()) held.mutable_fields()->erase(key);
        }
        return bytes.size();
    }

    [[nodiscard]] bool holds(const json& state) const {
        google::protobuf::Struct actual;
        google::protobuf::Struct expected;
        return actual.ParseFromString(held.SerializeAsString()) && !protocol::parse_json(state.dump(), expected) &&
               google::protobuf::util::MessageDifferencer::Equals(actual, expected);
    }

    room::PublicStateEncoder encoder;
    room::PublicStatePtr known;
    wire::Struct held;
};

json scoreboard() {
    json state;
    for (int row = 0; row < 200; ++row)
        state["scores"].push_back({{"name", "player " + std::to_string(row)}, {"score", row}});
    return state;
}

json random_value(std::mt19937& random, int depth) {
    const auto kind = random() % (depth > 0 ? 7 : 4);
    if (kind == 0) return nullptr;
    if (kind == 1) return static_cast<double>(random() % 1000) / 7;
    if (kind == 2) return std::string(random() % 40, 'x');
    if (kind == 3) return random() % 2 == 0;
    json value = kind == 4 ? json::object() : json::array();
    for (const char* key : {"z", "é", "10", "9", "A", ""}) {
        if (random() % 4 == 0) continue;
        (value.is_object() ? value[key] : value.emplace_back()) = random_value(random, depth - 1);
    }
    return value;
}

BOOST_FIXTURE_TEST_CASE(one_new_score_takes_a_few_bytes_and_an_older_client_gets_the_whole, PatchFixture) {
    json state = scoreboard();
    const std::size_t whole = publish(state);
    state["scores"][150]["score"] = 1000;
    BOOST_TEST((publish(state) < 40U && holds(state)));
    BOOST_TEST(publish(state) == 0U);
    state["scores"][3]["score"] = 1000;
    BOOST_TEST((publish(state, false) == whole && holds(state)));
}

BOOST_FIXTURE_TEST_CASE(a_row_that_moves_comes_or_goes_takes_a_few_bytes, PatchFixture) {
    std::mt19937 random(1);
    json state = scoreboard();
    publish(state);
    json& rows = state["scores"];
    for (int round = 0; round < 300; ++round) {
        if (round % 3 != 0) rows.erase(random() % rows.size());
        if (round % 3 != 1)
            rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(random() % (rows.size() + 1)), json{{"new", round}});
        BOOST_TEST_REQUIRE((publish(state) < 80U && holds(state)), "in round " << round);
    }
}

BOOST_FIXTURE_TEST_CASE(after_any_series_of_changes_the_client_holds_what_was_published, PatchFixture) {
    std::mt19937 random(1);
    json state{{"a", json::array()}, {"b", json::array()}};
    for (int round = 0; round < 2000; ++round) {
        json* part = &state[random() % 2 == 0 ? "a" : "b"];
        int depth = 4;
        for (; part->is_structured() && !part->empty() && random() % 12 != 0; --depth)
            part = &*std::next(part->begin(), static_cast<std::ptrdiff_t>(random() % part->size()));
        *part = random_value(random, depth);
        for (const char* key : {"a", "b"})
            if (state[key].is_null()) state.erase(key);
        publish(state);
        BOOST_TEST_REQUIRE(holds(state), "in round " << round);
    }
}

BOOST_FIXTURE_TEST_CASE(a_patch_that_fits_nothing_is_a_bad_message, PatchFixture) {
    publish(scoreboard());
    using Path = std::vector<std::uint32_t>;
    for (const auto& [key, path] : {std::pair{"other", Path{0}},
                                    {"scores", Path{200}},
                                    {"scores", Path{0, 2}},
                                    {"scores", Path{0, 0, 0}},
                                    {"scores", Path(17, 0)}}) {
        wire::Scenery scenery;
        wire::ValuePatch& patch = *scenery.add_public_state_patches();
        patch.set_key(key);
        patch.set_action(wire::ValuePatch::REPLACE);
        *patch.mutable_path() = path;
        BOOST_CHECK_THROW(client::expand_patches(scenery, held), client::BadMessage);
    }
    for (const auto& [action, path] : {std::pair{wire::ValuePatch::INSERT, Path{201}},
                                       {wire::ValuePatch::REMOVE, Path{200}},
                                       {wire::ValuePatch::REMOVE, Path{}},
                                       {wire::ValuePatch::ACTION_UNSPECIFIED, Path{0}},
                                       {wire::ValuePatch::INSERT, Path{0, 0}}}) {
        wire::Scenery scenery;
        wire::ValuePatch& patch = *scenery.add_public_state_patches();
        patch.set_key("scores");
        patch.set_action(action);
        *patch.mutable_path() = path;
        BOOST_CHECK_THROW(client::expand_patches(scenery, held), client::BadMessage);
    }
}

struct ScriptedRoom {
    explicit ScriptedRoom(std::string_view script)
        : network(world_from("script = '" + files.write("game.js", script) + "'\n" + ground_toml())) {
        network.run(2);
    }

    TempFolder files;
    VirtualNetwork network;
    TestClient& ada = network.add("ada");
};

constexpr std::string_view counter =
    "$.onUpdate(() => { helipad.publicState.list = [helipad.tick, 'x'.repeat(500)]; });";

BOOST_AUTO_TEST_CASE(keys_that_are_written_alike_cost_a_client_nothing_else) {
    const ScriptedRoom room(std::string(counter) + R"(helipad.publicState.odd = { "\ud83d": 1, "\ud83e": 2 };)");
    const auto& fields = room.ada.client->public_state().fields();
    BOOST_TEST_REQUIRE((room.ada.client->status() == client::Status::playing && fields.size() == 2U));
    BOOST_TEST(fields.at("list").list_value().values(0).number_value() > 100);
}

BOOST_AUTO_TEST_CASE(patches_do_not_pile_up_for_a_client_that_acknowledges_nothing) {
    ScriptedRoom room(counter);
    const auto changes = [&] {
        return room.ada.count([](const v1::ServerMessage& message) { return message.scenery().has_public_state(); });
    };
    const int before = changes();
    room.ada.route.upstream_blocked = true;
    room.network.run(3);
    BOOST_TEST((changes() > before && changes() <= before + 16));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
