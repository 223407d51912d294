#include "server/hosting/memory.hpp"

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string_view>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include "server/hosting/control_groups.hpp"

namespace helipad::hosting {
namespace {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;

// Of a file whose lines begin with a key and a number.
std::uint64_t sum_of(const std::filesystem::path& file, std::initializer_list<std::string_view> keys) {
    std::ifstream lines(file);
    std::uint64_t sum = 0;
    std::string key;
    for (std::uint64_t number = 0; lines >> key >> number;) {
        if (std::ranges::count(keys, key) > 0) sum += number;
        lines.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return sum;
}

// No limit is "max" in version 2, and a huge number in version 1.
std::optional<MemoryLimit> limit_of_group(const std::filesystem::path& group) {
    MemoryLimit limit{"its control group allows"};
    std::uint64_t cache = 0;
    if (std::ifstream(group / "memory.max") >> limit.total) {
        std::ifstream(group / "memory.current") >> limit.used;
        cache = sum_of(group / "memory.stat", {"active_file", "inactive_file", "slab_reclaimable"});
    } else if (std::ifstream(group / "memory.limit_in_bytes") >> limit.total) {
        std::ifstream(group / "memory.usage_in_bytes") >> limit.used;
        cache = sum_of(group / "memory.stat", {"total_active_file", "total_inactive_file"});
    } else {
        return std::nullopt;
    }
    limit.used -= std::min(limit.used, cache);
    return limit;
}

std::optional<std::uint64_t> resource_limit(int resource) {
    rlimit limit{};
    const bool limited = ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? std::optional<std::uint64_t>(limit.rlim_cur) : std::nullopt;
}

// These count what is mapped, and the allocator keeps much of what it has been given back.
void add_resource_limits(std::vector<MemoryLimit>& limits) {
    const auto add = [&](int resource, const char* name, std::string_view key) {
        const std::optional<std::uint64_t> total = resource_limit(resource);
        if (!total) return;
        std::ifstream status("/proc/self/status");
        for (std::string word; status >> word && word != key;) continue;
        std::uint64_t kibibytes = 0;
        status >> kibibytes;
        MemoryLimit& limit = limits.emplace_back(MemoryLimit{name, *total, kibibytes * 1024});
        if (has_headroom(limit, MemoryUse::new_room)) return;
        limit.used -= std::min<std::uint64_t>(limit.used, static_cast<unsigned>(::mallinfo().fordblks));
    };
    add(RLIMIT_DATA, "`ulimit -d` allows", "VmData:");
    add(RLIMIT_AS, "`ulimit -v` allows", "VmSize:");
}

std::optional<MemoryLimit> find_limit_without_headroom(MemoryUse use) {
    std::vector<MemoryLimit> limits = system_memory_limits();
    add_resource_limits(limits);
    const auto near = std::ranges::find_if(limits, [&](const MemoryLimit& limit) { return !has_headroom(limit, use); });
    return near != limits.end() ? std::optional(*near) : std::nullopt;
}

}  // namespace

std::vector<MemoryLimit> system_memory_limits(const std::filesystem::path& root) {
    std::vector<MemoryLimit> limits;
    const std::uint64_t total = 1024 * sum_of(root / "proc/meminfo", {"MemTotal:", "SwapTotal:"});
    const std::uint64_t available = 1024 * sum_of(root / "proc/meminfo", {"MemAvailable:", "SwapFree:"});
    if (total > 0) limits.push_back({"the machine has", total, total - std::min(total, available)});
    for (const std::filesystem::path& group : control_groups("memory", root))
        if (const std::optional<MemoryLimit> limit = limit_of_group(group)) limits.push_back(*limit);
    return limits;
}

OutOfMemory::OutOfMemory(const MemoryLimit& limit)
    : message_(fmt::format("the server is out of memory: {} MiB are in use, of the {} that {}", limit.used / mebibyte,
                           limit.total / mebibyte, limit.name)) {}

bool has_headroom(const MemoryLimit& limit, MemoryUse use) {
    // Even a quarter of it holds what one callback of a script may take.
    constexpr std::uint64_t largest_margin = 160 * mebibyte;
    const std::uint64_t margin = std::min(limit.total / 5, largest_margin);
    return limit.used <= limit.total - (margin >> static_cast<unsigned>(use));
}

std::optional<MemoryLimit> find_memory_shortage(MemoryUse use) {
    if (!find_limit_without_headroom(use)) return std::nullopt;
    ::malloc_trim(0);
    return find_limit_without_headroom(use);
}

void require_memory(MemoryUse use) {
    if (const std::optional<MemoryLimit> limit = find_memory_shortage(use)) throw OutOfMemory(*limit);
}

void configure_allocator() {
    // Otherwise what one thread has freed stays mapped, counts against the limit, and is of no use to the others.
    if (resource_limit(RLIMIT_DATA) || resource_limit(RLIMIT_AS)) ::mallopt(M_ARENA_MAX, 1);
}

}  // namespace helipad::hosting
