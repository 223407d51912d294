#include "server/formats/import/godot/default_settings.hpp"

#include <algorithm>
#include <cmath>

#include "server/formats/import/godot/scene/metadata.hpp"

namespace helipad::formats::godot {
namespace {

constexpr double person_height = 1.8;
constexpr double person_width = 0.6;

double rounded(double number) {
    return std::round(number * 1000) / 1000;
}

// In pixels; 0 without tiles.
double tile_height(std::span<const TileMapLayer> layers) {
    const auto main = std::ranges::max_element(
        layers, {}, [](const TileMapLayer& map) { return std::pair(map.solid_cells, map.cells); });
    return main == layers.end() ? 0 : main->layer.tile_size.y;
}

// Positive for a view from the side, and negative for one from above.
int side_view_vote(const GodotNode& node) {
    if (node["motion_mode"].is(Variant::Type::number) && role_of(node) == NodeRole::character) return -1;
    if (node["one_way_collision"]) return 3;
    if (node["y_sort_enabled"] || node.type == "NavigationRegion2D") return -2;
    if (role_of(node) == NodeRole::rigid_body) return node["gravity_scale"].number(1) == 0 ? -1 : 1;
    return node.type.starts_with("Parallax") || role_of(node) == NodeRole::animatable_body ? 1 : 0;
}

// Both give the reason too.
std::pair<PlaneKind, std::string_view> guess_by_content(const GodotProject& project, const SceneHints& hints) {
    int most = 0;
    int least = 0;
    bool has_solids = false;
    for (const GodotNode* node : hints.nodes) {
        if (space_of(*node) == NodeSpace::three_d) continue;
        most = std::max(most, side_view_vote(*node));
        least = std::min(least, side_view_vote(*node));
        has_solids = has_solids || (is_body(role_of(*node)) && role_of(*node) != NodeRole::area);
    }
    std::size_t cells = 0;
    std::size_t solid_cells = 0;
    for (const TileMapLayer& map : hints.layers) {
        cells += map.cells;
        solid_cells += map.solid_cells;
        for (const Tile& tile : map.layer.tiles)
            if (tile.climbable || std::ranges::any_of(tile.polygons, &TilePolygon::one_way)) most = 3;
    }
    if (most + least != 0)
        return {most + least > 0 ? PlaneKind::wall : PlaneKind::floor, "its nodes are typical of that"};
    // Seen from above, most tiles are ground to walk over.
    if (solid_cells * 4 < cells || (!has_solids && solid_cells == 0))
        return {PlaneKind::floor, "little of it is solid"};
    if (project.has_input_action("up") && project.has_input_action("down"))
        return {PlaneKind::floor, "the project has actions for up and down"};
    return {PlaneKind::wall, "much of it is solid"};
}

std::pair<PlaneKind, std::string_view> guess_plane_kind(const ImportContext& context, const SceneHints& hints) {
    const GodotProject& project = context.project;
    const PropertyValue gravity = project.setting("physics", "2d/default_gravity");
    if (gravity.number(980) == 0 || project.setting("physics", "2d/default_gravity_vector").vec2({0, 1}) == Vec2{})
        return {PlaneKind::floor, "the project has no 2D gravity"};
    if (hints.player != nullptr && role_of(*hints.player) == NodeRole::character &&
        (*hints.player)["motion_mode"].integer(0) == 1)
        return {PlaneKind::floor, "the player's motion_mode is floating"};
    if (gravity) return {PlaneKind::wall, "the project sets its 2D gravity"};
    if (project.has_input_action("jump")) return {PlaneKind::wall, "the project has an action to jump"};

    return guess_by_content(project, hints);
}

double guess_scale(const SceneHints& hints, PlaneKind kind) {
    const bool wall = kind == PlaneKind::wall;
    if (hints.player_bounds) {
        const Vec3 size = hints.player_bounds->max - hints.player_bounds->min;
        return wall ? size.y / person_height : std::min(size.x, size.y) / person_width;
    }
    // From the side, a character fits a gap of one tile.
    const double tile = tile_height(hints.layers);
    return tile == 0 ? Plane{}.pixels_per_meter : wall ? tile / 2 : tile;
}

// Levels are drawn for a jump of about three tiles up and six across.
void set_side_view_defaults(const ImportContext& context, const SceneHints& hints, Json& settings) {
    const double scale = context.plane.pixels_per_meter;
    const double tile = tile_height(hints.layers) / scale;
    const Vec3 size = hints.player_bounds ? (hints.player_bounds->max - hints.player_bounds->min) / scale
                      : tile > 0          ? Vec3{0.4 * tile, 0.85 * tile, 0}
                                          : Vec3{person_width, person_height, 0};
    const double height = std::clamp(size.y, 0.2, 50.0);
    const double stride = tile > 0 ? std::clamp(tile, 0.6 * height, 1.5 * height) : height;
    const double rise = 3.25 * stride;
    const double pull = context.project.setting("physics", "2d/default_gravity").number(980) / scale;
    const double gravity = std::clamp(pull > 0 ? pull : 980 / scale, 1.0, std::min(1000.0, 99 * 99 / (2 * rise)));
    const double jump_speed = std::sqrt(2 * gravity * rise);
    const double walk_speed = std::min(6.5 * stride / (2 * jump_speed / gravity), 100.0);
    settings["gravity"] = rounded(-gravity);
    settings["character"] = {
        {"plane", context.plane.name},
        {"height", rounded(height)},
        {"radius", rounded(std::clamp(size.x / 2, 0.05, std::min(0.45 * height, 10.0)))},
        {"step_height", rounded(0.22 * height)},
        {"walk_speed", rounded(walk_speed)},
        {"jump_speed", rounded(jump_speed)},
        {"climb_speed", rounded(walk_speed / 2)},
    };
}

void set_3d_defaults(const ImportContext& context, const SceneHints& hints, Json& settings) {
    if (const PropertyValue gravity = context.project.setting("physics", "3d/default_gravity"))
        settings["gravity"] = -gravity.number(0);
    if (!hints.player_bounds || space_of(*hints.player) == NodeSpace::two_d) return;
    const Vec3 size = hints.player_bounds->max - hints.player_bounds->min;
    const double height = std::clamp(size.y, 0.2, 50.0);
    const double radius = std::clamp(std::min(size.x, size.z) / 2, 0.05, std::min(0.49 * height, 10.0));
    settings["character"] = {{"height", rounded(height)}, {"radius", rounded(radius)}};
    // As high a jump as under Earth's gravity.
    if (const double gravity = settings.value("gravity", 0.0); gravity < -9.81)
        settings["character"]["jump_speed"] = rounded(std::min(5 * std::sqrt(gravity / -9.81), 100.0));
}

}  // namespace

Plane choose_plane(ImportContext& context, const SceneHints& hints) {
    if (context.request.plane) return *context.request.plane;
    const GodotNode& root = context.tree.root();
    Plane plane{.name = context.request.file.stem().string()};
    const PropertyValue kind = root["metadata/plane"];
    const std::string word = lower_case(kind.text());
    if (kind && word != "wall" && word != "floor")
        kind.fail(R"(must be "wall" for a side view, or "floor" for one from above)");
    plane.kind = word == "wall" ? PlaneKind::wall : PlaneKind::floor;
    if (context.request.view) {
        plane.kind = *context.request.view;
    } else if (!kind) {
        const auto [guess, reason] = guess_plane_kind(context, hints);
        plane.kind = guess;
        context.level.plane_reason = explain_view(guess, reason, "the root node the metadata");
    }
    const PropertyValue scale = root["metadata/pixels_per_meter"];
    plane.pixels_per_meter = scale.number(std::clamp(rounded(guess_scale(hints, plane.kind)), 0.1, 10'000.0));
    if (plane.pixels_per_meter < 0.01 || plane.pixels_per_meter > 10'000) scale.fail("must be from 0.01 to 10,000");
    return plane;
}

void set_default_settings(ImportContext& context, const SceneHints& hints) {
    Json settings = Json::object();
    if (!hints.is_2d)
        set_3d_defaults(context, hints, settings);
    else if (context.plane.kind == PlaneKind::floor)
        settings["character"] = {{"jump_speed", 3}};  // too low to clear a wall
    else
        set_side_view_defaults(context, hints, settings);
    if (const PropertyValue slope = hints.player != nullptr ? (*hints.player)["floor_max_angle"] : PropertyValue{})
        settings["character"]["max_slope"] = rounded(std::clamp(slope.number(0), 0.1, 1.5));

    if (const GodotNode& root = context.tree.root(); !is_body(role_of(root)) && role_of(root) != NodeRole::tile_map) {
        Json own = metadata_of(context, root);
        own.erase("plane");
        own.erase("pixels_per_meter");
        settings.update(own, true);
    }
    context.level.settings = to_editor_keys(settings);
}

}  // namespace helipad::formats::godot
