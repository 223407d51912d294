#include "server/hosting/cores.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include <sched.h>

#include "server/hosting/control_groups.hpp"

namespace helipad::hosting {
namespace {

// No quota is "max" in version 2, and -1 in version 1.
std::optional<double> quota_of_group(const std::filesystem::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return quota / period;
}

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
    std::optional<double> tightest;
    for (const std::filesystem::path& group : control_groups("cpu", root))
        if (const auto quota = quota_of_group(group)) tightest = std::min(*quota, tightest.value_or(*quota));
    return tightest;
}

std::size_t usable_cores() {
    cpu_set_t allowed;
    const bool known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    double cores = known ? CPU_COUNT(&allowed) : static_cast<int>(std::thread::hardware_concurrency());
    if (const std::optional<double> quota = cpu_quota()) cores = std::min(cores, std::ceil(*quota));
    return static_cast<std::size_t>(std::max(1.0, cores));
}

}  // namespace helipad::hosting
