#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/formats/import/level/level.hpp"

namespace helipad::formats {

// What was imported from an editor's file.
struct ImportReport {
    std::filesystem::path file;
    std::optional<Plane> plane;
    std::string plane_reason;
    Vec3 scale{1, 1, 1};
    std::size_t layers = 0, paths = 0, joints = 0, spawn_points = 0;
    std::map<std::string, std::size_t> entities;  // by kind, or as "part"
    std::vector<std::string> moving_platforms;
    std::vector<std::string> additions;  // what it needed to be playable, such as a ground
    std::vector<SkippedItem> skipped;
};

// The items that were skipped for the same reason. Groups with warnings come first.
using SkippedGroup = std::vector<const SkippedItem*>;
std::vector<SkippedGroup> group_by_reason(const std::vector<SkippedItem>& skipped);

}  // namespace helipad::formats
