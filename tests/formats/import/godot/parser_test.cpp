#include "server/formats/import/godot/scene/parser.hpp"

#include <cmath>
#include <random>

#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::string_view every_form = R"x(; a comment
[node name="é" groups=["a", "b"] unique_id=7 instance=ExtResource( "1_x" )]
typed = Array[ExtResource("2")]([1, -2.5e-1, ])
table = Dictionary[StringName, int]({
&"a": 1, ; another
})
path = NodePath("../A:position")
event = Object(InputEventKey,"device":-1,"position":Vector2(0, 0),"script":null)
odd = PackedFloat32Array(inf, -inf, inf_neg, nan)
digits = PackedByteArray(0, 255, 65)
letters = PackedByteArray("AP9BQg==")
text = "a\"b\\\n\u00e9\ud83d\ude00\U01F600
[not a heading]"
"metadata/a b=c" = true
0:0/0/physics_layer_0 = null
)x";

std::vector<FileSection> parsed(std::string_view text) {
    std::size_t bytes = 0;
    return parse(text, "a.tscn", bytes);
}

std::string parse_error_of(std::string_view text) {
    try {
        parsed(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

BOOST_AUTO_TEST_SUITE(text_parser)

BOOST_AUTO_TEST_CASE(every_form_of_value_is_read) {
    const std::vector<FileSection> sections = parsed(every_form);
    BOOST_TEST_REQUIRE(sections.size() == 1U);
    const VariantMap& values = sections[0].properties;
    BOOST_TEST(sections[0].attributes.at("name").text == "é");
    BOOST_TEST(sections[0].attributes.at("instance").items.at(0).text == "1_x");
    BOOST_TEST(values.at("typed").items.at(1).number == -0.25);
    BOOST_TEST(values.at("table").items.at(0).text == "a");
    BOOST_TEST(values.at("path").items.at(0).text == "../A:position");
    BOOST_TEST(values.at("event").items.at(1).number == -1);
    const std::vector<double>& odd = values.at("odd").numbers;
    BOOST_TEST((odd.at(0) > 1e308 && odd.at(1) < -1e308 && odd.at(2) < -1e308 && std::isnan(odd.at(3))));
    BOOST_TEST(values.at("digits").text == std::string("\0\377A", 3));
    BOOST_TEST(values.at("letters").text == std::string("\0\377AB", 4));
    BOOST_TEST(values.at("text").text == "a\"b\\\né😀😀\n[not a heading]");
    BOOST_TEST(values.at("metadata/a b=c").line == 14U);
    BOOST_TEST(values.contains("0:0/0/physics_layer_0"));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named_with_their_line) {
    BOOST_TEST(parse_error_of("a = 1\nb = \"open\n\n") == "a.tscn:2: this string has no closing quote");
    BOOST_TEST(parse_error_of("a = 1\n<<<<<<< HEAD\nb = 2\n") == "a.tscn:2: a merge conflict starts here; resolve it");
    BOOST_TEST(parse_error_of("a = Vector2(1, 2").ends_with("it may be cut short"));
    BOOST_TEST(parse_error_of("a = PackedByteArray(\"A?AA\")").ends_with("not valid base64"));
    BOOST_TEST(parse_error_of("a = PackedByteArray(256)").ends_with("from 0 to 255"));
    BOOST_TEST(parse_error_of("a = " + std::string(100'000, '[')).ends_with("nested more than 64 deep"));
}

BOOST_AUTO_TEST_CASE(damaged_text_is_read_or_refused_but_nothing_worse) {
    std::mt19937 random(1);
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text(every_form.substr(0, 1 + random() % every_form.size()));
        text[random() % text.size()] = every_form[random() % every_form.size()];
        refused += parse_error_of(text).empty() ? 0 : 1;
    }
    BOOST_TEST((refused > 0 && refused < 3000));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats::godot
