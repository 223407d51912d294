#include "core/movement/entities/entity_store.hpp"

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/test/unit_test.hpp>

namespace helipad::sim {

// Only the store can change these.
static_assert(!std::is_assignable_v<decltype((std::declval<SimEntity&>().pose)), Pose>);
static_assert(!std::is_assignable_v<decltype((std::declval<SimEntity&>().velocity)), Vec3>);
static_assert(!std::is_assignable_v<decltype((std::declval<SimEntity&>().spin)), Vec3>);
static_assert(!std::is_assignable_v<decltype((std::declval<SimEntity&>().motion)), Motion>);
static_assert(!std::is_assignable_v<decltype((std::declval<SimEntity&>().dynamic->pending_velocity)), Vec3>);

BOOST_AUTO_TEST_SUITE(entity_store)

BOOST_AUTO_TEST_CASE(parts_and_the_index_of_obstacles_follow_a_move) {
    EntityStore store(60, -9.81, {}, 0);
    const auto box_at = [](Vec3 position) {
        return std::make_shared<const EntityDef>(EntityDef{.shape = {.size = {1, 1, 1}}, .pose = {position}});
    };
    SimEntity& hull = store.add(EntityId{1}, box_at({}), MoveType::kinematic, {});
    const SimEntity& mast = store.add_part(EntityId{2}, box_at({0, 5, 0}), hull);
    const auto obstacles_at = [&](Vec3 point) {
        std::vector<Obstacle> found;
        store.find_obstacles({point, point}, found);
        return found.size();
    };
    BOOST_TEST(obstacles_at({0, 5, 0}) == 1U);

    store.move(hull, {{20, 0, 0}}, {{1, 0, 0}, {}});
    BOOST_TEST((mast.pose.position == Vec3{20, 5, 0}));
    BOOST_TEST((mast.velocity == Vec3{1, 0, 0}));
    BOOST_TEST(obstacles_at({0, 5, 0}) == 0U);
    BOOST_TEST(obstacles_at({20, 5, 0}) == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
