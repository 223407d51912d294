#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "server/ops/agones/lifecycle.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

// A lifecycle on a virtual clock, beside a sidecar that writes down what it accepts.
struct LifecycleFixture {
    void run(Duration time) {
        received.clear();
        for (const Time end = now + time; now < end; now += 100ms) {
            if (server) lifecycle.update_status(*server, now);
            while (const auto call = lifecycle.next_request(now)) answer(*call);
        }
    }

    void answer(const ops::agones::SdkRequest& call) {
        if (!sidecar_up || (call.method == "PATCH" && !has_counter)) return lifecycle.on_failure(call, now);
        received.push_back(call.method == "PATCH" ? call.body : call.path);
        if (call.path == "/allocate") allocate();
        lifecycle.on_success(call, game_server.dump(), now);
    }

    void allocate() {
        game_server["status"]["state"] = "Allocated";
        game_server["object_meta"]["annotations"]["agones.dev/last-allocated"] = std::to_string(++allocations);
    }

    [[nodiscard]] long times(const char* what) const { return std::ranges::count(received, what); }

    ops::agones::Lifecycle lifecycle{60s};
    Time now = Time{} + 1h;
    std::optional<ops::agones::ServerStatus> server = ops::agones::ServerStatus{.capacity = 8};
    bool sidecar_up = true;
    bool has_counter = true;
    nlohmann::json game_server{{"status", {{"state", "Ready"}}}};
    int allocations = 0;
    std::vector<std::string> received;
};

BOOST_FIXTURE_TEST_SUITE(agones, LifecycleFixture)

BOOST_AUTO_TEST_CASE(it_reports_health_while_loading_and_is_ready_only_afterwards) {
    server.reset();
    run(10s);
    BOOST_TEST(received == std::vector<std::string>(5, "/health"));
    server = {.capacity = 8};
    run(10s);
    BOOST_TEST(times("/ready") == 1);
    BOOST_TEST(times(R"({"capacity":"8"})") == 1);
    BOOST_TEST(times(R"({"count":"0"})") == 1);
    BOOST_TEST(times("/allocate") == 0);
}

BOOST_AUTO_TEST_CASE(a_late_sidecar_receives_everything_in_order) {
    sidecar_up = false;
    server->players = 2;
    run(30s);
    sidecar_up = true;
    run(1s);
    BOOST_TEST(received == (std::vector<std::string>{"/health", "/ready", "/allocate", R"({"capacity":"8"})",
                                                     R"({"count":"2"})"}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(health_reports_stop_with_the_tick_or_with_the_network_thread) {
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
    allocate();
    run(59s);
    BOOST_TEST(!lifecycle.finished(now));
    run(4s);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(each_allocation_gets_the_whole_wait_however_late_it_comes) {
    for (const Duration pause : {0ms, 30'000ms, 57'000ms, 59'900ms}) {
        allocate();
        run(2s);
        BOOST_TEST(!lifecycle.finished(now));
        run(std::max<Duration>(pause - 2s, {}));
        BOOST_TEST(!lifecycle.finished(now));
    }
    run(3s);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(an_idle_server_withdraws_its_space_before_it_goes_and_offers_it_again_if_it_stays) {
    server->players = 1;
    run(10s);
    server->players = 0;
    run(55s);
    BOOST_TEST(times(R"({"capacity":"0"})") == 0);
    run(4800ms);
    BOOST_TEST(times(R"({"capacity":"0"})") == 1);
    allocate();
    run(200ms);
    BOOST_TEST(!lifecycle.finished(now));
    BOOST_TEST(times(R"({"capacity":"8"})") == 1);
}

BOOST_AUTO_TEST_CASE(a_sidecar_that_has_gone_delays_the_end_only_a_little) {
    allocate();
    run(1s);
    sidecar_up = false;
    run(63s);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(a_server_that_an_update_waits_for_offers_no_space_and_keeps_its_players) {
    server->players = 3;
    run(10s);
    game_server["object_meta"]["labels"][ops::agones::retiring_label] = "true";
    run(10min);
    BOOST_TEST(times(R"({"capacity":"3"})") == 1);
    BOOST_TEST(!lifecycle.finished(now));
    server->players = 0;
    run(61s);
    BOOST_TEST(times(R"({"capacity":"8"})") == 0);
    BOOST_TEST(lifecycle.finished(now));
}

BOOST_AUTO_TEST_CASE(a_draining_server_stays_healthy_offers_no_space_and_finishes_when_empty) {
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
