#include "server/net/cores.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

#include <sched.h>

#include "server/net/header_list.hpp"

namespace helipad::net {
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
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
    for (std::string number, controllers, path;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && std::ranges::count(split_list(controllers), "cpu") == 0) continue;
        const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        // In a container the path may be the host's, and the container's own group is then the mount itself.
        for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
            if (const auto quota = quota_of_group(mount / group))
                tightest = std::min(*quota, tightest.value_or(*quota));
            if (group.empty()) break;
        }
    }
    return tightest;
}

std::size_t usable_cores() {
    cpu_set_t allowed;
    const bool known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    double cores = known ? CPU_COUNT(&allowed) : static_cast<int>(std::thread::hardware_concurrency());
    if (const std::optional<double> quota = cpu_quota()) cores = std::min(cores, std::ceil(*quota));
    return static_cast<std::size_t>(std::max(1.0, cores));
}

}  // namespace helipad::net
