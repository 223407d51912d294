#pragma once

#include <cstdint>

#include "server/formats/import/godot/scene/parser.hpp"

// Godot's binary resources: .scn, .res, .meshlib and the like.
namespace helipad::formats::godot {

// Gives the sections that the same file would have as text, without the properties of meshes, pictures and sounds.
// Check its inflated_size first. Throws InputError.
std::vector<FileSection> parse_binary(std::string_view bytes, const std::filesystem::path& file,
                                      std::size_t& parsed_bytes);

// As "uid://...". Empty if it has none, or if this start of the file cannot be read.
std::string binary_uid(std::string_view start);

}  // namespace helipad::formats::godot
