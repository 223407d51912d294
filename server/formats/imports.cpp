#include "server/formats/imports.hpp"

#include <set>
#include <system_error>

#include <fmt/format.h>

#include "server/formats/gltf/import.hpp"
#include "server/formats/godot/import.hpp"
#include "server/formats/imported_limits.hpp"
#include "server/formats/imported_names.hpp"
#include "server/formats/tiled/import.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

bool has_extension(const std::filesystem::path& file, Words extensions) {
    return std::ranges::count(extensions, lower_case(file.extension().string())) > 0;
}

bool is_godot(const std::filesystem::path& file) {
    return has_extension(file, {".tscn", ".escn", ".scn", ".tres", ".res"});
}

bool lie_alike(const Plane& a, const Plane& b) {
    return a.kind == b.kind && a.origin == b.origin && a.yaw == b.yaw && a.pixels_per_meter == b.pixels_per_meter;
}

void add_chosen_plane(Import& import, Draft& draft) {
    Plane& plane = *import.level.plane;
    const Source source{.file = import.report.file};
    vet_plane(source, plane);
    const std::string wish = plane.name.empty() ? "map" : plane.name;
    std::vector<Plane>& planes = draft.world.planes;
    const auto same = [&](const Plane& other) { return other.name == wish && lie_alike(other, plane); };
    if (std::ranges::any_of(planes, same)) {
        plane.name = wish;
    } else {
        if (planes.size() == max_planes) fail_at(source, fmt::format("is past the limit of {} planes", max_planes));
        plane.name = draft.planes.add_like(wish);
        planes.push_back(plane);
    }
    import.planes.emplace(wish, draft.planes.position_of(plane.name));
}

Import begin_import(const LevelRequest& request, Draft& draft) {
    Import import{.level = import_level(request, *draft.files), .given_plane = request.plane.has_value()};
    import.report.file = request.file;
    if (import.level.plane && !import.given_plane) add_chosen_plane(import, draft);
    import.report.plane = import.level.plane;
    return import;
}

Vec3 read_scale(const Value& value) {
    constexpr double least = 1e-6;
    const Range range = within(1 / least);
    const Vec3 scale = value.is_list() ? vec3_in(value, range) : Vec3{1, 1, 1} * number_in(value, range);
    if (std::min({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)}) < least)
        value.fail("would leave nothing of the level; 1 keeps its size");
    return scale;
}

std::optional<sim::Kind> kind_implied_by(const Value& keys) {
    if (const auto kind = keys.find("kind")) return sim::kind_named(lower_case(kind->text()));
    if (keys.find("follow") || keys.find("velocity") || keys.find("spin")) return sim::Kind::platform;
    return keys.find("climbable") ? std::optional(sim::Kind::solid) : std::nullopt;
}

void read_kinds(const Value& entities, LevelRequest& request) {
    for (const std::string_view name : entities.keys()) {
        const auto kind = kind_implied_by(entities.find(name).value_or(entities));
        if (kind && kind != sim::Kind::character) request.kinds.emplace(name, *kind);
    }
}

LevelRequest read_request(const Table& table, const Draft& draft) {
    const Value file = table.require("file");
    LevelRequest request{.file = file_in(file, draft, "a scene, a map or a glTF file")};
    if (!is_level(request.file))
        file.fail(in_quotes(file.text()) + " is no .tscn, .tmx, .tmj, .glb or .gltf file; save or export it as one");
    if (const std::error_code error = draft.files->status(request.file).error)
        file.fail(fmt::format("{} cannot be read: {}", request.file.string(), error.message()));
    if (const auto plane = table.find("plane")) request.plane = draft.world.planes[draft.planes.find(*plane)];
    table.read("position", request.pose.position, within(max_distance));
    table.read("rotation", request.pose.rotation);
    if (const auto scale = table.find("scale")) request.scale = read_scale(*scale);
    if (const auto entities = table.find("entity"); entities && !entities->is_list()) read_kinds(*entities, request);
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

Level import_level(const LevelRequest& request, FileSource& files) {
    files.depend_on(request.file);
    const auto importer = is_gltf(request.file) ? import_gltf : (is_godot(request.file) ? import_godot : import_tiled);
    return importer(request, files);
}

Import import_whole_world(const std::filesystem::path& file, Draft& draft) {
    Import import = begin_import({.file = file}, draft);
    if (const std::string why = LevelTotals().add(import.level); !why.empty()) fail_at({.file = file}, why);
    return import;
}

std::vector<Import> read_imports(const Table& root, Draft& draft) {
    std::vector<Import> imports;
    LevelTotals totals;
    for (const Value& value : root.list("import", max_imports)) {
        const Table table(value, {"file", "plane", "position", "rotation", "scale", "entity", "layer", "tile"});
        const LevelRequest request = read_request(table, draft);
        Import& import = imports.emplace_back(begin_import(request, draft));
        import.table = table;
        import.report.scale = request.scale;
        if (const std::string why = totals.add(import.level); !why.empty()) value.fail(why);
        if (!import.level.plane)
            table.unused({"plane"}, "on a file without 2D content; use position, rotation and scale");
        if (import.level.plane)
            table.unused({"position", "rotation", "scale"},
                         "on 2D content; give it a plane, which has an origin, a yaw and pixels_per_meter");
    }
    return imports;
}

void add_imported_paths(Import& import, Draft& draft) {
    std::vector<LevelPath>& paths = import.level.paths;
    std::set<const Path*> listed;
    for (const LevelPath& path : paths) listed.insert(path.path.get());
    for (const LevelEntity& entity : import.level.entities)
        if (entity.def.follow && listed.insert(entity.def.follow->path.get()).second)
            paths.push_back({entity.source, entity.def.follow->path});

    std::vector<Naming> namings;
    namings.reserve(paths.size());
    for (const auto& [source, path] : paths) namings.push_back({path->name, source.place});
    const std::vector<std::string> names = give_names(namings, draft.paths, import.paths);
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const auto& [source, path] = paths[i];
        vet_path(source, *path, draft);
        const auto named = std::make_shared<Path>(*path);
        named->name = names[i];
        if (named->plane && import.level.plane) named->plane->name = import.level.plane->name;
        import.renamed_paths[path.get()] = draft.world.paths.emplace_back(named);
    }
    import.report.paths = paths.size();
}

void add_imported_spawn_points(const Import& import, Draft& draft) {
    for (const auto& [source, point] : import.level.spawn_points) {
        vet_spawn_point(source, point, draft.world);
        draft.world.spawn_points.push_back(point);
    }
}

ImportReport finish_import(Import& import, Draft& draft) {
    ImportReport report = std::move(import.report);
    report.spawn_points = import.level.spawn_points.size();
    report.skipped = std::move(import.level.skipped);
    for (const SkippedGroup& group : grouped(report.skipped)) {
        const auto& [source, why, warning] = *group.front();
        if (!warning) continue;
        const std::string others = group.size() > 1 ? fmt::format(" (and {} more)", group.size() - 1) : "";
        draft.warn(located(source.file, source.line, about_place(source.place + others, why)));
    }
    return report;
}

std::vector<SkippedGroup> grouped(const std::vector<Skipped>& skipped) {
    std::map<std::pair<bool, std::string_view>, std::size_t> positions;
    std::vector<SkippedGroup> groups;
    for (const Skipped& item : skipped) {
        const auto [entry, is_new] = positions.try_emplace({item.warning, item.why}, groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(&item);
    }
    std::ranges::stable_partition(groups, [](const SkippedGroup& group) { return group.front()->warning; });
    return groups;
}

ImportScope::ImportScope(const Import& import, Draft& draft) : draft_(draft) {
    draft.planes.prefer(&import.planes);
    draft.paths.prefer(&import.paths);
    draft.tile_layers.prefer(&import.layers);
    draft.entities.prefer(&import.entities);
}

ImportScope::~ImportScope() {
    for (Names* names : {&draft_.planes, &draft_.paths, &draft_.tile_layers, &draft_.entities}) names->prefer(nullptr);
}

}  // namespace helipad::formats
