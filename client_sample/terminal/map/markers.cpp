#include <algorithm>
#include <array>
#include <numbers>

#include <fmt/format.h>

#include "client_sample/terminal/map/map.hpp"

namespace helipad::terminal {
namespace {

using client::SceneEntity;

constexpr Rgb target_color = 0x7dff8a;
constexpr Rgb mob_color = 0xff6b6b;
constexpr Rgb player_color = 0x7fdcff;
constexpr Rgb vehicle_color = 0xffd75f;
constexpr Rgb platform_color = 0xd8e2e8;

struct Bearing {
    const char* arrow;
    ScreenPos step;
};

const Bearing& bearing_of(double yaw) {
    static constexpr std::array<Bearing, 8> bearings{{{"↑", {0, -1}},
                                                      {"↖", {-1, -1}},
                                                      {"←", {-1, 0}},
                                                      {"↙", {-1, 1}},
                                                      {"↓", {0, 1}},
                                                      {"↘", {1, 1}},
                                                      {"→", {1, 0}},
                                                      {"↗", {1, -1}}}};
    return bearings[static_cast<std::size_t>(std::lround(yaw / (std::numbers::pi / 4))) % bearings.size()];
}

// The entities that get a label: other players on foot, helicopters and platforms.
struct Landmark {
    const SceneEntity* entity;
    Rgb color;
    double metres;
    Vec3 offset;  // on the map
};

std::vector<Landmark> landmarks_by_distance(const PlayerContext& context, const Viewport& viewport) {
    std::vector<Landmark> landmarks;
    for (const SceneEntity& entity : context.scene.entities) {
        if (&entity == &context.self || &entity == &context.body || entity.description->has_parent()) continue;
        const Vec3 offset =
            horizontal(viewport.to_map().rotation * (entity.pose.position - context.body.pose.position));
        const double metres = length(offset);
        const std::string& kind = entity.description->kind();
        if (kind == "character") landmarks.push_back({&entity, player_color, metres, offset});
        if (is_vehicle(entity)) landmarks.push_back({&entity, vehicle_color, metres, offset});
        if (kind == "platform" && !is_vehicle(entity)) landmarks.push_back({&entity, platform_color, metres, offset});
    }
    std::ranges::stable_sort(landmarks, {}, &Landmark::metres);
    return landmarks;
}

// From the side it is a character's head, as its feet are on the edge of the floor.
ScreenPos marker_pos(const SceneEntity& entity, const Viewport& viewport) {
    const bool upright = viewport.is_side_view() && entity.description->kind() == "character";
    return viewport.screen_pos_of(entity.pose.position + up_axis * (upright ? entity.shape.height * 0.8 : 0));
}

// From the side, a character reaches from its head down to its feet.
void draw_figure(Canvas& canvas, const SceneEntity& character, const Viewport& viewport, Rgb color) {
    if (!viewport.is_side_view() || character.seat) return;
    const int feet = viewport.screen_pos_of(character.pose.position + up_axis * viewport.metres_per_column()).row;
    for (ScreenPos pos = marker_pos(character, viewport); ++pos.row <= std::min(feet, canvas.rows());) {
        canvas.write(pos, pos.row == feet ? "A" : "|", color);
    }
}

void draw_self(Canvas& canvas, const PlayerContext& context, const Viewport& viewport) {
    const ScreenPos pos = marker_pos(context.body, viewport);
    if (!canvas.contains(pos)) return;
    canvas.at(pos) = {"@", black, white, true};
    draw_figure(canvas, context.self, viewport, white);
    const Vec3 facing = viewport.to_map().rotation * (context.body.pose.rotation * forward_axis);
    if (viewport.is_side_view() && std::abs(facing.x) < 0.5) return;
    const Bearing& bearing =
        bearing_of(viewport.is_side_view() ? yaw_towards({facing.x, 0, 0}) : yaw_of(context.body.pose.rotation));
    const ScreenPos ahead{pos.column + bearing.step.column, pos.row + bearing.step.row};
    // A ladder is what one walks up to, so the arrow does not hide it.
    if (canvas.contains(ahead) && canvas.at(ahead).text != "H") canvas.write(ahead, bearing.arrow, white);
}

// Centred, because a name to one side would seem to belong to the neighbour.
void draw_name(Canvas& canvas, ScreenPos pos, const Landmark& landmark) {
    const std::string name = display_name(*landmark.entity);
    for (const int shift : {1, -1, 2, -2}) {
        if (canvas.write({pos.column - text_width(name) / 2, pos.row + shift}, name, landmark.color)) return;
    }
}

// On the canvas's edge, where the line to the landmark leaves it.
void draw_pointer(Canvas& canvas, const Landmark& landmark) {
    const Vec3 offset = landmark.offset;
    const std::string text = fmt::format("{} {} {:.0f} m", bearing_of(yaw_towards(offset)).arrow,
                                         display_name(*landmark.entity), landmark.metres);
    const int width = text_width(text);
    const double reach = std::max(std::abs(offset.x) / canvas.columns(), std::abs(offset.z) / (2 * canvas.rows()));
    if (width > canvas.columns() || reach <= 0) return;
    const int column = static_cast<int>((canvas.columns() + offset.x / reach - width) / 2);
    const int row = std::clamp(static_cast<int>((canvas.rows() + offset.z / (2 * reach)) / 2), 0, canvas.rows() - 1);
    for (const int shift : {0, 1, -1, 2, -2}) {
        if (canvas.write({std::clamp(column, 0, canvas.columns() - width), row + shift}, text, landmark.color)) return;
    }
}

// Points to the nearest few decks and players, and to a helicopter if the player is on foot.
void draw_pointers(Canvas& canvas, const PlayerContext& context, const std::vector<Landmark>& off_screen) {
    const SceneEntity* vehicle =
        context.seated() ? nullptr : nearest_free_vehicle(context.scene, context.self.pose.position);
    int platforms = 4;
    int players = 2;
    for (const Landmark& landmark : off_screen) {
        const std::string& kind = landmark.entity->description->kind();
        if (landmark.entity == vehicle || (kind == "platform" && platforms-- > 0) ||
            (kind == "character" && players-- > 0)) {
            draw_pointer(canvas, landmark);
        }
    }
}

}  // namespace

void draw_markers(Canvas& canvas, const PlayerContext& context, const Viewport& viewport, std::optional<Vec3> target) {
    if (canvas.columns() == 0 || canvas.rows() == 0) return;
    // Nothing is written over, so what matters most comes first.
    draw_self(canvas, context, viewport);
    if (target) canvas.write(viewport.screen_pos_of(*target), "+", target_color);
    for (const SceneEntity& entity : context.scene.entities) {
        const std::string& kind = entity.description->kind();
        if (kind == "character" && &entity != &context.self) {
            canvas.write(marker_pos(entity, viewport), "@", player_color);
            draw_figure(canvas, entity, viewport, player_color);
        } else if (kind == "mob" && !is_water(entity) && !entity.description->has_parent()) {
            canvas.write(viewport.screen_pos_of(entity.pose.position), "*", mob_color);
        }
    }

    std::vector<Landmark> on_screen;
    std::vector<Landmark> off_screen;
    for (const Landmark& landmark : landmarks_by_distance(context, viewport)) {
        (canvas.contains(viewport.screen_pos_of(landmark.entity->pose.position)) ? on_screen : off_screen)
            .push_back(landmark);
    }
    draw_pointers(canvas, context, off_screen);
    constexpr std::size_t max_names = 12;
    on_screen.resize(std::min(on_screen.size(), max_names));
    for (const Landmark& landmark : on_screen) draw_name(canvas, marker_pos(*landmark.entity, viewport), landmark);
}

}  // namespace helipad::terminal
