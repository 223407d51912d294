// `play` in worlds with scripts, against a real room on a virtual clock.
#include <boost/test/unit_test.hpp>

#include "client_sample/library/prediction.hpp"
#include "client_sample/terminal/play/play_mode.hpp"
#include "tests/support/process.hpp"
#include "tests/support/virtual_network.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::terminal {
namespace {

using namespace helipad::testing;

// A player beside one entity, named "thing", whose script can `note` the callbacks that it receives.
struct ScriptedPlayFixture {
    ScriptedPlayFixture(std::string_view kind, const std::string& keys, const std::string& source)
        : network(world_from(ground_toml() + entity_toml("thing", kind, "[1, 1, 1]", "[0, 0.5, -2]", keys) +
                             fmt::format("script = '{}'\n", files.write("thing.js", note_function + source)))) {
        wait(2);
    }

    void wait(double seconds) {
        for (const Time end = network.now() + from_seconds(seconds); network.now() < end;) {
            network.run(0.016);
            game.update(network.now());
        }
    }
    // Each key is followed by a pause.
    void type(std::string_view keys, double pause = 0.6) {
        for (const char& key : keys) {
            game.press(parse_key({&key, 1}).value(), network.now());
            wait(pause);
        }
    }
    [[nodiscard]] std::string notes() const { return client.public_state().fields().at("notes").string_value(); }
    [[nodiscard]] std::string row(int index) const {
        const Canvas canvas = game.draw_map(80, 20);
        std::string text;
        for (int column = 0; column < canvas.columns(); ++column) text += canvas.at({column, index}).text;
        return text;
    }

    static constexpr const char* note_function =
        "const note = (text) => { helipad.publicState.notes = `${helipad.publicState.notes ?? ''}${text}; `; };";
    TempFolder files;
    VirtualNetwork network;
    NetworkPath route;
    client::Client client{network.dialer(route), {.predictor = client::make_predictor()}, network.now()};
    PlayMode game{client};
};

BOOST_AUTO_TEST_SUITE(scripted_worlds)

BOOST_AUTO_TEST_CASE(i_interacts_and_the_answers_are_shown_as_text) {
    ScriptedPlayFixture fixture("solid", "", R"($.onInteract((player) => {
        Object.assign(helipad.publicState, { banner: "Go\x1b[2J", round: 2, scores: [["ada", 0.1 + 0.2]], view: {} });
        player.send("hint", "an old hint"); player.send("hint", "run\n"); player.send("loot", { gold: 3, keys: [1, 2] });
    });)");
    BOOST_TEST(fixture.game.hud_text().prompt == "I works thing");
    fixture.type("i");
    BOOST_TEST(fixture.row(0).find("Go\\u001b[2J") != std::string::npos);
    BOOST_TEST(fixture.row(1).starts_with("round 2"));
    BOOST_TEST(fixture.row(2).starts_with("scores"));
    BOOST_TEST(fixture.row(3).starts_with("  ada 0.3"));
    BOOST_TEST(fixture.row(19).starts_with("loot: gold 3, keys 1 2"));
    BOOST_TEST(fixture.row(18).starts_with("run\\u000a"));
    BOOST_TEST(!fixture.row(17).starts_with("an old hint"));
}

BOOST_AUTO_TEST_CASE(g_grabs_and_drops_and_a_repeating_u_is_one_use) {
    ScriptedPlayFixture fixture(
        "crate", "grabbable = true",
        "$.onGrab((held) => note(held ? 'grab' : 'drop')); $.onUse((down) => note(down ? 'down' : 'up'));");
    BOOST_TEST(fixture.game.hud_text().prompt == "G grabs thing");
    fixture.type("g");
    BOOST_TEST(fixture.game.hud_text().prompt == "U uses thing, G drops it");
    fixture.type("uuuuuuuu", 0.04);
    fixture.wait(0.5);
    fixture.type("ug");
    BOOST_TEST(fixture.notes() == "grab; down; up; down; up; drop; ");
}

BOOST_AUTO_TEST_CASE(a_scripted_vehicle_gets_plain_steering_and_a_camera) {
    ScriptedPlayFixture fixture("platform", "rideable = true\nforward_camera = 'camera'", R"(
        $.onSteer(({ x, y }) => note(`${x} ${y}`));
        $.onSteerAdditionalAxis((value) => note(`extra ${value}`));
        $.onReceive((type, camera) => {
            const { x, y } = camera.createEulerAngles();
            helipad.publicState.camera = `${Math.round(x)} down, ${Math.round(y)} right`;
        }, { player: true });)");
    BOOST_TEST(fixture.game.hud_text().prompt == "E boards thing");
    fixture.type("e");
    BOOST_TEST(fixture.game.hud_text().activity == "driving thing");
    fixture.type("aWkkn");
    BOOST_TEST(fixture.client.public_state().fields().at("camera").string_value() == "5 down, 30 right");
    fixture.type("rx");
    BOOST_TEST(fixture.notes() == "-1 0; 0 0; 0 1; extra 1; extra 0; 0 0; ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
