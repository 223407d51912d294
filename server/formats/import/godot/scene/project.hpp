#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "server/base/file_source.hpp"
#include "server/formats/import/godot/scene/properties.hpp"
#include "server/formats/import/level/level.hpp"

namespace helipad::formats::godot {

// The files that a scene refers to, each read once and only when it is needed.
class GodotProject {
public:
    GodotProject(const std::filesystem::path& scene, FileSource& files, ImportedLevel& level);

    [[nodiscard]] FileSource& files() const { return files_; }
    [[nodiscard]] const ResourceFile& scene() const { return *scene_; }
    // A setting in project.godot.
    [[nodiscard]] PropertyValue setting(std::string_view section, std::string_view key) const;
    [[nodiscard]] bool has_input_action(std::string_view part_of_name) const;

    // Where the file of an ExtResource is, or should be. Empty for a SubResource.
    std::filesystem::path path_of(PropertyValue reference);
    [[nodiscard]] std::string res_path_of(const std::filesystem::path& path) const;
    // A model is opened as the scene that Godot makes of it.
    const ResourceFile& open(const std::filesystem::path& path);
    // Nothing if the reference is null or its file is missing. Throws InputError for a file that cannot be read.
    std::optional<GodotObject> resource(PropertyValue reference);

    // Notes a file that the scene needs, though it may be missing or never read.
    void add_dependency(const std::filesystem::path& path) { dependencies_.push_back(path); }
    // Call it last: in the digest of a world's files, unread files come after those that were read.
    void report_dependencies();

private:
    void read_settings(const std::filesystem::path& path);
    void count_bytes(const ResourceFile& file, std::size_t bytes);
    void read_text(ResourceFile& file, const std::string& text);
    void read_binary(ResourceFile& file, std::string_view bytes);
    void read_model(ResourceFile& file);
    bool read_imported_scene(ResourceFile& file, std::string_view written);
    std::filesystem::path resolve(std::string_view written, const ResourceFile& file);
    std::optional<std::filesystem::path> find_moved_file(const std::filesystem::path& path, std::string_view uid);
    std::filesystem::path guess_root(const std::filesystem::path& relative);

    FileSource& files_;
    ImportedLevel& level_;
    std::filesystem::path folder_;  // the scene's
    std::optional<std::filesystem::path> root_;
    bool guessed_root_ = false;
    ResourceFile settings_;
    const ResourceFile* scene_ = nullptr;
    std::map<std::filesystem::path, ResourceFile> opened_;
    std::vector<std::filesystem::path> dependencies_;
    std::map<const FileSection*, std::filesystem::path> paths_;
    std::optional<std::map<std::string, std::filesystem::path, std::less<>>> uids_;
    std::size_t text_bytes_ = 0;
    std::size_t parsed_bytes_ = 0;
};

}  // namespace helipad::formats::godot
