#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace helipad::hosting {

// The folders of the control groups whose limits hold for this process, in version 1 or 2. `controller` is such as
// "cpu", and `root` stands for "/". Some may not exist.
std::vector<std::filesystem::path> control_groups(std::string_view controller, const std::filesystem::path& root);

}  // namespace helipad::hosting
