#include "server/sim/checkpoint/last_positions.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {

BOOST_FIXTURE_TEST_SUITE(returning_players, PersistenceFixture)

BOOST_AUTO_TEST_CASE(those_present_and_those_gone_return_to_where_they_left_off) {
    start();
    for (const char* name : {"ada", "bob"}) join(name);
    game->place(entity("ada").id, {12, 0, 3}, yaw_rotation(1));
    place("bob", {-7, 0, 20});
    game->leave(entity("bob").id);
    restart();
    BOOST_TEST(!has("ada"));
    for (const char* name : {"bob", "ada", "cy"}) join(name);
    BOOST_TEST(distance(position("ada"), {12, 0, 3}) < 0.02);
    BOOST_TEST(yaw_of(entity("ada").pose.rotation) == 1, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(distance(position("bob"), {-7, 0, 20}) < 0.02);
    BOOST_TEST(length(position("cy")) < 0.02);
}

BOOST_AUTO_TEST_CASE(without_a_data_folder_nobody_is_remembered) {
    persistence.emplace(options);
    game = persistence->start(load());
    join("ada");
    place("ada", {12, 0, 3});
    game->leave(entity("ada").id);
    join("ada");
    BOOST_TEST(length(position("ada")) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_rider_returns_to_a_deck_that_has_moved) {
    start();
    join("ada");
    place("ada", {-2, 2.5, 101});
    run(30);
    game->leave(entity("ada").id);
    reload();
    restart();
    run(300);
    join("ada");
    BOOST_TEST(position("ferry").x > 16);
    BOOST_TEST(distance(position("ada") - position("ferry"), {-2, 0.5, 1}) < 0.02);
    BOOST_TEST((entity("ada").carrier == entity("ferry").id));
}

BOOST_AUTO_TEST_CASE(a_pilot_gets_the_seat_back_or_else_the_ground_below) {
    start();
    join("ada");
    place("ada", {10, 0, -7});
    apply_input("ada", R"({"ride":{}})");
    place("chopper", {30, 40, 30});
    run(1);
    restart();
    join("ada");
    BOOST_TEST((entity("ada").carrier == entity("chopper").id));
    game->leave(entity("ada").id);
    game->remove(entity("chopper").id);
    join("ada");
    BOOST_TEST(distance(position("ada"), {30, 0, 30}) < 0.05);
}

BOOST_AUTO_TEST_CASE(nobody_returns_over_nothing_or_inside_something) {
    start();
    for (const char* name : {"ada", "bob"}) join(name);
    place("ada", {0, 2.5, 100});
    place("bob", {20, 0, 20});
    restart();
    game->remove(entity("ferry").id);
    game->spawn(R"({"shape":{"type":"box","size":[6,6,6]},"position":[20,3,20]})");
    for (const char* name : {"ada", "bob"}) join(name);
    BOOST_TEST(length(position("ada")) < 0.02);
    BOOST_TEST(distance(position("bob"), {20, 6, 20}) < 0.02);
}

BOOST_AUTO_TEST_CASE(those_longest_gone_are_forgotten) {
    std::vector<sim::LastPosition> everyone;
    everyone.reserve(sim::max_remembered_players + 2);
    for (std::size_t number = 0; number < sim::max_remembered_players + 2; ++number)
        everyone.push_back({std::to_string(number)});
    const std::vector<sim::LastPosition> kept = sim::LastPositions(everyone).all(sim::World(sim::WorldDef{}));
    BOOST_TEST(kept.size() == sim::max_remembered_players);
    BOOST_TEST(kept.front().name == "2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
