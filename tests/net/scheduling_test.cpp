#include <string>

#include <boost/test/unit_test.hpp>

#include "server/net/tick_schedule.hpp"
#include "server/net/waiting_list.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using net::TickSchedule;
using net::WaitingList;

// Runs the ticks that begin before `end`, each taking `work` and waking `lateness` late, and counts them.
int run_ticks(TickSchedule& schedule, Time& now, Time end, Duration work, Duration lateness = {}) {
    int ticks = 0;
    for (; now < end; ++ticks) now = schedule.finish_tick(now + work) + lateness;
    return ticks;
}

BOOST_AUTO_TEST_SUITE(tick_schedule)

BOOST_AUTO_TEST_CASE(at_40_percent_load_the_ticks_match_the_time) {
    for (const int rate : {1, 7, 60, 240}) {
        Time now{};
        TickSchedule schedule(rate, now);
        BOOST_TEST(run_ticks(schedule, now, Time(1h), from_seconds(0.4 / rate), 1ms) == 3600 * rate);
        BOOST_TEST((now == Time(1h + 1ms)));
        BOOST_TEST(schedule.skipped() == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_short_pause_is_made_up) {
    TickSchedule schedule(50, Time{});
    Time now(200ms);
    BOOST_TEST(run_ticks(schedule, now, Time(1s), 1ms) == 50);
    BOOST_TEST(schedule.skipped() == 0U);
}

BOOST_AUTO_TEST_CASE(of_a_long_pause_only_a_quarter_second_is_made_up) {
    TickSchedule schedule(100, Time{});
    Time now(60s);
    BOOST_TEST(run_ticks(schedule, now, Time(61s), 0ms) == 1 + 25 + 100);
    BOOST_TEST(schedule.skipped() == 6100U - 126U);
}

BOOST_AUTO_TEST_CASE(an_overloaded_server_leaves_time_between_ticks) {
    TickSchedule schedule(60, Time{});
    for (Time now{}; now < Time(10s);) {
        const Time ended = now + 30ms;
        now = schedule.finish_tick(ended);
        BOOST_TEST_REQUIRE(to_seconds(now - ended) > 0.001);
    }
}

BOOST_AUTO_TEST_SUITE_END()

struct ThreeSeats {
    WaitingList::Ticket add(const std::string& host, const std::string& name, Duration at = {}) {
        return list.add(host, Time(at), [this, name](WaitingList::Cause cause) {
            evicted += name + (cause == WaitingList::Cause::timed_out ? " late;" : " crowded;");
        });
    }

    WaitingList list{3, 10s};
    std::string evicted;
};

BOOST_FIXTURE_TEST_SUITE(waiting_list, ThreeSeats)

BOOST_AUTO_TEST_CASE(entries_expire_at_their_deadlines_unless_removed) {
    const auto first = add("a", "first", 0s);
    add("a", "second", 1s);
    add("b", "third", 2s);
    list.remove(first);
    list.remove(first);
    list.expire(Time(11s));
    BOOST_TEST(evicted == "second late;");
    BOOST_TEST(list.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_flood_pushes_out_only_itself) {
    add("home", "player");
    for (const char* name : {"1", "2", "3", "4", "5"}) add("flood", name);
    BOOST_TEST(evicted == "1 crowded;2 crowded;3 crowded;");
}

BOOST_AUTO_TEST_CASE(a_new_host_takes_the_place_of_the_oldest) {
    for (const char* name : {"1", "2", "3"}) add("stalled", name);
    add("home", "player");
    BOOST_TEST(evicted == "1 crowded;");
    BOOST_TEST(list.size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
