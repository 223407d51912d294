#include "core/base/input_error.hpp"
#include "tests/script/controllers/controller_fixture.hpp"
#include "tests/support/controller_trials.hpp"

namespace helipad::testing {
namespace {

struct Driver : ControllerFixture {
    explicit Driver(const std::string& toml) : ControllerFixture(toml) { send_json(ada, R"({"ride":{}})"); }

    [[nodiscard]] const sim::Entity& craft() const { return entity("craft"); }
    [[nodiscard]] double speed_ahead() const { return dot(craft().velocity, craft().pose.rotation * forward_axis); }
    [[nodiscard]] bool is_upright() const { return (craft().pose.rotation * up_axis).y > 0.95; }
    void drive(double x, double y, double seconds) {
        steer(x, y);
        run(static_cast<int>(seconds * room.world().def().tick_rate));
    }
};

BOOST_AUTO_TEST_SUITE(shipped_vehicles)

BOOST_AUTO_TEST_CASE(the_car_speeds_up_turns_brakes_and_reverses_at_any_tick_rate) {
    for (const int rate : {20, 60, 120}) {
        BOOST_TEST_INFO_SCOPE(rate << " Hz");
        Driver game(fmt::format("tick_rate = {}\n", rate) + ground_toml() + car_toml());
        game.drive(0, 1, 15);
        BOOST_TEST(std::abs(game.speed_ahead() - 22) < 0.5);
        BOOST_TEST(std::abs(game.position("craft").x - 3) < 0.01);
        game.drive(1, 1, 2);
        BOOST_TEST((game.position("craft").x > 10 && game.craft().spin.y < -0.3 && game.is_upright()));
        game.drive(0, -1, 8);
        BOOST_TEST(std::abs(game.speed_ahead() + 7) < 0.5);
        game.drive(0, 0, 5);
        BOOST_TEST(length(game.craft().velocity) < 0.001);
        BOOST_TEST(game.room.world().controller_failures() == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_parked_car_stays_on_a_slope_and_on_a_moving_deck) {
    const std::string slope =
        entity_toml("deck", "solid", "[60, 0.5, 60]", "[0, 0, 0]", "rotation = [0.1, 0, 0.05, 1]");
    for (const std::string& floor : {slope, deck_toml("velocity = [4, 0, 1]")}) {
        ControllerFixture game(floor + car_toml("[-3, 1, 0]"));
        const auto on_floor = [&] { return inverse(game.entity("deck").pose) * game.position("craft"); };
        game.run(240);
        const Vec3 parked = on_floor();
        game.run(1200);
        BOOST_TEST(distance(on_floor(), parked) < 0.05);
    }
}

BOOST_AUTO_TEST_CASE(steering_rolls_a_car_off_its_roof) {
    Driver game(ground_toml() + car_toml("[3, 0.3, 0]\nrotation = [0, 0, 1, 0]"));
    game.drive(0, 0, 1);
    BOOST_TEST(!game.is_upright());
    game.steer(1, 0);
    for (int tick = 0; tick < 300 && !game.is_upright(); ++tick) game.run(1);
    game.drive(0, 0, 3);
    BOOST_TEST(game.is_upright());
}

BOOST_AUTO_TEST_CASE(the_boat_floats_speeds_up_boosts_and_turns) {
    Driver game(boat_toml());
    game.drive(0, 1, 15);
    BOOST_TEST(std::abs(game.speed_ahead() - 12) < 0.1);
    game.hold(R"("boost")");
    game.drive(0, 1, 15);
    BOOST_TEST(std::abs(game.speed_ahead() - 1.8 * 12) < 0.1);
    game.drive(1, 0, 3);
    BOOST_TEST(std::abs(game.craft().spin.y + 1.1) < 0.01);
    BOOST_TEST((std::abs(game.position("craft").y - 0.15) < 0.001 && game.is_upright()));
}

BOOST_AUTO_TEST_CASE(the_helicopter_flies_as_the_built_in_one_does) {
    const FlightComparison flight = compare_helicopters();
    BOOST_TEST(flight.travelled > 50);
    BOOST_TEST(flight.largest_gap < 0.05);
}

BOOST_AUTO_TEST_CASE(an_unknown_shipped_controller_is_refused_with_the_names_of_the_others) {
    BOOST_CHECK_EXCEPTION(world_from(shipped_character_toml("tank")), InputError, [](const InputError& error) {
        return std::string_view(error.what()).find("helipad:boat, helipad:car") != std::string_view::npos;
    });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
