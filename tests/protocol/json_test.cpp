#include "protocol/json.hpp"

#include <boost/test/unit_test.hpp>

#include "core/base/text.hpp"

namespace helipad::protocol {
namespace {

std::string reprinted(std::string_view text) {
    v1::ServerMessage message;
    const auto problem = parse_json(text, message);
    return problem ? *problem : to_json(message);
}

BOOST_AUTO_TEST_SUITE(json_form)

BOOST_AUTO_TEST_CASE(numbers_are_unquoted_and_zeros_are_printed) {
    BOOST_TEST(reprinted(R"({"event":{"tick":"4294967296","boarded":{"player":7.0}}})") ==
               R"({"event":{"tick":4294967296,"boarded":{"player":7,"vehicle":0,"seat":0}}})");
}

BOOST_AUTO_TEST_CASE(a_games_data_has_its_keys_sorted) {
    BOOST_TEST(
        reprinted(R"({"tile_answer":{"cells":[{"tile":"a","data":{"z":1,"m":[{"b":0.5,"a":null}],"c":"<"}},{}]}})") ==
        R"({"tile_answer":{"id":0,"cells":[{"x":0,"y":0,"tile":"a","data":{"c":"<","m":[{"a":null,"b":0.5}],"z":1}},)"
        R"({"x":0,"y":0}]}})");
}

BOOST_AUTO_TEST_CASE(a_snapshot_is_rounded_and_names_every_field_of_the_schema) {
    const std::string rest = R"("rotation":[0,0,0,1],"velocity":[0,0,0],"progress":0,"carrier":3,"seat":0,)"
                             R"("stance":"seated","teleported":true,"height":1.5,"controller":{"dashing":true},)"
                             R"("shared":{"health":3}}]}})";
    const std::string start = R"({"snapshot":{"tick":5,"entities":[{"id":1,"name":"a\"港\n","kind":"character",)";
    BOOST_TEST(reprinted(start + R"("position":[1.23456,-0.00001,2],)" + rest) ==
               start + R"("position":[1.2346,0,2],)" + rest);
    BOOST_TEST(v1::Entity::descriptor()->field_count() == 14);
}

BOOST_AUTO_TEST_CASE(an_unknown_field_is_named) {
    BOOST_TEST(reprinted(R"({"evnt":{}})").find("evnt") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(text_cannot_control_a_terminal) {
    BOOST_TEST(printable("港 \x1b[2J\n\xff\xe2\x80\xae!") == R"(港 \u001b[2J\u000a\xff\u202e!)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::protocol
