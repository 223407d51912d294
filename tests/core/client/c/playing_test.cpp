#include <cmath>
#include <map>
#include <span>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "protocol/json.hpp"
#include "tests/script/script_fixture.hpp"
#include "tests/support/c_host.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

using nlohmann::json;

struct SeenEvent {
    HelipadEventType type;
    std::uint32_t entity, other;
    std::string name, value, detail;
    json whole;
};

// Keeps a node for each entity, as an engine would, from nothing but the scenes' changes.
struct CGame {
    CGame(VirtualNetwork& on, HelipadOptions options, client::LinkConditions conditions = {})
        : network(on), route{.conditions = conditions}, host(network.dialer(route), options) {}

    void frame() {
        for (int step = 0; step < 8; ++step) network.step();
        const HelipadUpdate update = host.update(network.now());
        for (std::uint32_t index = 0; index < update.event_count; ++index) keep(update.events[index], index);
        public_state_changes += update.public_state_changed ? 1 : 0;

        const HelipadScene scene = host.scene();
        for (const std::uint32_t id : std::span(scene.gone, scene.gone_count))
            BOOST_TEST_REQUIRE(nodes.erase(id) == 1U);
        for (const HelipadEntity& entity : std::span(scene.entities, scene.entity_count)) draw(entity);
        BOOST_TEST_REQUIRE(nodes.size() == scene.entity_count);
    }

    void run(double seconds) {
        for (const Time end = network.now() + from_seconds(seconds); network.now() < end;) frame();
    }

    void keep(const HelipadEvent& event, std::uint32_t index) {
        const char* text = nullptr;
        require_ok(helipad_get_event_json(host.handle, index, &text));
        HelipadBytes bytes;
        require_ok(helipad_get_event_protobuf(host.handle, index, &bytes));
        v1::ServerMessage message;
        BOOST_TEST_REQUIRE(message.ParseFromArray(bytes.data, static_cast<int>(bytes.size)));
        BOOST_TEST(json::parse(text).flatten().size() == json::parse(protocol::to_json(message)).flatten().size());
        events.push_back(
            {event.type, event.entity, event.other, event.name, event.value, event.detail, json::parse(text)});
    }

    void draw(const HelipadEntity& entity) {
        BOOST_TEST_REQUIRE(nodes.contains(entity.id) == ((entity.changes & HELIPAD_CHANGE_APPEARED) == 0));
        Node& node = nodes[entity.id];
        if ((entity.changes & HELIPAD_CHANGE_DESCRIBED) != 0) {
            HelipadDescription description;
            require_ok(helipad_get_description(host.handle, entity.id, &description));
            node.name = description.name;
        }
        if ((entity.changes & HELIPAD_CHANGE_MOVED) != 0) {
            node.position = {entity.position.x, entity.position.y, entity.position.z};
            ++node.moves;
        }
        node.teleports += (entity.changes & HELIPAD_CHANGE_TELEPORTED) != 0 ? 1 : 0;
        BOOST_TEST_REQUIRE((node.position == Vec3{entity.position.x, entity.position.y, entity.position.z}));
    }

    struct Node {
        std::string name;
        Vec3 position;
        int moves = 0, teleports = 0;
    };

    [[nodiscard]] const Node* find(std::string_view name) const {
        const auto found = std::ranges::find_if(nodes, [&](const auto& entry) { return entry.second.name == name; });
        return found != nodes.end() ? &found->second : nullptr;
    }
    [[nodiscard]] std::vector<SeenEvent> all(HelipadEventType type) const {
        std::vector<SeenEvent> chosen = events;
        std::erase_if(chosen, [&](const SeenEvent& event) { return event.type != type; });
        return chosen;
    }
    [[nodiscard]] json public_state() const {
        const char* text = nullptr;
        require_ok(helipad_get_public_state(host.handle, &text));
        return json::parse(text);
    }

    VirtualNetwork& network;
    NetworkPath route;
    CHost host;
    std::map<std::uint32_t, Node> nodes;
    std::vector<SeenEvent> events;
    int public_state_changes = 0;
};

BOOST_AUTO_TEST_SUITE(playing)

BOOST_AUTO_TEST_CASE(a_pilot_joins_boards_climbs_and_leaves_on_a_bad_network) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml()));
    CGame game(network, {.name = "ada"}, bad_network());
    const HelipadClient client = game.host.handle;
    BOOST_TEST(!game.host.status().scenery_complete);
    require_ok(helipad_ride(client, 0));
    game.run(3);
    const HelipadStatus status = game.host.status();
    BOOST_TEST(status.state == HELIPAD_STATE_PLAYING);
    BOOST_TEST(status.scenery_complete);
    BOOST_TEST(status.body == 2U);
    BOOST_TEST(game.all(HELIPAD_EVENT_WELCOME).at(0).entity == status.entity);
    BOOST_TEST(game.all(HELIPAD_EVENT_BOARDED).at(0).other == 2U);

    const HelipadQuat level{0, 0, 0, 1};
    require_ok(helipad_look(client, &level, nullptr));
    require_ok(helipad_steer(client, 0, 1, nullptr, 0));
    game.run(5);
    HelipadEntity pilot;
    require_ok(helipad_get_latest(client, status.entity, &pilot));
    BOOST_TEST((pilot.seat == 0 && pilot.carrier == 2 && pilot.stance == HELIPAD_STANCE_SEATED));
    BOOST_TEST(std::isnan(pilot.progress));
    BOOST_TEST(network.entity("craft").pose.position.y > 10);
    BOOST_TEST(game.find("craft")->position.y > network.entity("craft").pose.position.y);
    BOOST_TEST(game.find("ground")->moves == 1);
    BOOST_TEST(game.host.stats().last_correction < 0.001);
    BOOST_TEST(std::abs(game.host.stats().round_trip - 0.16) < 0.03);

    require_ok(helipad_leave(client));
    game.run(1.5);
    BOOST_TEST((game.host.status().state == HELIPAD_STATE_ENDED && !game.host.status().failed));
    BOOST_TEST(game.host.status().goodbye_reason == static_cast<std::uint32_t>(v1::Goodbye::LEFT));
    BOOST_TEST(game.host.open_sockets() == 0U);
    BOOST_TEST(network.world().find("ada") == nullptr);
}

BOOST_AUTO_TEST_CASE(script_values_go_both_ways_as_json) {
    VirtualNetwork network(world_from(js("helipad.onJoin((player) => player.send('hello', 'é'));"
                                         "$.onReceive((type, arg, player) => {"
                                         "  player.send(type, arg); helipad.publicState.heard = arg.list;"
                                         "}, { player: true });") +
                                      ground_toml()));
    CGame game(network, {.name = "ada", .data = R"({"hat": 2})"});
    const char* const value = R"({"list": [1, 2.5, null, true, "\"x\""], "none": {}})";
    require_ok(helipad_send_to(game.host.handle, 0, "echo", value));
    game.run(1);
    const std::vector messages = game.all(HELIPAD_EVENT_SCRIPT_MESSAGE);
    BOOST_TEST_REQUIRE(messages.size() == 2U);
    BOOST_TEST((messages[0].name == "hello" && messages[0].value == "\"é\""));
    BOOST_TEST(json::parse(messages[1].value) == json::parse(value));
    BOOST_TEST(messages[1].whole["event"]["script_message"]["arg"] == json::parse(value));
    BOOST_TEST(game.public_state()["heard"] == json::parse(value)["list"]);
    BOOST_TEST((game.public_state_changes >= 1 && game.public_state_changes <= 2));

    HelipadDescription own;
    require_ok(helipad_get_description(game.host.handle, game.host.status().entity, &own));
    BOOST_TEST(own.data == R"({"hat":2})");
    BOOST_TEST(own.kind == "character");
}

BOOST_AUTO_TEST_CASE(a_description_has_the_shape_as_plain_numbers) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml() +
                                      "[[entity]]\nname = 'rock'\nposition = [9, 0, 0]\ncolor = '#102030'\nshape = "
                                      "{ type = 'convex', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }\n"));
    CGame game(network, {});
    game.run(0.5);
    HelipadDescription description;
    require_ok(helipad_get_description(game.host.handle, 2, &description));
    BOOST_TEST((description.shape.size.z == 5 && description.seat_count == 2 && description.color == -1));
    BOOST_TEST(description.data == "null");
    require_ok(helipad_get_description(game.host.handle, 3, &description));
    BOOST_TEST((description.shape.vertex_count == 4 && description.shape.triangle_count == 4));
    BOOST_TEST(description.color == 0x102030);
    const char* text = nullptr;
    require_ok(helipad_get_description_json(game.host.handle, 2, &text));
    BOOST_TEST(json::parse(text)["dynamics"]["mass"] == 800);
    BOOST_TEST(helipad_get_description(game.host.handle, 99, &description) == HELIPAD_ERROR_NOT_FOUND);
}

BOOST_AUTO_TEST_CASE(tile_queries_are_answered_or_refused) {
    VirtualNetwork network(world_from(ground_toml() + ladder_toml()));
    CGame game(network, {});
    HelipadTileQuery query{.id = 7, .layer = "wall", .shape = "rectangle", .x = 24, .y = 8, .width = 4, .height = 4};
    require_ok(helipad_query_tiles(game.host.handle, &query));
    query.shape = "star";
    require_ok(helipad_query_tiles(game.host.handle, &query));
    game.run(2);
    const SeenEvent answer = game.all(HELIPAD_EVENT_TILE_ANSWER).at(0);
    BOOST_TEST(answer.other == 7U);
    BOOST_TEST(answer.whole["tile_answer"]["cells"] ==
               json::parse(R"([{"x": 1, "y": 0, "tile": "ladder", "data": {"a": 2, "b": 1}}])"));
    const SeenEvent refusal = game.all(HELIPAD_EVENT_REFUSAL).at(0);
    BOOST_TEST((refusal.name == "tile_query" && refusal.detail.starts_with("shape.type")));
}

BOOST_AUTO_TEST_CASE(the_changes_follow_a_removal_a_teleport_a_reload_and_an_outage) {
    VirtualNetwork network(world_from(
        ground_toml() + crate_toml("box", "[5, 0.5, 0]") +
        mob_toml("ghost", "[9, 0, 0]", js("$.onUpdate(() => helipad.time > 1 && helipad.destroy($.itemHandle));"))));
    CGame game(network, {.name = "ada"});
    game.run(0.5);
    BOOST_TEST(game.find("ghost") != nullptr);
    network.room.place(network.entity("box").id, {20, 0.5, 0}, {});
    game.run(1);
    BOOST_TEST(game.find("ghost") == nullptr);
    BOOST_TEST(game.find("box")->teleports == 1);

    reload(network.room, crate_toml("first", "[-5, 0.5, 0]") + ground_toml(), network.now());
    game.run(1);
    BOOST_TEST((game.find("box") == nullptr && game.find("first") != nullptr));

    ++game.route.address;
    game.run(3);
    BOOST_TEST(game.host.stats().resumes == 1U);
    BOOST_TEST(game.host.open_sockets() == 1U);
    BOOST_TEST(game.nodes.size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_new_client_takes_over_from_the_status_of_an_old_one) {
    VirtualNetwork network(world_from(ground_toml()));
    CGame first(network, {.name = "ada"});
    first.run(0.5);
    const HelipadStatus status = first.host.status();
    const std::uint32_t character = status.entity;
    CGame second(network, {.resume_token = status.resume_token, .notices_received = status.notices_received});
    second.run(0.5);
    first.run(0.5);
    BOOST_TEST(second.host.status().entity == character);
    BOOST_TEST(first.host.status().failed);
    BOOST_TEST(first.all(HELIPAD_EVENT_GOODBYE).at(0).other == static_cast<std::uint32_t>(v1::Goodbye::REPLACED));
}

BOOST_AUTO_TEST_CASE(kept_scenery_spares_the_next_client_the_download) {
    std::string level = ground_toml();
    for (int block = 0; block < 300; ++block)
        level +=
            entity_toml(fmt::format("block-{}", block), "solid", "[1, 1, 1]", fmt::format("[{}, 9, 0]", block * 0.3));
    VirtualNetwork network(world_from(level));
    CGame first(network, {});
    first.run(1);
    HelipadBytes scenery;
    require_ok(helipad_get_scenery(first.host.handle, &scenery));
    CGame second(network, {.scenery = scenery});
    second.run(1);
    BOOST_TEST((second.host.status().scenery_complete && second.find("block-299") != nullptr));
    BOOST_TEST(second.host.stats().bytes_received < first.host.stats().bytes_received / 4);
}

BOOST_AUTO_TEST_CASE(a_simulated_link_delays_the_packets) {
    VirtualNetwork network(world_from(ground_toml()));
    CGame game(network, {.link = {.delay = 0.1}});
    game.run(3);
    BOOST_TEST(std::abs(game.host.stats().round_trip - 0.22) < 0.025);
}

BOOST_AUTO_TEST_CASE(a_flood_of_actions_is_thinned_and_keeps_its_order) {
    const std::string notes =
        js("const note = (text) => helipad.publicState.log = (helipad.publicState.log ?? '') + text;"
           "$.onGrab((held) => note(held ? 'G' : 'g')); $.onUse((down) => note(down ? 'U' : 'u'));"
           "$.onInteract(() => note('I'));");
    VirtualNetwork network(
        world_from("[limits]\ninteract = { rate = 2, burst = 1 }\nuse = { rate = 0.01, burst = 2 }\n" + ground_toml() +
                   crate_toml("torch", "[2, 0.5, 0]", "grabbable = true\n" + notes)));
    CGame game(network, {}, bad_network());
    game.run(2);
    const HelipadClient client = game.host.handle;
    require_ok(helipad_grab(client, 0));
    for (int times = 0; times < 50; ++times) {
        for (const bool down : {true, true, false}) require_ok(helipad_use(client, down));
    }
    require_ok(helipad_release(client));
    game.run(1);
    for (int times = 0; times < 5000; ++times) require_ok(helipad_interact(client, 0));
    game.run(3);
    BOOST_TEST(game.public_state()["log"] == "GUuUugII");
    BOOST_TEST(game.all(HELIPAD_EVENT_REFUSAL).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
