#include <random>
#include <vector>

#include "tests/formats/import/tiled/encodings.hpp"
#include "tests/formats/import/tiled/maps.hpp"

namespace helipad::formats {
namespace {

auto text_fails_with(const std::string& text, std::initializer_list<std::string_view> words) {
    return throws_input_error([&] { from_text(text); }, words);
}

std::string declaring(std::string_view encoding, std::string_view name) {
    return fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\r\n\r\n", encoding) +
           tmx(fmt::format(
               "<layer name=\"{}\" width=\"2\" height=\"1\"><data encoding=\"csv\">\r0,\r\n\n0</data></layer>", name));
}

// From ISO-8859-1.
std::string utf16(std::string_view text, bool big_endian) {
    std::string wide = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : text) wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return wide;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bad_maps)

BOOST_AUTO_TEST_CASE(a_declared_encoding_is_followed) {
    const auto name_in = [](const std::string& text) { return from_text(text).layers.at(0).layer.name; };
    BOOST_TEST(name_in("\xef\xbb\xbf\n" + declaring("UTF-8", "Höhe")) == "Höhe");
    BOOST_TEST(name_in(declaring("", "Höhe")) == "Höhe");
    for (const char* name : {"ISO-8859-1", "latin-1"}) BOOST_TEST(name_in(declaring(name, "H\xf6he")) == "Höhe");
    BOOST_TEST(name_in(declaring("windows-1252", "\x80")) == "€");
    BOOST_TEST(name_in(declaring("windows-1251", "\xef\xee\xeb")) == "пол");
    for (const char* name : {"Shift_JIS", "SJIS", "Windows-31J"})
        BOOST_TEST(name_in(declaring(name, "\x92\x6e\x96\xca\\")) == "地面\\");
    BOOST_TEST(name_in(utf16(declaring("UTF-16", "H\xf6he"), false)) == "Höhe");
    BOOST_TEST(name_in(utf16(declaring("UTF-16", "H\xf6he"), true)) == "Höhe");
    BOOST_TEST(text_fails_with(declaring("UTF-8", "H\xf6he"), {"map.tmx:3", "0xf6"}));
    BOOST_TEST(text_fails_with(declaring("US-ASCII", "H\xf6he"), {"map.tmx:3", "0xf6", "US-ASCII"}));
    BOOST_TEST(text_fails_with(declaring("runes", "a"), {"runes", "UTF-8"}));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_named) {
    for (const char* orientation : {"isometric", "staggered", "hexagonal"})
        BOOST_TEST(
            text_fails_with(fmt::format(R"(<map orientation="{}"/>)", orientation), {orientation, "Orthogonal"}));
    BOOST_TEST(text_fails_with(tmx("\n<tileset firstgid='1' source='gone.tsx'/>"),
                               {"map.tmx:2", "tileset \"gone.tsx\"", "embed"}));
    BOOST_TEST(text_fails_with(tmx("<objectgroup name='mobs'><object template='gone.tx'/></objectgroup>"),
                               {"mobs", "gone.tx"}));
    BOOST_TEST(text_fails_with(tmx(tileset_xml() + row_xml(1, "2147483657")), {"ground", "gid 9"}));
    BOOST_TEST(text_fails_with(tmx(tileset_xml() + row_xml(2, "1,-1")), {"ground", "cell 2"}));
    BOOST_TEST(text_fails_with(tmx("<objectgroup><object name='a' x='nan'/></objectgroup>"), {"/a", "\"x\""}));
    BOOST_TEST(text_fails_with(tmx(property_xml("plane", "string", "roof")), {"wall", "floor"}));
    BOOST_TEST(text_fails_with(tileset_xml(), {"tileset, where a map"}));
    BOOST_TEST(text_fails_with(R"({"name": "package"})", {"no Tiled map"}));
    BOOST_TEST(text_fails_with("{\n\"layers\": [,", {"map.tmx:2", "JSON"}));
    BOOST_TEST(text_fails_with("<map>\n<layer></map>", {"map.tmx:2", "XML"}));
    BOOST_TEST(text_fails_with(" \n", {"empty"}));
}

BOOST_AUTO_TEST_CASE(data_of_the_wrong_length_names_its_layer_in_every_encoding) {
    for (const CellFormat format : cell_formats) {
        const auto with_cells = [&](std::size_t count) {
            return map_text(format, 2, 2, cells_text(std::vector<std::uint32_t>(count, 1), format));
        };
        BOOST_TEST(text_fails_with(with_cells(3), {"ground", "holds 3 cells"}));
        BOOST_TEST(text_fails_with(with_cells(5), {"ground", "more than the 4 cells"}));
        BOOST_TEST(text_fails_with(with_cells(20'000), {"ground", "more than the 4 cells"}));
    }
    BOOST_TEST(text_fails_with(map_text({false, "zlib"}, 2, 2, "AAAA"), {"ground", "damaged"}));
    BOOST_TEST(text_fails_with(map_text({false, "zstd"}, 2, 2, "AAAA"), {"ground", "damaged"}));
    BOOST_TEST(text_fails_with(map_text({false, "lzma"}, 2, 2, "AAAA"), {"ground", "lzma"}));
}

BOOST_FIXTURE_TEST_CASE(what_would_grow_without_bound_is_refused, TempLevelFolder) {
    BOOST_TEST(text_fails_with(tmx(repeated("<group>", 50'000) + repeated("</group>", 50'000)), {"deeper", "64"}));
    BOOST_TEST(text_fails_with("{\"layers\":" + repeated("[", 50'000), {"deeper", "128"}));
    BOOST_TEST(text_fails_with(map_text({false, "zstd"}, 100'000, 100'000, "AAAA"), {"ground", "16777216 cells"}));
    BOOST_TEST(text_fails_with(tmx("<objectgroup>" + property_xml("a", "string", std::string(1'000'000, 'a')) +
                                   repeated("<object/>", 1000) + "</objectgroup>"),
                               {"limit of 268435456 bytes"}));
    write("a.tx", "<template><object template='a.tx'/></template>");
    const auto map = write("map.tmx", tmx("<objectgroup><object template='a.tx'/></objectgroup>"));
    BOOST_TEST(throws_input_error([&] { import_tiled({map}); }, {"a.tx", "includes itself"}));
}

BOOST_AUTO_TEST_CASE(a_damaged_map_is_read_or_refused_and_nothing_else) {
    std::mt19937 random(1);
    int refusals = 0;
    for (int round = 0; round < 1100; ++round) {
        const CellFormat format = cell_formats[static_cast<std::size_t>(round) % cell_formats.size()];
        std::string text = map_text(format, 2, 1, cells_text(std::vector<std::uint32_t>{1, 2}, format));
        text[random() % text.size()] = text[random() % text.size()];
        try {
            from_text(text);
        } catch (const InputError&) {
            ++refusals;
        }
    }
    BOOST_TEST(refusals > 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
