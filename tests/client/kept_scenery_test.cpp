#include "core/client/replication/kept_scenery.hpp"

#include <random>

#include <boost/test/data/test_case.hpp>

#include "core/client/replication/from_wire.hpp"
#include "core/wire/limits.hpp"
#include "server/room/replication/fixed_scenery.hpp"
#include "server/storage/saves/reload.hpp"
#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// 400 houses, every tenth with a roof, in a street that is longer than the view.
std::string street_toml() {
    std::string toml;
    for (int index = 0; index < 400; ++index) {
        const std::string name = fmt::format("street/house {}", index);
        toml += entity_toml(name, "solid", "[1, 1, 1]", fmt::format("[{}, 1, {}]", index % 100 * 2, 5 + index / 100),
                            fmt::format("color = '#102030'\ndata = {{ b = {}, a = 'door', c = true }}", index));
        if (index % 10 == 0)
            toml += entity_toml(name + "/roof", "solid", "[1, 1, 1]", "[0, 1, 0]", fmt::format("parent = '{}'", name));
    }
    return toml;
}

// Its scripts change it during the first of every three seconds. `first` comes before its entities.
std::string changing_level_toml(unsigned seed, const std::string& first = "") {
    static const std::string editor = js(R"(const pick = (count) => Math.floor(Math.random() * count);
        $.onUpdate(() => {
          if (helipad.tick % 180 >= 60) return;
          if (pick(20) === 0) helipad.tiles('wall').set(pick(100), pick(12), pick(2) ? 'stone' : null);
          if (pick(200) === 0) helipad.path('lane').replace([V(0, 1, 0), V(20 + pick(100), 1, 0)]);
        });)");
    static const std::string ghost = js(R"($.onUpdate(() => {
          if (helipad.tick % 180 === 30) Math.random() < 0.5 ? $.setVisiblePlayers([]) : $.clearVisiblePlayers();
        });)");
    return fmt::format("seed = {}\ninterest_radius = 60\nmax_spectators = 32\n", seed) + editor + first +
           street_toml() + ladder_toml() +
           "[[path]]\nname = 'lane'\npoints = [{ position = [0, 1, 0] }, { position = [50, 1, 0] }]\n" +
           entity_toml("tram", "platform", "[2, 1, 2]", "[0, 0, 0]", "follow = { path = 'lane', speed = 0 }") +
           entity_toml("mill", "platform", "[2, 1, 2]", "[9, 9, 0]", "spin = [0, 30, 0]") +
           mob_toml("ghost", "[3, 0, 0]", ghost) + mob_toml("sheet", "[0, 1, 0]", "parent = 'ghost'");
}

// The descriptions in view and the paths, as text.
std::string scenery_seen_by(const TestClient& viewer) {
    v1::ServerMessage message;
    for (const client::SceneEntity& entity : viewer.client->latest().entities)
        *message.mutable_scenery()->add_entities() = *entity.description;
    std::string text = protocol::to_json(message);
    for (const auto& [name, path] : viewer.client->terrain().paths) text += fmt::format("{}", path->curve.length());
    return text;
}

void check_same_scenery(const TestClient& with, const TestClient& without) {
    BOOST_TEST_REQUIRE(with.client->scenery_complete(), with.client->ending().reason);
    BOOST_TEST_REQUIRE(without.client->latest().entities.size() > 50U);
    BOOST_TEST((scenery_seen_by(with) == scenery_seen_by(without)));
    BOOST_TEST((with.client->terrain().tile_layers.at("wall").chunks ==
                without.client->terrain().tile_layers.at("wall").chunks));
    BOOST_TEST(with.count([](const v1::ServerMessage& message) { return message.scenery().has_kept(); }) == 0);
}

TestClient& add_spectator(VirtualNetwork& network, std::string scenery = "") {
    client::ClientOptions options{.scenery = std::move(scenery)};
    options.join.set_spectate(true);
    return network.add("", {}, std::move(options));
}

void watch_from(TestClient& spectator, float x) {
    v1::ClientMessage message;
    for (const float component : {x, 0.0F, 0.0F}) message.mutable_camera()->add_position(component);
    spectator.client->send(message);
}

std::uint64_t bytes_until_complete(VirtualNetwork& network, const TestClient& viewer) {
    const std::uint64_t before = viewer.route.bytes_down;
    BOOST_TEST_REQUIRE(network.run_until([&] { return viewer.client->scenery_complete(); }, 10));
    return viewer.route.bytes_down - before;
}

const std::string& still_level_toml() {
    static const std::string toml = "max_spectators = 8\ninterest_radius = 300\n" + street_toml() + ladder_toml();
    return toml;
}

wire::Welcome welcome_with_hash(std::string_view hash) {
    wire::Welcome welcome;
    welcome.set_scenery_hash(hash);
    return welcome;
}

// It has been sent one description for each of these numbers.
client::KeptScenery kept_with(const std::vector<std::uint32_t>& numbers, std::size_t max_bytes = 1'000'000) {
    client::KeptScenery kept("", max_bytes);
    kept.handle_welcome(welcome_with_hash("abc"));
    wire::Scenery scenery;
    for (const std::uint32_t number : numbers) scenery.add_entities()->set_piece(number);
    kept.keep(scenery);
    return kept;
}

BOOST_AUTO_TEST_SUITE(kept_scenery)

BOOST_AUTO_TEST_CASE(a_second_visit_and_a_shipped_file_spare_the_download_in_another_room) {
    VirtualNetwork earlier(world_from(still_level_toml()));
    const TestClient& first = add_spectator(earlier);
    const std::uint64_t download = bytes_until_complete(earlier, first);

    VirtualNetwork network(world_from(still_level_toml()));
    for (const std::string& kept : {first.client->kept_scenery(), room::scenery_file(world_from(still_level_toml()))}) {
        const TestClient& again = add_spectator(network, kept);
        BOOST_TEST(bytes_until_complete(network, again) < download / 10);
        check_same_scenery(again, first);
        BOOST_TEST((again.client->kept_scenery() == kept));
    }
}

BOOST_AUTO_TEST_CASE(a_resume_does_not_download_the_level_again) {
    VirtualNetwork network(world_from(still_level_toml()));
    TestClient& ada = add_spectator(network);
    const std::uint64_t download = bytes_until_complete(network, ada);
    ++ada.route.address;
    BOOST_TEST_REQUIRE(network.run_until([&] { return ada.client->stats().resumes == 1; }, 10));
    network.run(1);
    BOOST_TEST(ada.route.bytes_down - download < download / 5);
    const TestClient& fresh = add_spectator(network);
    bytes_until_complete(network, fresh);
    check_same_scenery(ada, fresh);
}

BOOST_AUTO_TEST_CASE(a_file_of_another_world_is_replaced) {
    const std::string other = room::scenery_file(world_from(still_level_toml() + ground_toml()));
    VirtualNetwork network(world_from(still_level_toml()));
    const TestClient& stale = add_spectator(network, other);
    const TestClient& fresh = add_spectator(network);
    network.run(2);
    check_same_scenery(stale, fresh);
    BOOST_TEST((stale.client->kept_scenery() == fresh.client->kept_scenery()));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_or_has_any_bit_flipped_is_ignored) {
    const std::string whole = room::scenery_file(world_from(ground_toml() + ladder_toml()));
    const auto kept_from = [](std::string_view bytes) { return client::KeptScenery(bytes, 1'000'000).bytes(); };
    BOOST_TEST_REQUIRE((!whole.empty() && kept_from(whole) == whole));
    for (std::size_t at = 0; at < whole.size(); ++at) {
        BOOST_TEST_REQUIRE(kept_from(whole.substr(0, at)).empty());
        for (int bit = 0; bit < 8; ++bit) {
            std::string damaged = whole;
            damaged[at] = static_cast<char>(damaged[at] ^ (1 << bit));
            BOOST_TEST_REQUIRE(kept_from(damaged).empty());
        }
    }
}

BOOST_AUTO_TEST_CASE(a_join_lists_the_longest_ranges_that_fit) {
    std::vector<std::uint32_t> numbers{4'000'000'000, 4'000'000'001};
    for (std::uint32_t index = 0; index < 5000; ++index) numbers.push_back(3'000'000'000 + 2 * index);
    for (const std::size_t token_bytes : {0, 15'000}) {
        wire::Join join;
        join.set_token(std::string(token_bytes, 'x'));
        kept_with(numbers).list_in(join);
        const std::vector<std::uint32_t>& ranges = join.kept_scenery().ranges();
        BOOST_TEST_REQUIRE(ranges.size() > 200U);
        BOOST_TEST((ranges.back() == 2 && ranges[ranges.size() - 2] == 4'000'000'000));
        BOOST_TEST(join.ByteSizeLong() < protocol::max_client_message_bytes - 16);
    }
}

BOOST_AUTO_TEST_CASE(no_server_can_make_it_take_more_than_its_limit) {
    std::vector<std::uint32_t> numbers(10'000);
    for (std::uint32_t index = 0; index < numbers.size(); ++index) numbers[index] = index;
    const client::KeptScenery kept = kept_with(numbers, 20'000);
    BOOST_TEST((!kept.bytes().empty() && kept.bytes().size() < 20'000));
    wire::Scenery flood;
    flood.mutable_kept()->mutable_entities()->assign(3000, 1);
    BOOST_CHECK_THROW(kept.expand(flood), client::BadMessage);
}

BOOST_AUTO_TEST_CASE(a_false_reference_is_a_bad_message) {
    client::KeptScenery kept = kept_with({5});
    const auto expand = [&](std::vector<std::uint32_t> terrain, std::vector<std::uint32_t> entities) {
        wire::Scenery scenery;
        *scenery.mutable_kept()->mutable_terrain() = std::move(terrain);
        *scenery.mutable_kept()->mutable_entities() = std::move(entities);
        kept.expand(scenery);
        return scenery;
    };
    BOOST_TEST(expand({}, {5, 8, 9}).entities(0).parent() == 9U);
    BOOST_CHECK_THROW(expand({}, {6, 8, 9}), client::BadMessage);
    BOOST_CHECK_THROW(expand({}, {5, 8}), client::BadMessage);
    BOOST_CHECK_THROW(expand({5}, {}), client::BadMessage);
    kept.handle_welcome(welcome_with_hash("another"));
    BOOST_CHECK_THROW(expand({}, {5, 8, 9}), client::BadMessage);
}

// In each round, three more clients join: one with nothing, one with what an earlier client has, and one with the
// shipped file. They stay through the later rounds.
BOOST_DATA_TEST_CASE(a_client_with_kept_scenery_sees_what_one_without_sees, boost::unit_test::data::xrange(1U, 5U),
                     seed) {
    std::mt19937 random(seed);
    sim::WorldDef def = world_from(changing_level_toml(seed));
    VirtualNetwork network(def);
    const auto run_to = [&](Tick phase) {
        network.run_until([&] { return network.world().tick() % 180 == phase; }, 4);
    };
    // Another entity in front shifts the ids in the file. Only a fixed one changes the hash.
    const std::array<std::string, 3> additions{"", crate_toml("new", "[0, 0, -500]"), mob_toml("new", "[0, 0, 9]")};
    std::vector<std::array<TestClient*, 3>> groups;
    for (int round = 0; round < 6; ++round) {
        const std::string visited = groups.empty() ? "" : groups[random() % groups.size()][1]->client->kept_scenery();
        groups.push_back({&add_spectator(network), &add_spectator(network, visited),
                          &add_spectator(network, room::scenery_file(def))});
        run_to(70);
        for (int change = 0; change < 20; ++change) {
            const auto entities = network.world().entities();
            const sim::EntityId id = entities[random() % entities.size()]->id;
            if (change % 4 == 0) {
                network.room.game().remove(id);
            } else {
                network.room.place(id, {static_cast<double>(random() % 200), 1, 0}, {});
            }
        }
        if (round % 2 == 1) {
            const sim::WorldDef next = world_from(changing_level_toml(seed, additions.at(random() % 3)));
            network.room.reload(next, storage::checkpoint_for_reload(network.room.game(), def, next).checkpoint,
                                network.now(), std::make_shared<const room::FixedScenery>(next));
            def = next;
        }
        run_to(110);
        for (const auto& group : groups) {
            const auto x = static_cast<float>(random() % 200);
            for (TestClient* spectator : group) watch_from(*spectator, x);
        }
        run_to(179);
        for (const auto& [without, visitor, shipped] : groups) {
            check_same_scenery(*visitor, *without);
            check_same_scenery(*shipped, *without);
        }
    }
    BOOST_TEST((network.world().def().tile_layers.front().chunks != def.tile_layers.front().chunks));
    const auto& [without, visitor, shipped] = groups.front();
    BOOST_TEST(shipped->route.bytes_down < without->route.bytes_down);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
