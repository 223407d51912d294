#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace helipad::hosting {

// The tightest CPU quota, in cores, of this process's control groups and their parents, in version 1 or 2. `root` is
// where proc/ and sys/ are found.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

// What the affinity mask and the quota allow; at least 1.
std::size_t usable_cores();

}  // namespace helipad::hosting
