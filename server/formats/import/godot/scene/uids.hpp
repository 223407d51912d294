#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "server/base/file_source.hpp"

// The ids by which Godot finds a file that has been moved.
namespace helipad::formats::godot {

// Of a scene, a resource or a model, as "uid://...". Empty if it has none.
std::string uid_of(FileSource& files, const std::filesystem::path& file);

// The files of a project by their ids, relative to its root.
std::map<std::string, std::filesystem::path, std::less<>> find_uids(FileSource& files,
                                                                    const std::filesystem::path& root);

}  // namespace helipad::formats::godot
