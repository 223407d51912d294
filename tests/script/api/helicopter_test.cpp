#include "server/formats/world_loader.hpp"
#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// Where the vehicle is on each tick of 12 s: a take-off, turns, a dive, a hover, and a fall without its pilot.
std::vector<Pose> flight_of(const std::string& vehicle) {
    ScriptFixture fixture(ground_toml() + vehicle);
    const JsonClient& pilot = fixture.join("ada");
    fixture.run(60);
    fixture.send_json(pilot, R"({"ride": {}})");
    std::vector<Pose> poses;
    for (int tick = 0; tick < 720; ++tick) {
        if (tick % 120 == 0) {
            const double collective =
                std::array{1.0, 1.0, 0.6, 1.0, -0.3, 0.0}.at(static_cast<std::size_t>(tick / 120));
            fixture.send_json(pilot, fmt::format(R"({{"steer": {{"y": {}}}}})", collective));
        }
        if (tick >= 300 && tick % 12 == 0) {
            const Quat q = yaw_rotation((tick - 300) / 90.0, 0.4 * std::sin((tick - 300) / 70.0));
            fixture.send_json(pilot,
                              fmt::format(R"({{"camera": {{"rotation": [{}, {}, {}, {}]}}}})", q.x, q.y, q.z, q.w));
        }
        if (tick == 690) fixture.send_json(pilot, R"({"dismount": {}})");
        fixture.run(1);
        poses.push_back(fixture.entity("craft").pose);
    }
    BOOST_TEST(fixture.warnings.empty());
    return poses;
}

BOOST_AUTO_TEST_SUITE(scripted_helicopter)

BOOST_AUTO_TEST_CASE(it_flies_within_five_centimetres_of_the_built_in_one) {
    struct Design {
        std::string_view size, position, mass, constants;
    };
    for (const auto& [size, position, mass, constants] :
         {Design{"[1, 0.748, 2.119]", "[2, 0.374, 0]", "1", "power = 1"},
          Design{"[2, 1.5, 5]", "[2, 0.75, 0]", "800",
                 "power = 6, torque_power = 60, drag = 40, angular_drag = 16000, power_filter_factor = 4"}}) {
        const std::vector<Pose> built_in = flight_of(entity_toml(
            "craft", "helicopter", size, position, fmt::format("mass = {}\nhelicopter = {{ {} }}", mass, constants)));
        const std::vector<Pose> scripted = flight_of(entity_toml(
            "craft", "crate", size, position,
            fmt::format("mass = {0}\nrideable = true\nforward_camera = 'camera'\nsettings = {{ mass = {0}, {1} }}\n"
                        "script = '{2}/server/worlds/scripted-helicopter/helicopter.js'",
                        mass, constants, HELIPAD_SOURCE_DIR)));
        double apart = 0;
        for (std::size_t tick = 0; tick < built_in.size(); ++tick) {
            apart = std::max(apart, distance(built_in[tick].position, scripted[tick].position));
        }
        BOOST_TEST_MESSAGE("at " << mass << " kg they stay within " << apart << " m");
        BOOST_TEST(apart < 0.05);
        BOOST_TEST(distance(built_in.front().position, built_in.back().position) > 3);
        BOOST_TEST(angle_between(built_in[500].rotation, scripted[500].rotation) < 0.01);
    }
}

BOOST_AUTO_TEST_CASE(its_world_loads_without_warnings_and_lists_its_script) {
    const auto loaded = formats::load_world(HELIPAD_SOURCE_DIR "/server/worlds/scripted-helicopter/world.toml");
    BOOST_TEST(loaded.warnings.empty());
    BOOST_TEST(loaded.files.back().filename() == "helicopter.js");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
