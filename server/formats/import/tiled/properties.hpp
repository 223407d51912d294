#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "server/formats/import/tiled/element_reader.hpp"
#include "server/formats/import/tiled/map_model.hpp"

namespace helipad::formats::tiled {

// `folder` leads from the map's folder to that of the element's file, so that file properties start from the map.
Properties read_properties(const ElementReader& element, const std::filesystem::path& folder);

// About how many bytes a copy takes.
std::size_t approximate_bytes(const Properties& properties);

// Calls `visit` with each reference to an object, which it may replace, and that object's id.
void for_each_reference(Properties& properties, const std::function<void(Properties&, std::uint64_t)>& visit);

// How something collides. Each flag may be unset.
struct CollisionFlags {
    std::optional<bool> solid, climbable, one_way;

    // Fills the unset flags from `other`.
    [[nodiscard]] CollisionFlags with_defaults(const CollisionFlags& other) const;
};

// Takes the flags out of the properties. The class supplies the defaults.
CollisionFlags take_collision_flags(Properties& properties, const std::string& class_name);

}  // namespace helipad::formats::tiled
