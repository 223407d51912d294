#include "tests/script/controllers/controller_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

bool is_refused(const std::string& toml, std::string_view words) {
    const std::string error = input_error_of([&] { world_from(toml); });
    BOOST_TEST_INFO(error);
    return error.find(words) != std::string::npos;
}

std::string with_buttons(char prefix) {
    return controller(fmt::format(
        "export default {{ buttons: Array.from({{ length: 31 }}, (_, n) => '{}' + n), step() {{}} }};", prefix));
}

BOOST_AUTO_TEST_SUITE(loading_controllers)

BOOST_AUTO_TEST_CASE(a_mistake_stops_the_world_from_loading) {
    BOOST_TEST(is_refused("[character]\ncontroller = 'nowhere.js'", "nowhere.js"));
    BOOST_TEST(is_refused(character_toml("export default {\n  step( };"), ".js:2: "));
    BOOST_TEST(is_refused(mob_toml("gull", "[0, 0, 0]", controller(runner)), R"(needs kind = "crate")"));
    const std::string two =
        crate_toml("a", "[0, 0, 0]", with_buttons('a')) + crate_toml("b", "[0, 0, 0]", with_buttons('b'));
    BOOST_TEST(world_from(two).buttons.size() == 63U);
    BOOST_TEST(is_refused(two + crate_toml("c", "[0, 0, 0]", with_buttons('c')), "more than 64 different buttons"));
}

BOOST_AUTO_TEST_CASE(an_entity_that_is_made_later_cannot_bring_a_controller) {
    const std::string error =
        input_error_of([] { formats::parse_entity(R"({"kind":"crate","controller":"helipad:car"})", {}); });
    BOOST_TEST(error.find("[[template]]") != std::string::npos, error);
}

BOOST_AUTO_TEST_CASE(each_body_has_its_own_data_and_the_file_is_sent_once) {
    const std::string file = controller("export default { state: { fuel: data.fuel }, step() {} };");
    const sim::WorldDef def = world_from(crate_toml("a", "[0, 0, 0]", file + "data = { fuel = 1 }") +
                                         crate_toml("b", "[3, 0, 0]", file + "data = { fuel = 1 }") +
                                         "[[template]]\nname = 'c'\nkind = 'crate'\ndata = { fuel = 7 }\n" + file);
    BOOST_TEST(def.controller_files.size() == 1U);
    BOOST_TEST(def.entities[0].controller == def.entities[1].controller);
    BOOST_TEST(def.templates.at(0).controller->declaration.state.at(0).initial == 7);
}

BOOST_AUTO_TEST_CASE(only_a_client_that_predicts_gets_the_source_and_never_its_folder) {
    ControllerFixture game(character_toml() + ground_toml());
    BOOST_TEST(game.ada.welcome().controller_files().empty());
    const v1::Welcome welcome = game.connect(R"({"join":{"predict":true}})").welcome();
    BOOST_TEST(welcome.controller_files(0).source() == runner);
    BOOST_TEST(welcome.controller_files(0).name().find('/') == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
