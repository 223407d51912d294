#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/formats/json_keys.hpp"
#include "server/formats/level/level.hpp"
#include "server/formats/sections.hpp"
#include "server/formats/world_file.hpp"

// From the levels of editors to the things of a world. Everything here throws InputError.
namespace helipad::formats {

// A level on its way into a world.
struct Import {
    std::optional<Table> table;  // its [[import]], unless it is the whole world
    Level level;
    bool given_plane = false;
    // Where the world has the things that the editor knows by these names and places.
    Names::Positions planes, paths, layers, entities;
    std::map<const Path*, std::shared_ptr<const Path>> renamed_paths;
    ImportReport report;

    [[nodiscard]] std::optional<Value> find(std::string_view key) const {
        return table ? table->find(key) : std::nullopt;
    }
    // Lists something as left out, with a warning.
    void skip(const Source& source, std::string why) { level.skipped.push_back({source, std::move(why), true}); }
};

bool is_gltf(const std::filesystem::path& file);
bool is_tiled(const std::filesystem::path& file);
// Whether an importer reads such a file. Some are known only so that it can say what to do with them.
bool is_level(const std::filesystem::path& file);
Level import_level(const LevelRequest& request, FileSource& files);

// Each adds the plane that the importer chose.
Import import_whole_world(const std::filesystem::path& file, Draft& draft);
std::vector<Import> read_imports(const Table& root, Draft& draft);

// Each comes after the world file's own things of its kind, which keep their names.
void add_imported_paths(Import& import, Draft& draft);
void add_imported_layers(std::span<Import> imports, Draft& draft);
// Returns where each of those that it added comes from.
std::vector<const Source*> add_imported_entities(std::span<Import> imports, Draft& draft);
void add_imported_spawn_points(const Import& import, Draft& draft);
// Raises the warnings about what was skipped.
ImportReport finish_import(Import& import, Draft& draft);

// While it lives, references mean first the import's own things, whatever the world calls them.
class ImportScope {
public:
    ImportScope(const Import& import, Draft& draft);
    ImportScope(const ImportScope&) = delete;
    ImportScope& operator=(const ImportScope&) = delete;
    ~ImportScope();

private:
    Draft& draft_;
};

}  // namespace helipad::formats
