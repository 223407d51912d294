#include "server/net/http/origin.hpp"

#include <boost/test/unit_test.hpp>

namespace helipad::net {

BOOST_AUTO_TEST_SUITE(origins)

BOOST_AUTO_TEST_CASE(an_origin_is_written_as_a_browser_writes_it) {
    const auto normal = [](std::string_view text) { return normalize_origin(text).value_or("refused"); };
    BOOST_TEST(normal("HTTPS://Game.Example:443/") == "https://game.example");
    BOOST_TEST(normal("http://game.example:80") == "http://game.example");
    BOOST_TEST(normal("http://game.example:443") == "http://game.example:443");
    BOOST_TEST(normal("http://[FE80::1]:7777") == "http://[fe80::1]:7777");
    BOOST_TEST(normal("http://my_host") == "http://my_host");
    BOOST_TEST(normal("capacitor://localhost") == "capacitor://localhost");
}

BOOST_AUTO_TEST_CASE(anything_more_or_less_than_an_origin_is_refused) {
    for (const char* text :
         {"", "null", "game.example", "game.example:7777", "https://", "file:///", "https://*.example",
          "https://game.example/play", "https://game.example//", "https://game.example?", "https://game.example#",
          "https://ada@game.example", "https://game.example:", "https://game.example:65979", "https://game example"})
        BOOST_TEST(!normalize_origin(text), text);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::net
