#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "server/base/disk_files.hpp"
#include "server/formats/import/tiled/import.hpp"
#include "tests/formats/import/level/import_helpers.hpp"

// Pieces of maps with tiles of 16 pixels.
namespace helipad::formats {

inline std::string tmx(std::string_view content) {
    return fmt::format(R"(<map orientation="orthogonal" tilewidth="16" tileheight="16">{}</map>)", content);
}

inline std::string tileset_xml(std::string_view tiles = "",
                               std::string_view size = R"(tilewidth="16" tileheight="16")") {
    return fmt::format(R"(<tileset firstgid="1" name="set" tilecount="8" {}>{}</tileset>)", size, tiles);
}

inline std::string shaped_tile(int id, std::string_view objects) {
    return fmt::format(R"(<tile id="{}"><objectgroup>{}</objectgroup></tile>)", id, objects);
}

inline std::string row_xml(int width, std::string_view csv, std::string_view more = "") {
    return fmt::format(R"(<layer name="ground" width="{}" height="1">{}<data encoding="csv">{}</data></layer>)", width,
                       more, csv);
}

inline std::string property_xml(std::string_view name, std::string_view type, std::string_view value) {
    return fmt::format(R"(<properties><property name="{}" type="{}" value="{}"/></properties>)", name, type, value);
}

inline ImportedLevel import_tiled(const ImportRequest& request) {
    DiskFiles disk;
    return import_tiled(request, disk);
}

inline ImportedLevel parse_tiled(std::string bytes, const ImportRequest& request) {
    DiskFiles disk;
    return parse_tiled(std::move(bytes), request, disk);
}

// A pixel (x, y) lies at (x, -y, 0) / 16.
inline ImportedLevel on_wall(std::string_view content) {
    return parse_tiled(tmx(content),
                       {"map.tmx", Plane{.name = "wall", .kind = PlaneKind::wall, .pixels_per_meter = 16}});
}

inline ImportedLevel from_text(std::string text) {
    return parse_tiled(std::move(text), {"map.tmx"});
}

}  // namespace helipad::formats
