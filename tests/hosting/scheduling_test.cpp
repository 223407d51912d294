#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "server/hosting/cores.hpp"
#include "server/hosting/fair_scheduler.hpp"
#include "server/hosting/load_balance.hpp"
#include "server/hosting/memory.hpp"
#include "server/hosting/tick_schedule.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using hosting::TickSchedule;

struct TickRun {
    int ticks = 0;
    std::uint64_t skipped = 0;
};

// Runs the ticks that begin before `end`, each taking `work` and waking `lateness` late.
TickRun run_ticks(TickSchedule& schedule, Time& now, Time end, Duration work, Duration lateness = {}) {
    TickRun run;
    for (; now < end; ++run.ticks) {
        run.skipped += schedule.finish_tick(now + work);
        now = std::max(now + work, schedule.due()) + lateness;
    }
    return run;
}

BOOST_AUTO_TEST_SUITE(tick_schedule)

BOOST_AUTO_TEST_CASE(at_40_percent_load_the_ticks_match_the_time) {
    for (const int rate : {1, 7, 60, 240}) {
        Time now{};
        TickSchedule schedule(rate, now);
        BOOST_TEST(run_ticks(schedule, now, Time(1h), from_seconds(0.4 / rate), 1ms).ticks == 3600 * rate);
        BOOST_TEST((now == Time(1h + 1ms)));
    }
}

BOOST_AUTO_TEST_CASE(a_short_pause_is_made_up) {
    TickSchedule schedule(50, Time{});
    Time now(200ms);
    BOOST_TEST(run_ticks(schedule, now, Time(1s), 1ms).ticks == 50);
}

BOOST_AUTO_TEST_CASE(of_a_long_pause_only_a_quarter_second_is_made_up) {
    TickSchedule schedule(100, Time{});
    Time now(60s);
    const TickRun run = run_ticks(schedule, now, Time(61s), 0ms);
    BOOST_TEST(run.ticks == 1 + 25 + 100);
    BOOST_TEST(run.skipped == 6100U - 126U);
}

BOOST_AUTO_TEST_CASE(rooms_that_wake_at_different_times_tick_together) {
    BOOST_TEST((hosting::TickSchedule(50, Time(7s + 101ms)).due() == Time(7s + 120ms)));
    BOOST_TEST((hosting::TickSchedule(50, Time(7s + 120ms)).due() == Time(7s + 120ms)));
}

BOOST_AUTO_TEST_SUITE_END()

// How many ticks each of these rooms gets in ten seconds on one thread, wanting 50 a second.
std::vector<int> share_a_thread(const std::vector<Duration>& tick_costs) {
    hosting::FairScheduler scheduler;
    Time now{};
    std::vector<TickSchedule> schedules(tick_costs.size(), hosting::TickSchedule(50, now));
    std::vector<int> ticks(tick_costs.size());
    for (std::size_t room = 0; room < ticks.size(); ++room) scheduler.schedule(room, now);
    while (now < Time(10s)) {
        const auto room = scheduler.pop_due(now);
        if (!room) {
            now = scheduler.next_due().value();
            continue;
        }
        now += tick_costs[*room];
        ++ticks[*room];
        scheduler.charge(*room, tick_costs[*room]);
        schedules[*room].finish_tick(now);
        scheduler.schedule(*room, schedules[*room].due());
    }
    return ticks;
}

BOOST_AUTO_TEST_SUITE(fair_scheduler)

BOOST_AUTO_TEST_CASE(a_slow_room_gets_only_what_the_quick_ones_leave) {
    const std::vector<int> ticks = share_a_thread({100ms, 2ms, 2ms});
    // They may be one slow tick behind at the end.
    BOOST_TEST(ticks[1] >= 494);
    BOOST_TEST(ticks[2] >= 494);
    BOOST_TEST(std::abs(ticks[0] - 80) <= 1);
}

BOOST_AUTO_TEST_CASE(rooms_that_all_want_too_much_get_equal_time) {
    const std::vector<int> ticks = share_a_thread({100ms, 25ms});
    BOOST_TEST(std::abs(ticks[0] - 50) <= 1);
    BOOST_TEST(std::abs(ticks[1] - 200) <= 4);
}

BOOST_AUTO_TEST_SUITE_END()

// The thread of each room afterwards.
std::vector<std::size_t> rebalanced(std::vector<hosting::RoomPlacement> rooms, std::size_t threads) {
    hosting::rebalance(rooms, threads);
    std::vector<std::size_t> result(rooms.size());
    std::ranges::transform(rooms, result.begin(), &hosting::RoomPlacement::thread);
    return result;
}

BOOST_AUTO_TEST_SUITE(load_balance)

BOOST_AUTO_TEST_CASE(a_room_is_charged_only_its_share_of_the_load, *boost::unit_test::tolerance(1e-9)) {
    const std::vector demands{2.7, 0.01, 0.02};
    BOOST_TEST(hosting::fair_load(demands, 2.7) == 2.73);
    BOOST_TEST(hosting::fair_load(demands, 0.02) == 0.05);
    BOOST_TEST(hosting::fair_load(std::vector(30, 0.04), 0.04) == 1.2);
}

BOOST_AUTO_TEST_CASE(quiet_rooms_leave_an_overloaded_thread_if_another_has_time) {
    using Threads = std::vector<std::size_t>;
    BOOST_TEST(rebalanced({{0, 2.7}, {0, 0.01}, {0, 0.02}, {1, 0.1}}, 2) == (Threads{0, 1, 1, 1}));
    BOOST_TEST(rebalanced({{0, 2.7}, {0, 0.01}, {1, 0.8}}, 2) == (Threads{0, 0, 1}));
    BOOST_TEST(rebalanced({{0, 0.3}, {0, 0.35}, {0, 0.4}}, 2) == (Threads{1, 0, 0}));
    BOOST_TEST(rebalanced({{0, 0.4}, {0, 0.4}}, 2) == (Threads{0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()

struct ControlGroups {
    void put(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
        root.write(name, text);
    }
    [[nodiscard]] double quota() const { return hosting::cpu_quota(root.path("")).value_or(-1); }

    TempFolder root;
};

BOOST_FIXTURE_TEST_SUITE(cpu_quota, ControlGroups)

BOOST_AUTO_TEST_CASE(in_version_2_a_parent_may_be_the_tighter) {
    put("proc/self/cgroup", "0::/pod/game\n");
    put("sys/fs/cgroup/pod/game/cpu.max", "max 100000\n");
    BOOST_TEST(quota() == -1);
    put("sys/fs/cgroup/pod/game/cpu.max", "400000 100000\n");
    put("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    BOOST_TEST(quota() == 1.5);
}

BOOST_AUTO_TEST_CASE(in_version_1_a_container_sees_its_own_group_at_the_mount) {
    put("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    BOOST_TEST(quota() == -1);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    BOOST_TEST(quota() == 0.5);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(memory_limits, ControlGroups)

BOOST_AUTO_TEST_CASE(the_machine_and_both_versions_of_groups_are_read_without_their_caches) {
    put("proc/meminfo", "MemTotal:  8000 kB\nMemFree: 100 kB\nMemAvailable: 5000 kB\nHugePages_Total: 0\n");
    put("proc/self/cgroup", "4:memory:/docker/abc\n0::/pod/game\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "600\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "590\n");
    put("sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 40\ntotal_inactive_file 50\n");
    put("sys/fs/cgroup/pod/game/memory.max", "max\n");
    put("sys/fs/cgroup/pod/memory.max", "900\n");
    put("sys/fs/cgroup/pod/memory.current", "900\n");
    put("sys/fs/cgroup/pod/memory.stat", "anon 700\ninactive_file 150\nactive_file 50\n");
    std::vector<std::uint64_t> found;
    for (const hosting::MemoryLimit& limit : hosting::system_memory_limits(root.path("")))
        found.insert(found.end(), {limit.used, limit.total});
    BOOST_TEST(found == (std::vector<std::uint64_t>{3'072'000, 8'192'000, 500, 600, 700, 900}));
}

BOOST_AUTO_TEST_CASE(a_new_room_is_refused_before_a_running_one) {
    const hosting::MemoryLimit limit{.total = 600, .used = 520};
    BOOST_TEST(!hosting::has_headroom(limit, hosting::MemoryUse::new_room));
    BOOST_TEST(hosting::has_headroom(limit, hosting::MemoryUse::running_room));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
