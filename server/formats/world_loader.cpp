#include "server/formats/world_loader.hpp"

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/level_defaults.hpp"
#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/imports.hpp"
#include "server/formats/world_file/read_controllers.hpp"
#include "server/formats/world_file/read_entity.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_imported_warnings = 100;

constexpr std::array<std::string_view, 15> level_setting_keys{
    "name",        "tick_rate",      "snapshot_rate", "gravity",      "seed",   "interest_radius",
    "max_players", "max_spectators", "kill_height",   "world_radius", "limits", "character",
    "script",      "settings",       "max_rewind"};

// Comes first, since a later format may have keys that this one does not know.
void check_format(const TomlValue& root) {
    const auto format = root.find("format");
    if (format && format->integer() != 1)
        format->fail(fmt::format("this version of Helipad reads format 1, not {}", format->integer()));
}

// Settings that the world file omits come from the first imported level that has no explicit plane.
UnsetBounds read_all_settings(const TomlTable& root, std::span<const LevelImport> imports, WorldDraft& draft) {
    sim::WorldDef& world = draft.world;
    const auto main_import = std::ranges::find(imports, false, &LevelImport::has_explicit_plane);
    UnsetBounds unset;
    const auto read = [&](const TomlTable& table) {
        world.character = {};
        read_settings(table, draft);
        read_world_script(table, draft);
        unset = {.kill_height = !table.find("kill_height"), .world_radius = !table.find("world_radius")};
    };
    world.name = "world";
    if (main_import == imports.end()) {
        read(root);
        return unset;
    }
    const SourceLocation source{.file = main_import->report.file};
    const ImportScope scope(*main_import, draft);
    if (const std::string stem = source.file.stem().string(); !stem.empty()) world.name = sanitized_name(stem);
    const std::string game_keys =
        read_editor_keys(source, main_import->level.settings, level_setting_keys, {&root, 1}, draft, read);
    if (world.script) world.data = merged_data(with_game_keys(source, "", game_keys, draft), world.data);
    const std::optional<Plane>& plane = main_import->level.plane;
    if (!world.character.plane && plane && plane->kind == PlaneKind::wall) world.character.plane = plane;
    return unset;
}

LoadedWorld build_world(TomlDocument& document, const TomlTable& root, std::vector<LevelImport> imports,
                        WorldDraft& draft) {
    if (!draft.may_lack_colliders) require_all_colliders(imports);
    const UnsetBounds unset = read_all_settings(root, imports, draft);
    read_paths(root, draft);
    for (LevelImport& import : imports) add_imported_paths(import, draft);
    read_tile_layers(root, draft);
    add_imported_layers(imports, draft);
    read_entities(root, imports, draft);
    add_grounds(imports, draft);
    fit_bounds(imports, unset, draft.world);
    read_spawners(root, draft);
    read_templates(root, draft);
    separate_characters(imports, draft);
    read_spawn_points(root, draft.world);
    ensure_spawn_points(imports, draft);
    warn_of_missing_ground(imports, draft);
    if (draft.world.spawn_points.empty() && draft.world.kill_height > 0)
        root.value_or_table("kill_height")
            .fail("is above the origin, where players start; lower it, or add a [[spawn_point]]");
    read_joints(root, imports, draft);
    load_controllers(draft.world);

    LoadedWorld loaded{
        .def = std::move(draft.world), .warnings = document.warnings(), .files = draft.files->dependencies()};
    for (LevelImport& import : imports) loaded.imports.push_back(finish_import(import, draft));
    std::ranges::move(draft.warnings, std::back_inserter(loaded.warnings));
    if (draft.omitted_warnings > 0)
        loaded.warnings.push_back(format_file_error(
            root.value().file(), 0, fmt::format("and {} more warnings about imports", draft.omitted_warnings)));
    return loaded;
}

LoadedWorld read_world(std::string_view text, const std::filesystem::path& file, WorldDraft draft) {
    TomlDocument document(text, file);
    if (document.root().keys().empty())
        throw InputError(file, 1, "the file has no keys; a world needs at least one, such as name = \"my world\"");
    check_format(document.root());
    const TomlTable root(document.root(), root_keys);
    read_planes(root, draft);
    return build_world(document, root, read_imports(root, draft), draft);
}

LoadedWorld read_level(const std::filesystem::path& file, WorldDraft draft) {
    TomlDocument blank(SourceLocation{.file = file}, "");
    std::vector<LevelImport> imports;
    imports.push_back(import_whole_world(file, draft));
    return build_world(blank, TomlTable(blank.root(), root_keys), std::move(imports), draft);
}

// A draft with only the names that an entity may refer to, without the cells and entities themselves.
WorldDraft draft_for_references(const sim::WorldDef& world, bool with_entities) {
    WorldDraft draft;
    draft.world = {.kill_height = world.kill_height,
                   .world_radius = world.world_radius,
                   .planes = world.planes,
                   .paths = world.paths};
    for (const Plane& plane : world.planes) draft.planes.add_unique(plane.name);
    for (const auto& path : world.paths) draft.paths.add_unique(path->name);
    for (const TileLayer& layer : world.tile_layers)
        draft.world.tile_layers.push_back({draft.tile_layers.add_unique(layer.name), layer.plane, layer.tile_size});
    if (with_entities)
        for (const sim::EntityDef& entity : world.entities) draft.entities.add_unique(entity.name);
    return draft;
}

}  // namespace

void WorldDraft::warn(std::string warning) {
    if (warnings.size() < max_imported_warnings) {
        warnings.push_back(std::move(warning));
    } else {
        ++omitted_warnings;
    }
}

LoadedWorld load_world(const std::filesystem::path& file, FileSource& files, MissingColliders missing) {
    WorldDraft draft{.files = &files, .may_lack_colliders = missing == MissingColliders::warn};
    if (is_level(file)) return read_level(file, std::move(draft));
    return read_world(files.read_text(file, max_world_bytes), file, std::move(draft));
}

LoadedWorld load_world(const std::filesystem::path& file) {
    DiskFiles disk;
    return load_world(file, disk);
}

LoadedWorld parse_world(std::string_view toml, const std::filesystem::path& file) {
    if (toml.size() > max_world_bytes)
        throw InputError(file, 0, fmt::format("the world is larger than the limit of {} bytes", max_world_bytes));
    DiskFiles disk;
    disk.depend_on(file);
    return read_world(decode_text(std::string(toml), file), file, {.files = &disk});
}

sim::EntityDef parse_entity(std::string_view json, const sim::WorldDef& world) {
    TomlDocument document(SourceLocation{.file = "entity"}, json);
    const TomlTable table = entity_table(document.root());
    if (const auto parent = table.find("parent")) parent->fail("only a world file makes parts; remove this key");
    WorldDraft draft = draft_for_references(world, table.find("face_movement").has_value());
    sim::EntityDef entity = read_runtime_entity(table, draft, sim::EntityKind::solid);
    entity.name = name_of(entity.kind);
    table.read_name("name", entity.name);
    return entity;
}

}  // namespace helipad::formats
