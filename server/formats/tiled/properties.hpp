#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/model.hpp"

namespace helipad::formats::tiled {

// `folder` leads from the map's folder to that of the element's file, so that file properties start from the map.
Properties read_properties(const Fields& element, const std::filesystem::path& folder);

// About how many bytes a copy takes.
std::size_t weight_of(const Properties& properties);

// Calls `visit` with each reference to an object, which it may replace, and that object's id.
void for_each_reference(Properties& properties, const std::function<void(Properties&, std::uint64_t)>& visit);

// How something collides, as far as it says.
struct Traits {
    std::optional<bool> solid, climbable, one_way;

    // These, and the other's where these say nothing.
    [[nodiscard]] Traits over(const Traits& other) const;
};

// From the properties, which lose them, or else the class.
Traits take_traits(Properties& properties, const std::string& class_name);

}  // namespace helipad::formats::tiled
