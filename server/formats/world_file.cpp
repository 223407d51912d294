#include "server/formats/world_file.hpp"

#include <fmt/format.h>

#include "protocol/disk_files.hpp"
#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"
#include "server/formats/editor_table.hpp"
#include "server/formats/entity.hpp"
#include "server/formats/imports.hpp"
#include "server/formats/playable.hpp"

namespace helipad::formats {
namespace {

constexpr std::size_t max_imported_warnings = 100;

constexpr std::array<std::string_view, 14> level_setting_keys{
    "name",           "tick_rate",   "snapshot_rate", "gravity", "seed",      "interest_radius", "max_players",
    "max_spectators", "kill_height", "world_radius",  "limits",  "character", "script",          "settings"};

// Comes first, since a later format may have keys that this one does not know.
void check_format(const Value& root) {
    const auto format = root.find("format");
    if (format && format->whole_number() != 1)
        format->fail(fmt::format("this version of Helipad reads format 1, not {}", format->whole_number()));
}

// The first level that the world file has not put on a plane of its own says what the file leaves unsaid.
OpenBounds read_all_settings(const Table& root, std::span<const Import> imports, Draft& draft) {
    sim::WorldDef& world = draft.world;
    const auto lead = std::ranges::find(imports, false, &Import::given_plane);
    OpenBounds open;
    const auto read = [&](const Table& table) {
        world.character = {};
        read_settings(table, draft);
        read_world_script(table, draft);
        open = {.kill_height = !table.find("kill_height"), .world_radius = !table.find("world_radius")};
    };
    world.name = "world";
    if (lead == imports.end()) {
        read(root);
        return open;
    }
    const Source source{.file = lead->report.file};
    const ImportScope scope(*lead, draft);
    if (const std::string stem = source.file.stem().string(); !stem.empty()) world.name = mended_name(stem);
    const std::string game_keys =
        read_editor_keys(source, lead->level.settings, level_setting_keys, {&root, 1}, draft, read);
    if (world.script) world.data = merged_data(with_game_keys(source, "", game_keys, draft), world.data);
    const std::optional<Plane>& plane = lead->level.plane;
    if (!world.character.plane && plane && plane->kind == PlaneKind::wall) world.character.plane = plane;
    return open;
}

LoadedWorld assemble(Document& document, const Table& root, std::vector<Import> imports, Draft& draft) {
    const OpenBounds open = read_all_settings(root, imports, draft);
    read_paths(root, draft);
    for (Import& import : imports) add_imported_paths(import, draft);
    read_tile_layers(root, draft);
    add_imported_layers(imports, draft);
    read_entities(root, imports, draft);
    add_grounds(imports, draft);
    fit_bounds(imports, open, draft.world);
    read_spawn_points(root, draft.world);
    supply_spawn_points(imports, draft);
    if (draft.world.spawn_points.empty() && draft.world.kill_height > 0)
        root.blame("kill_height").fail("is above the origin, where players start; lower it, or add a [[spawn_point]]");
    read_spawners(root, draft);
    read_templates(root, draft);

    LoadedWorld loaded{
        .def = std::move(draft.world), .warnings = document.warnings(), .files = draft.files->dependencies()};
    for (Import& import : imports) loaded.imports.push_back(finish_import(import, draft));
    std::ranges::move(draft.warnings, std::back_inserter(loaded.warnings));
    if (draft.warnings_left_out > 0)
        loaded.warnings.push_back(located(root.value().file(), 0,
                                          fmt::format("and {} more warnings about imports", draft.warnings_left_out)));
    return loaded;
}

LoadedWorld read_world(std::string_view text, const std::filesystem::path& file, FileSource& files) {
    Document document(text, file);
    if (document.root().keys().empty())
        throw InputError(file, 1, "the file has no keys; a world needs at least one, such as name = \"my world\"");
    check_format(document.root());
    const Table root(document.root(), root_keys);
    Draft draft{.files = &files};
    read_planes(root, draft);
    return assemble(document, root, read_imports(root, draft), draft);
}

LoadedWorld read_level(const std::filesystem::path& file, FileSource& files) {
    Document blank(Source{.file = file}, "");
    Draft draft{.files = &files};
    std::vector<Import> imports;
    imports.push_back(import_whole_world(file, draft));
    return assemble(blank, Table(blank.root(), root_keys), std::move(imports), draft);
}

// What an entity may refer to, without the cells and entities themselves.
Draft outline_of(const sim::WorldDef& world, bool with_entities) {
    Draft draft;
    draft.world = {.kill_height = world.kill_height,
                   .world_radius = world.world_radius,
                   .planes = world.planes,
                   .paths = world.paths};
    for (const Plane& plane : world.planes) draft.planes.add_like(plane.name);
    for (const auto& path : world.paths) draft.paths.add_like(path->name);
    for (const TileLayer& layer : world.tile_layers)
        draft.world.tile_layers.push_back({draft.tile_layers.add_like(layer.name), layer.plane, layer.tile_size});
    if (with_entities)
        for (const sim::EntityDef& entity : world.entities) draft.entities.add_like(entity.name);
    return draft;
}

}  // namespace

void Draft::warn(std::string warning) {
    if (warnings.size() < max_imported_warnings) {
        warnings.push_back(std::move(warning));
    } else {
        ++warnings_left_out;
    }
}

LoadedWorld load_world(const std::filesystem::path& file, FileSource& files) {
    return is_level(file) ? read_level(file, files) : read_world(files.read_text(file, max_world_bytes), file, files);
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
    return read_world(decode_text(std::string(toml), file), file, disk);
}

sim::EntityDef parse_entity(std::string_view json, const sim::WorldDef& world) {
    Document document(Source{.file = "entity"}, json);
    const Table table = entity_table(document.root());
    if (const auto parent = table.find("parent")) parent->fail("only a world file makes parts; remove this key");
    Draft draft = outline_of(world, table.find("face_movement").has_value());
    sim::EntityDef entity = read_lone_entity(table, draft, sim::Kind::solid);
    entity.name = name_of(entity.kind);
    table.read_name("name", entity.name);
    return entity;
}

}  // namespace helipad::formats
