#pragma once

#include "server/formats/import/godot/scene/parser.hpp"

namespace helipad::formats::godot {

// Adds a section for each node in a binary scene's `_bundled` dictionary. Throws InputError.
void unpack_scene(const Variant& bundle, const std::filesystem::path& file, std::size_t& parsed_bytes,
                  std::vector<FileSection>& sections);

}  // namespace helipad::formats::godot
