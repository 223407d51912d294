#include "core/base/spelling.hpp"

#include <array>
#include <utility>

#include <boost/test/unit_test.hpp>

namespace helipad {

BOOST_AUTO_TEST_CASE(only_a_near_miss_gets_a_suggestion) {
    constexpr std::array<std::string_view, 9> known{"position", "rotation",   "parent",    "mass", "damping",
                                                    "color",    "walk_speed", "tick_rate", "x"};
    for (const auto& [typed, meant] : {std::pair<const char*, std::string>{"positon", "position"},
                                       {"psoiton", "position"},
                                       {"pos", "position"},
                                       {"Colour", "color"},
                                       {"dampening", "damping"},
                                       {"tickRate", "tick_rate"},
                                       {"speed", "walk_speed"},
                                       {"total_mass", "mass"},
                                       {"X", "x"}})
        BOOST_TEST(did_you_mean(typed, known) == "; did you mean \"" + meant + "\"?");
    for (const char* typed : {"friction", "location", "transparent", "mesh", "weight", "y", ""})
        BOOST_TEST(did_you_mean(typed, known) == "");
    BOOST_TEST(did_you_mean("mass", {}) == "");
}

}  // namespace helipad
