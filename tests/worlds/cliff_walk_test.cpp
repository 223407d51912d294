// Plays the example side-scroller from its start to its flag.
#include <boost/test/unit_test.hpp>

#include "server/formats/world_loader.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::sim {
namespace {

WorldDef cliff_walk_world() {
    formats::LoadedWorld loaded = formats::load_world(HELIPAD_SOURCE_DIR "/server/worlds/cliff-walk/world.toml");
    for (const std::string& warning : loaded.warnings) BOOST_ERROR(warning);
    return std::move(loaded.def);
}

// A cell is a metre wide, and the top of row n is at a height of -n.
struct CliffWalkFixture {
    [[nodiscard]] const Entity& character() const { return *world.find(ada); }
    [[nodiscard]] Vec3 feet() const { return character().pose.position; }
    [[nodiscard]] bool stands_on_row(int row) const {
        return character().stance == Stance::grounded && std::abs(feet().y + row) < 0.05;
    }

    // Steers until `done` says so, and returns whether that took less than 15 s.
    template <typename Done>
    bool hold(Vec2 direction, const Done& done) {
        world.steer(ada, {direction});
        int ticks = 0;
        for (; ticks < 900 && !done(); ++ticks) world.step();
        world.steer(ada, {});
        return ticks < 900;
    }
    bool walk_to(double x) {
        return hold({1, 0}, [&] { return feet().x >= x; });
    }
    bool jump_to_row(int row) {
        world.jump(ada);
        return hold({}, [&] { return stands_on_row(row); });
    }
    bool ferry_reaches(double x) {
        return hold({}, [&] { return std::abs(world.find("ferry")->pose.position.x - x) < 0.01; });
    }

    World world{cliff_walk_world()};
    EntityId ada = world.add_character("ada").value_or(EntityId::none);
};

BOOST_AUTO_TEST_SUITE(cliff_walk)

BOOST_FIXTURE_TEST_CASE(the_way_to_the_flag_leads_over_slopes_planks_a_ferry_and_a_ladder, CliffWalkFixture) {
    BOOST_TEST_REQUIRE((walk_to(10.5) && stands_on_row(11)));
    BOOST_TEST_REQUIRE((walk_to(16.5) && stands_on_row(13)));
    BOOST_TEST_REQUIRE((jump_to_row(11) && jump_to_row(9)));

    BOOST_TEST_REQUIRE((ferry_reaches(26.375) && ferry_reaches(19.625) && walk_to(19.6)));
    BOOST_TEST_REQUIRE(ferry_reaches(26.375));
    BOOST_TEST((character().carrier == world.find("ferry")->id));
    BOOST_TEST_REQUIRE((walk_to(35.4) && stands_on_row(9)));

    BOOST_TEST_REQUIRE(hold({0, 1}, [&] { return feet().y > -3.02; }));
    BOOST_TEST_REQUIRE((walk_to(40.1) && stands_on_row(3)));
    BOOST_TEST(std::ranges::any_of(world.take_events(),
                                   [](const WorldEvent& event) { return std::holds_alternative<MobHit>(event); }));
    BOOST_TEST(std::abs(feet().z) < 1e-6);
    BOOST_TEST(character().teleports == 0U);
}

BOOST_FIXTURE_TEST_CASE(a_fall_into_the_gorge_leads_back_to_the_start, CliffWalkFixture) {
    BOOST_TEST_REQUIRE(hold({1, 0}, [&] { return character().teleports == 1; }));
    BOOST_TEST(distance(feet(), {3, -13, 0}) < 0.2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::sim
