#include <chrono>
#include <string>

#include <boost/test/unit_test.hpp>

#include "server/formats/world_loader.hpp"
#include "server/ops/metrics/exposition.hpp"
#include "tests/ops/metric_samples.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

struct NullLink final : room::Link {
    void send(std::string_view /*frame*/) override {}
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override {}
};

// A room in which one message is refused and three ticks are timed, and which then goes.
void play_a_room(ops::MetricsRegistry& registry) {
    NullLink link;
    room::Room room(formats::parse_world("name = 'w'", "w.toml").def, {.make_token = [] { return "token"; }});
    ops::RoomMetrics metrics(registry, "w", room);
    const room::ConnectionId client = room.connect(link, room::Encoding::json, {});
    room.receive(client, R"({"join": {"name": "ada"}})", {});
    room.receive(client, R"({"no_such_message": {}})", {});
    room.tick({});
    for (const Duration took : {Duration(1ms), Duration(16ms), Duration(17ms)}) {
        metrics.on_tick(took);
        metrics.report({});
    }
}

BOOST_AUTO_TEST_SUITE(metrics)

BOOST_AUTO_TEST_CASE(the_figures_of_rooms_add_up_and_outlive_them) {
    ops::MetricsRegistry registry({"w", "unused"});
    play_a_room(registry);
    play_a_room(registry);
    const std::string text = ops::format_metrics({.totals = registry.totals()});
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
    const std::string text = ops::format_metrics(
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
