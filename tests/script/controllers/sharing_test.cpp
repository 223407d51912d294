#include <thread>

#include "server/sim/world/shared_controllers.hpp"
#include "tests/core/controller/fixture.hpp"

namespace helipad::testing {
namespace {

struct CountedLoads {
    int loads = 0;
    sim::ControllerLoader load = sim::share_engines([this](const sim::ControllerSource& asked) {
        ++loads;
        return controller::load_with_quickjs(asked);
    });
    sim::ControllerSource source{"c.js", controller::with_step("while (input.held.sprint); state.n += data.gain;"),
                                 R"({"gain":2})"};
};

// The gain of one step, or -1 if it fails.
double gain_of(const sim::LoadedController& loaded, sim::Buttons held = 0) {
    sim::ControlledCharacter body{.height = 1};
    sim::ControllerState state{};
    return loaded.controller->step(body, {.held = held}, state, 0.1, controller::Ground{}) ? -1 : state[0];
}

BOOST_FIXTURE_TEST_SUITE(shared_controllers, CountedLoads)

BOOST_AUTO_TEST_CASE(a_source_is_loaded_once_on_each_thread_for_as_long_as_it_is_used) {
    sim::LoadedController first = load(source);
    sim::LoadedController second = load(source);
    BOOST_TEST((gain_of(first) == 2 && gain_of(second) == 2 && loads == 1));
    double elsewhere = 0;
    std::thread([&] { elsewhere = gain_of(first) + gain_of(second); }).join();
    BOOST_TEST((elsewhere == 4 && gain_of(first) == 2 && loads == 2));
    BOOST_TEST(gain_of(load({source.file, source.text, R"({"gain":3})"})) == 3);
    first = {};
    second = {};
    BOOST_TEST((gain_of(load(source)) == 2 && loads == 4));
}

BOOST_AUTO_TEST_CASE(an_overrun_in_one_room_leaves_another_running) {
    const sim::LoadedController first = load(source);
    const sim::LoadedController second = load(source);
    constexpr sim::Buttons sprint = 2;
    BOOST_TEST(gain_of(first, sprint) == -1);
    BOOST_TEST(gain_of(second) == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
