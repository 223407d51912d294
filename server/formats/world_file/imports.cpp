#include "server/formats/world_file/imports.hpp"

#include <set>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/formats/import/gltf/import.hpp"
#include "server/formats/import/godot/import.hpp"
#include "server/formats/import/tiled/import.hpp"
#include "server/formats/world_file/import_validation.hpp"
#include "server/formats/world_file/imported_names.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"

namespace helipad::formats {
namespace {

bool has_extension(const std::filesystem::path& file, WordList extensions) {
    return std::ranges::count(extensions, lower_case(file.extension().string())) > 0;
}

bool is_godot(const std::filesystem::path& file) {
    return has_extension(file, {".tscn", ".escn", ".scn", ".tres", ".res"});
}

bool same_placement(const Plane& a, const Plane& b) {
    return a.kind == b.kind && a.origin == b.origin && a.yaw == b.yaw && a.pixels_per_meter == b.pixels_per_meter;
}

void add_chosen_plane(LevelImport& import, WorldDraft& draft) {
    Plane& plane = *import.level.plane;
    const SourceLocation source{.file = import.report.file};
    validate_plane(source, plane);
    const std::string preferred = plane.name.empty() ? "map" : plane.name;
    std::vector<Plane>& planes = draft.world.planes;
    const auto same = [&](const Plane& other) { return other.name == preferred && same_placement(other, plane); };
    if (std::ranges::any_of(planes, same)) {
        plane.name = preferred;
    } else {
        if (planes.size() == max_planes) fail_at(source, fmt::format("is past the limit of {} planes", max_planes));
        plane.name = draft.planes.add_unique(preferred);
        planes.push_back(plane);
    }
    import.planes.emplace(preferred, draft.planes.index_of(plane.name));
}

LevelImport begin_import(const ImportRequest& request, WorldDraft& draft) {
    LevelImport import{.level = import_level(request, *draft.files), .has_explicit_plane = request.plane.has_value()};
    import.report.file = request.file;
    if (import.level.plane && !import.has_explicit_plane) add_chosen_plane(import, draft);
    import.report.plane = import.level.plane;
    if (import.level.plane) import.report.plane_reason = import.level.plane_reason;
    return import;
}

Vec3 read_scale(const TomlValue& value) {
    constexpr double least = 1e-6;
    const NumberRange range = plus_or_minus(1 / least);
    const Vec3 scale = value.is_list() ? parse_vec3(value, range) : Vec3{1, 1, 1} * parse_number(value, range);
    if (std::min({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)}) < least)
        value.fail("would leave nothing of the level; 1 keeps its size");
    return scale;
}

std::optional<sim::EntityKind> kind_implied_by(const TomlValue& keys) {
    if (const auto kind = keys.find("kind")) return sim::kind_named(lower_case(kind->text()));
    const auto climbable = keys.find("climbable");
    return climbable && climbable->boolean() ? std::optional(sim::EntityKind::solid) : std::nullopt;
}

// The importer needs these before there are any entities.
void read_early_entity_keys(const TomlValue& entities, ImportRequest& request) {
    for (const std::string_view name : entities.keys()) {
        const TomlValue keys = entities.find(name).value_or(entities);
        const auto kind = kind_implied_by(keys);
        if (kind && kind != sim::EntityKind::character) request.kinds.emplace_back(name, *kind);
        if (keys.find("follow") || keys.find("velocity") || keys.find("spin"))
            request.movements.emplace_back(name, true);
        if (const auto skip = keys.find("skip")) request.skips.emplace_back(name, skip->boolean());
    }
}

void read_early_layer_keys(const TomlValue& layers, Selections<LayerKeys>& selections) {
    for (const std::string_view name : layers.keys()) {
        const TomlValue keys = layers.find(name).value_or(layers);
        const auto flag = [&](std::string_view key) {
            const auto value = keys.find(key);
            return value ? std::optional(value->boolean()) : std::nullopt;
        };
        LayerKeys layer{flag("solid"), flag("climbable"), flag("one_way"), flag("skip")};
        if (const auto depth = keys.find("depth")) layer.depth = parse_number(*depth, {min_size, max_distance});
        selections.emplace_back(name, layer);
    }
}

// "wall" and "floor" choose only the view, unless a plane has that name.
void read_plane(const TomlValue& value, const WorldDraft& draft, ImportRequest& request) {
    const std::string_view name = value.text();
    if ((name == "wall" || name == "floor") && std::ranges::count(draft.world.planes, name, &Plane::name) == 0)
        request.view = name == "wall" ? PlaneKind::wall : PlaneKind::floor;
    else
        request.plane = draft.world.planes[draft.planes.find(value)];
}

ImportRequest read_request(const TomlTable& table, const WorldDraft& draft) {
    const TomlValue file = table.require("file");
    ImportRequest request{.file = resolve_file(file, draft, "a scene, a map or a glTF file")};
    if (!is_level(request.file))
        file.fail(in_quotes(file.text()) +
                  " is no .tscn, .scn, .tmx, .tmj, .glb or .gltf file; save or export it as one");
    if (const std::error_code error = draft.files->status(request.file).error)
        file.fail(fmt::format("{} cannot be read: {}", request.file.string(), error.message()));
    if (const auto plane = table.find("plane")) read_plane(*plane, draft, request);
    table.read("position", request.pose.position, plus_or_minus(max_distance));
    table.read("rotation", request.pose.rotation);
    if (const auto scale = table.find("scale")) request.scale = read_scale(*scale);
    if (const auto entities = table.find("entity"); entities && !entities->is_list())
        read_early_entity_keys(*entities, request);
    if (const auto layers = table.find("layer"); layers && !layers->is_list())
        read_early_layer_keys(*layers, request.layers);
    if (const auto tiles = table.find("tile"); tiles && !tiles->is_list()) read_early_layer_keys(*tiles, request.tiles);
    return request;
}

}  // namespace

bool is_gltf(const std::filesystem::path& file) {
    return has_extension(file, {".glb", ".gltf"});
}

bool is_tiled(const std::filesystem::path& file) {
    return has_extension(file, {".tmx", ".tmj", ".json", ".xml", ".tsx", ".tsj"});
}

bool is_level(const std::filesystem::path& file) {
    return is_godot(file) || is_tiled(file) || is_gltf(file);
}

bool is_level_text(const std::filesystem::path& file) {
    return has_extension(file, {".tx", ".tj", ".godot", ".import"});
}

ImportedLevel import_level(const ImportRequest& request, FileSource& files) {
    files.depend_on(request.file);
    const auto importer = is_gltf(request.file) ? import_gltf : (is_godot(request.file) ? import_godot : import_tiled);
    return importer(request, files);
}

LevelImport import_whole_world(const std::filesystem::path& file, WorldDraft& draft) {
    LevelImport import = begin_import({.file = file}, draft);
    if (const std::string why = LevelTotals().add(import.level); !why.empty()) fail_at({.file = file}, why);
    return import;
}

std::vector<LevelImport> read_imports(const TomlTable& root, WorldDraft& draft) {
    std::vector<LevelImport> imports;
    LevelTotals totals;
    for (const TomlValue& value : root.list("import", max_imports)) {
        const TomlTable table(value, {"file", "plane", "position", "rotation", "scale", "entity", "layer", "tile"});
        const ImportRequest request = read_request(table, draft);
        LevelImport& import = imports.emplace_back(begin_import(request, draft));
        import.table = table;
        import.report.scale = request.scale;
        if (const std::string why = totals.add(import.level); !why.empty()) value.fail(why);
        if (!import.level.plane)
            table.warn_if_present({"plane"}, "on a file without 2D content; use position, rotation and scale");
        if (import.level.plane)
            table.warn_if_present({"position", "rotation", "scale"},
                                  "on 2D content; give it a plane, which has an origin, a yaw and pixels_per_meter");
    }
    return imports;
}

void add_imported_paths(LevelImport& import, WorldDraft& draft) {
    std::vector<LevelPath>& paths = import.level.paths;
    std::set<const Path*> listed;
    for (const LevelPath& path : paths) listed.insert(path.path.get());
    for (const LevelEntity& entity : import.level.entities)
        if (entity.def.follow && listed.insert(entity.def.follow->path.get()).second)
            paths.push_back({entity.source, entity.def.follow->path});

    std::vector<ImportedName> imported_names;
    imported_names.reserve(paths.size());
    for (const auto& [source, path] : paths) imported_names.push_back({path->name, source});
    const std::vector<std::string> names = assign_names(imported_names, draft.paths, import.paths);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const auto& [source, path] = paths[i];
        validate_path(source, *path, draft);
        const auto named = std::make_shared<Path>(*path);
        named->name = names[i];
        if (named->plane && import.level.plane) named->plane->name = import.level.plane->name;
        import.renamed_paths[path.get()] = draft.world.paths.emplace_back(named);
    }
    import.report.paths = paths.size();
}

void add_imported_spawn_points(const LevelImport& import, WorldDraft& draft) {
    for (const auto& [source, point] : import.level.spawn_points) {
        validate_spawn_point(source, point, draft.world);
        draft.world.spawn_points.push_back(point);
    }
}

void require_all_colliders(std::span<const LevelImport> imports) {
    for (const LevelImport& import : imports) {
        std::vector<SkippedItem> colliders;
        std::ranges::copy_if(import.level.skipped, std::back_inserter(colliders), &SkippedItem::collides);
        if (colliders.empty()) continue;
        std::vector<std::string> entries;
        for (const SkippedGroup& group : group_by_reason(colliders)) {
            std::vector<std::string> places;
            for (const SkippedItem* item : group) places.push_back(item->source.place);
            entries.push_back(fmt::format("{} ({})", fmt::join(places, ", "), group.front()->why));
        }
        throw InputError(
            import.report.file, 0,
            fmt::format("Helipad cannot reproduce the colliders of {}. Either export the level from the dock of the "
                        "Godot addon, which has them exactly, or leave each out: give it the metadata `skip`, or write "
                        "`skip = true` under [import.entity.{}] in a world file",
                        fmt::join(entries, "; "), in_quotes(colliders.front().source.place)));
    }
}

ImportReport finish_import(LevelImport& import, WorldDraft& draft) {
    ImportReport report = std::move(import.report);
    report.spawn_points = import.level.spawn_points.size();
    report.skipped = std::move(import.level.skipped);
    for (const SkippedGroup& group : group_by_reason(report.skipped)) {
        const auto& [source, why, warning, collides] = *group.front();
        if (!warning) continue;
        const std::string others = group.size() > 1 ? fmt::format(" (and {} more)", group.size() - 1) : "";
        draft.warn(format_file_error(source.file, source.line, with_prefix(source.place + others, why)));
    }
    return report;
}

std::vector<SkippedGroup> group_by_reason(const std::vector<SkippedItem>& skipped) {
    std::map<std::pair<bool, std::string_view>, std::size_t> positions;
    std::vector<SkippedGroup> groups;
    for (const SkippedItem& item : skipped) {
        const auto [entry, is_new] = positions.try_emplace({item.warning, item.why}, groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(&item);
    }
    std::ranges::stable_partition(groups, [](const SkippedGroup& group) { return group.front()->warning; });
    return groups;
}

ImportScope::ImportScope(const LevelImport& import, WorldDraft& draft) : draft_(draft) {
    draft.planes.set_local_names(&import.planes);
    draft.paths.set_local_names(&import.paths);
    draft.tile_layers.set_local_names(&import.layers);
    draft.entities.set_local_names(&import.entities);
}

ImportScope::~ImportScope() {
    for (NameRegistry* names : {&draft_.planes, &draft_.paths, &draft_.tile_layers, &draft_.entities})
        names->set_local_names(nullptr);
}

}  // namespace helipad::formats
