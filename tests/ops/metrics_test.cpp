#include <chrono>
#include <string>

#include <boost/test/unit_test.hpp>

#include "server/formats/world_file.hpp"
#include "server/ops/metrics/exposition.hpp"
#include "tests/net/process.hpp"
#include "tests/ops/samples.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

struct DeafLink final : room::Link {
    void send(std::string_view /*frame*/) override {}
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override {}
};

// A room in which one message is refused and three ticks are timed, and which then goes.
void play_a_room(ops::Ledger& ledger) {
    DeafLink link;
    room::Room room(formats::parse_world("name = 'w'", "w.toml").def, {.make_token = [] { return "token"; }});
    ops::RoomMeter meter(ledger, "w", room);
    const room::ConnectionId client = room.connect(link, room::Encoding::json, {});
    room.receive(client, R"({"join": {"name": "ada"}})", {});
    room.receive(client, R"({"no_such_message": {}})", {});
    room.tick({});
    for (const Duration took : {Duration(1ms), Duration(16ms), Duration(17ms)}) {
        meter.ticked(took);
        meter.report({});
    }
}

BOOST_AUTO_TEST_SUITE(metrics)

BOOST_AUTO_TEST_CASE(the_figures_of_rooms_add_up_and_outlive_them) {
    ops::Ledger ledger({"w", "unused"});
    play_a_room(ledger);
    play_a_room(ledger);
    const std::string text = ops::expose({.tallies = ledger.tallies()});
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_bucket{world="w",le="0.0005"})") == 0);
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_bucket{world="w",le="0.001"})") == 2);
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_bucket{world="w",le="0.01666666666666667"})") == 4);
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_bucket{world="w",le="+Inf"})") == 6);
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_sum{world="w"})") == 0.068, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(sample(text, R"(helipad_tick_overruns_total{world="w"})") == 2);
    BOOST_TEST(sample(text, R"(helipad_refusals_total{world="w",reason="invalid_argument"})") == 2);
    BOOST_TEST(sample(text, R"(helipad_tick_seconds_count{world="unused"})") == 0);
}

BOOST_AUTO_TEST_CASE(rooms_are_counted_by_world_and_never_named) {
    const std::string text = ops::expose(
        {.rooms = {{.spec = {.name = "K7XQ2M", .world = "w", .listed = false}, .players = 3, .ticking = true},
                   {.spec = {.name = "hall", .world = "w"}, .players = 4}}});
    BOOST_TEST(sample(text, R"(helipad_rooms{world="w"})") == 2);
    BOOST_TEST(sample(text, R"(helipad_ticking_rooms{world="w"})") == 1);
    BOOST_TEST(sample(text, R"(helipad_players{world="w"})") == 7);
    BOOST_TEST(sample(text, "process_resident_memory_bytes") > 1e6);
    BOOST_TEST(!contains(text, "K7XQ2M"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
