#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/formats/import/level/level.hpp"
#include "server/formats/world_file/import_report.hpp"
#include "server/formats/world_file/parsing/json_keys.hpp"
#include "server/formats/world_file/world_draft.hpp"

// Merges imported levels into a world. Everything here throws InputError.
namespace helipad::formats {

// An imported level while it is being merged into a world.
struct LevelImport {
    std::optional<TomlTable> table;  // its [[import]], unless it is the whole world
    ImportedLevel level;
    bool has_explicit_plane = false;
    // Indices in the world, by the editor's names and node paths.
    NameRegistry::IndexMap planes, paths, layers, entities;
    std::map<std::size_t, std::size_t> entity_indices;  // in the world, by those in the level
    std::map<const Path*, std::shared_ptr<const Path>> renamed_paths;
    ImportReport report;

    [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const {
        return table ? table->find(key) : std::nullopt;
    }
    // Lists something as left out, with a warning.
    void skip(const SourceLocation& source, std::string why) {
        level.skipped.push_back({source, std::move(why), true});
    }
};

bool is_gltf(const std::filesystem::path& file);
bool is_tiled(const std::filesystem::path& file);
// Whether an importer reads such a file. Some are known only so that it can say what to do with them.
bool is_level(const std::filesystem::path& file);
// A text file that a level refers to, and that is no level itself.
bool is_level_text(const std::filesystem::path& file);
ImportedLevel import_level(const ImportRequest& request, FileSource& files);

// Both also add the plane that the importer chose.
LevelImport import_whole_world(const std::filesystem::path& file, WorldDraft& draft);
std::vector<LevelImport> read_imports(const TomlTable& root, WorldDraft& draft);

// Call each after reading the world file's own section of that kind, so that those keep their names.
void add_imported_paths(LevelImport& import, WorldDraft& draft);
void add_imported_layers(std::span<LevelImport> imports, WorldDraft& draft);
// Returns the source location of each entity that it added.
std::vector<const SourceLocation*> add_imported_entities(std::span<LevelImport> imports, WorldDraft& draft);
void add_imported_spawn_points(const LevelImport& import, WorldDraft& draft);
// Throws an error that lists every collider which the importers could not reproduce.
void require_all_colliders(std::span<const LevelImport> imports);
// Raises the warnings about what was skipped.
ImportReport finish_import(LevelImport& import, WorldDraft& draft);

// While it exists, references are resolved first by the import's own names, even if the world has renamed them.
class ImportScope {
public:
    ImportScope(const LevelImport& import, WorldDraft& draft);
    ImportScope(const ImportScope&) = delete;
    ImportScope& operator=(const ImportScope&) = delete;
    ~ImportScope();

private:
    WorldDraft& draft_;
};

}  // namespace helipad::formats
