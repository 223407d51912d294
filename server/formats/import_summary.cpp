#include "server/formats/import_summary.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/parsing/toml_table.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_examples = 4;
constexpr std::size_t max_reasons = 30;

template <typename Items, typename Name>
std::string format_examples(const Items& items, const Name& name_of_item) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(items.size(), max_examples); ++i) names.push_back(name_of_item(items[i]));
    const std::string rest =
        items.size() > names.size() ? fmt::format(" and {} more", items.size() - names.size()) : "";
    return fmt::format("{}{}", fmt::join(names, ", "), rest);
}

std::string placement_text(const ImportReport& report) {
    if (const auto& plane = report.plane)
        return fmt::format("on the {} {}, at {:.6g} px a metre", plane->kind == PlaneKind::wall ? "wall" : "floor",
                           in_quotes(plane->name), plane->pixels_per_meter);
    const auto [x, y, z] = report.scale;
    return x == y && y == z ? fmt::format("in 3D, at scale {}", x)
                            : fmt::format("in 3D, at scale [{}, {}, {}]", x, y, z);
}

std::string contents_text(const ImportReport& report) {
    std::vector<std::string> contents;
    const auto add = [&](std::size_t count, std::string_view what) {
        if (count > 0) contents.push_back(pluralize(count, what));
    };
    add(report.layers, "tile layer");
    add(report.paths, "path");
    for (const auto& [kind, count] : report.entities) add(count, kind);
    add(report.joints, "joint");
    add(report.spawn_points, "spawn point");
    return contents.empty() ? "nothing that Helipad simulates" : fmt::to_string(fmt::join(contents, ", "));
}

std::string place_text(const SkippedItem* item) {
    return sanitized_name(item->source.place.empty() ? item->source.file.filename().string() : item->source.place);
}

}  // namespace

std::string import_summary_text(const ImportReport& report) {
    std::vector<std::string> lines{fmt::format("import {}: {}", report.file.string(), placement_text(report)),
                                   "  understood: " + contents_text(report)};
    if (!report.plane_reason.empty()) lines.push_back("  view: " + report.plane_reason);
    if (!report.moving_platforms.empty())
        lines.push_back("  moving platforms: " + format_examples(report.moving_platforms, std::identity{}));
    for (const std::string& addition : report.additions) lines.push_back("  added: " + addition);
    const std::vector<SkippedGroup> groups = group_by_reason(report.skipped);
    if (!groups.empty()) lines.push_back(fmt::format("  skipped: {}", report.skipped.size()));
    for (std::size_t i = 0; i < std::min(groups.size(), max_reasons); ++i)
        lines.push_back(fmt::format("    {}: {}", format_examples(groups[i], place_text), groups[i].front()->why));
    if (groups.size() > max_reasons)
        lines.push_back(
            fmt::format("    and more for {} other reasons, which --json lists", groups.size() - max_reasons));
    for (std::string& line : lines) line = printable(line);
    return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace helipad::formats
