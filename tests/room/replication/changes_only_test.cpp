#include <map>
#include <random>

#include "tests/room/json_room.hpp"
#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// What the manual's first client does.
struct EntityTable {
    void apply(const v1::ServerMessage& message) {
        if (message.has_welcome()) entities.clear();
        for (const v1::Entity& entity : message.snapshot().entities()) {
            const std::string bytes = entity.SerializeAsString();
            BOOST_TEST_REQUIRE((std::exchange(entities[entity.id()], bytes) != bytes), entity.name() << " is repeated");
        }
        for (const std::uint32_t id : message.snapshot().left()) BOOST_TEST_REQUIRE(entities.erase(id) == 1U);
    }

    std::map<std::uint32_t, std::string> entities;
};

// A spectator who asks for changes, beside one who does not. The same things happen to both.
struct TwoSpectators : JsonRoom {
    explicit TwoSpectators(const std::string& toml) : JsonRoom(toml) {}

    void resume() {
        for (JsonClient** peer : {&full, &changes})
            *peer = &connect(fmt::format(R"({{"join":{{"resume":"{}"}}}})", (*peer)->welcome().resume_token()));
        next_message = 0;
    }

    void step_and_compare() {
        run(1);
        while (next_message < changes->messages.size()) table.apply(changes->messages[next_message++]);
        if (!full->messages.back().has_snapshot()) return;
        EntityTable expected;
        expected.apply(full->messages.back());
        BOOST_TEST_REQUIRE((table.entities == expected.entities), "they differ at tick " << room.world().tick());
    }

    JsonClient* full = &connect(R"({"join":{"spectate":true}})");
    JsonClient* changes = &connect(R"({"join":{"spectate":true,"changes_only":true}})");
    std::size_t next_message = 0;
    EntityTable table;
};

// Fixed, moving, spawned and blinking entities, in a field wider than the view.
std::string busy_world_toml(int posts) {
    static const std::string blink =
        js("$.onUpdate(() => helipad.tick % 70 < 35 ? $.setVisiblePlayers([]) : $.clearVisiblePlayers());");
    std::string toml = "max_spectators = 2\ninterest_radius = 20\n" + ground_toml() +
                       deck_toml("velocity = [1, 0, 0]\n" + blink) +
                       "[[path]]\nname = 'p'\npoints = [{ position = [-40, 3, 4] }, { position = [40, 3, 4] }]\n"
                       "[[spawner]]\nname = 's'\npath = 'p'\ninterval = 0.5\nlifetime = 3\nspeed = 20\n";
    for (int index = 0; index < 4; ++index)
        toml += crate_toml(fmt::format("crate{}", index), fmt::format("[{}, 2, -5]", index * 9));
    for (int index = 0; index < posts; ++index)
        toml += entity_toml(fmt::format("post{}", index), "solid", "[1, 1, 1]", fmt::format("[{}, 3, 9]", index * 4));
    return toml;
}

void disturb(TwoSpectators& fixture, const JsonClient& ada, std::mt19937& random) {
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    const int x = below(80) - 40;
    const sim::Entity* thing =
        fixture.room.world().find(below(2) == 0 ? fmt::format("crate{}", below(4)) : fmt::format("post{}", below(10)));
    fixture.full->unread = fixture.changes->unread = below(5) == 0 ? 100'000 : 0;  // a slow spell
    switch (below(12)) {
        case 0:
            fixture.resume();
            break;
        case 1:
            reload(fixture.room, busy_world_toml(below(10)), fixture.now);
            break;
        case 2:
            if (thing != nullptr) fixture.room.game().remove(thing->id);
            break;
        case 3:
        case 4:
            if (thing != nullptr) fixture.room.place(thing->id, {static_cast<double>(x), 2, -5}, {});
            break;
        case 5:
        case 6:
            fixture.send_json(ada, fmt::format(R"({{"steer":{{"x":{}}}}})", below(3) - 1));
            break;
        default:
            for (const JsonClient* peer : {fixture.full, fixture.changes})
                fixture.send_json(*peer, fmt::format(R"({{"camera":{{"position":[{},0,0]}}}})", x));
    }
}

BOOST_AUTO_TEST_SUITE(changes_only)

BOOST_AUTO_TEST_CASE(a_table_of_changes_always_equals_the_full_snapshot) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        std::mt19937 random(seed);
        TwoSpectators fixture(busy_world_toml(10));
        const JsonClient& ada = fixture.join("ada");
        for (int round = 0; round < 150; ++round) {
            disturb(fixture, ada, random);
            for (auto ticks = random() % 20; ticks > 0; --ticks) fixture.step_and_compare();
        }
        BOOST_TEST(fixture.room.counters().snapshots > 1000U);
        BOOST_TEST((!fixture.full->closed && !fixture.changes->closed));
    }
}

BOOST_AUTO_TEST_CASE(a_still_world_gives_empty_snapshots_until_a_resume_asks_for_full_ones) {
    JsonRoom fixture(ground_toml());
    const JsonClient& ada = fixture.connect(R"({"join":{"name":"ada","changes_only":true}})");
    fixture.run(60);
    const std::vector<v1::Snapshot> snapshots = ada.all(&v1::ServerMessage::snapshot);
    BOOST_TEST(snapshots.size() == 20U);
    BOOST_TEST(snapshots.front().entities_size() == 2);
    BOOST_TEST(snapshots.back().entities_size() == 0);

    const JsonClient& again = fixture.connect(
        fmt::format(R"({{"join":{{"resume":"{}","changes_only":false}}}})", ada.welcome().resume_token()));
    fixture.run(60);
    BOOST_TEST(again.messages.back().snapshot().entities_size() == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
