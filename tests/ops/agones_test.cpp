#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "server/ops/agones/lifecycle.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

// A lifecycle on a virtual clock, beside a sidecar that writes down what it accepts.
struct Pod {
    void run(Duration time) {
        heard.clear();
        for (const Time end = now + time; now < end; now += 100ms) {
            if (server) lifecycle.observe(*server, now);
            while (const auto call = lifecycle.next(now)) answer(*call);
        }
    }

    void answer(const ops::agones::Call& call) {
        if (!sidecar_up || (call.method == "PATCH" && !has_counter)) return lifecycle.failed(call, now);
        heard.push_back(call.method == "PATCH" ? call.body : call.path);
        lifecycle.succeeded(call, R"({"status":{"state":")" + state + "\"}}", now);
    }

    [[nodiscard]] long times(const char* what) const { return std::ranges::count(heard, what); }

    ops::agones::Lifecycle lifecycle{60s};
    Time now = Time{} + 1h;
    std::optional<ops::agones::Observation> server = ops::agones::Observation{.capacity = 8};
    bool sidecar_up = true;
    bool has_counter = true;
    std::string state = "Ready";
    std::vector<std::string> heard;
};

BOOST_FIXTURE_TEST_SUITE(agones, Pod)

BOOST_AUTO_TEST_CASE(it_beats_while_loading_and_is_ready_only_afterwards) {
    server.reset();
    run(10s);
    BOOST_TEST(heard == std::vector<std::string>(5, "/health"));
    server = {.capacity = 8};
    run(10s);
    BOOST_TEST(times("/ready") == 1);
    BOOST_TEST(times(R"({"capacity":"8"})") == 1);
    BOOST_TEST(times(R"({"count":"0"})") == 1);
    BOOST_TEST(times("/allocate") == 0);
}

BOOST_AUTO_TEST_CASE(a_late_sidecar_hears_everything_in_order) {
    sidecar_up = false;
    server->players = 2;
    run(30s);
    sidecar_up = true;
    run(1s);
    BOOST_TEST(heard == (std::vector<std::string>{"/health", "/ready", "/allocate", R"({"capacity":"8"})",
                                                  R"({"count":"2"})"}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_beat_stops_with_the_tick_or_with_the_network_thread) {
    server->healthy = false;
    run(10s);
    BOOST_TEST(times("/health") == 0);
    server->healthy = true;
    run(10s);
    BOOST_TEST(times("/health") == 5);
    server.reset();
    run(5s);
    run(10s);
    BOOST_TEST(times("/health") == 0);
}

BOOST_AUTO_TEST_CASE(a_server_that_was_used_finishes_a_minute_after_its_last_player) {
    run(10min);
    BOOST_TEST(!lifecycle.finished(now));
    server->players = 1;
    run(10min);
    BOOST_TEST(times("/allocate") == 1);
    BOOST_TEST(!lifecycle.finished(now));
    server->players = 0;
    run(59s);
    BOOST_TEST(times(R"({"count":"0"})") == 1);
    BOOST_TEST(!lifecycle.finished(now));
    run(1s);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(an_allocation_that_nobody_uses_ends_too) {
    run(10min);
    state = "Allocated";
    run(59s);
    BOOST_TEST(!lifecycle.finished(now));
    run(4s);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(a_draining_server_beats_on_offers_no_space_and_finishes_when_empty) {
    server->players = 3;
    run(5s);
    server->draining = true;
    run(10s);
    BOOST_TEST(times("/health") == 5);
    BOOST_TEST(times(R"({"capacity":"3"})") == 1);
    BOOST_TEST(!lifecycle.finished(now));
    server->players = 0;
    run(100ms);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(an_undeclared_counter_holds_nothing_else_up) {
    has_counter = false;
    server->players = 1;
    run(10s);
    BOOST_TEST(times("/allocate") == 1);
    BOOST_TEST(times("/health") == 5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
