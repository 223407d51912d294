#include <algorithm>
#include <array>
#include <numbers>

#include <fmt/format.h>

#include "client_sample/terminal/map.hpp"

namespace helipad::terminal {
namespace {

using client::SceneEntity;

constexpr Rgb mark_color = 0x7dff8a;
constexpr Rgb mob_color = 0xff6b6b;
constexpr Rgb player_color = 0x7fdcff;
constexpr Rgb vehicle_color = 0xffd75f;
constexpr Rgb platform_color = 0xd8e2e8;

struct Bearing {
    const char* arrow;
    Spot step;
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

// What is worth a name: other players on foot, helicopters and platforms.
struct Landmark {
    const SceneEntity* entity;
    Rgb color;
    double metres;
    Vec3 way;  // on the map
};

std::vector<Landmark> landmarks_by_distance(const Situation& situation, const Viewport& viewport) {
    std::vector<Landmark> landmarks;
    for (const SceneEntity& entity : situation.scene.entities) {
        if (&entity == &situation.self || &entity == &situation.body || entity.description->has_parent()) continue;
        const Vec3 way = level(viewport.to_map().rotation * (entity.pose.position - situation.body.pose.position));
        const double metres = length(way);
        const std::string& kind = entity.description->kind();
        if (kind == "character") landmarks.push_back({&entity, player_color, metres, way});
        if (is_vehicle(entity)) landmarks.push_back({&entity, vehicle_color, metres, way});
        if (kind == "platform" && !is_vehicle(entity)) landmarks.push_back({&entity, platform_color, metres, way});
    }
    std::ranges::stable_sort(landmarks, {}, &Landmark::metres);
    return landmarks;
}

// From the side it is a character's head, as its feet are on the edge of the floor.
Spot spot_of(const SceneEntity& entity, const Viewport& viewport) {
    const bool upright = viewport.side_on() && entity.description->kind() == "character";
    return viewport.spot_of(entity.pose.position + up_axis * (upright ? entity.shape.height * 0.8 : 0));
}

// From the side, a character reaches from its head down to its feet.
void draw_figure(Picture& picture, const SceneEntity& character, const Viewport& viewport, Rgb color) {
    if (!viewport.side_on() || character.seat) return;
    const int feet = viewport.spot_of(character.pose.position + up_axis * viewport.metres_per_column()).row;
    for (Spot spot = spot_of(character, viewport); ++spot.row <= std::min(feet, picture.rows());) {
        picture.write(spot, spot.row == feet ? "A" : "|", color);
    }
}

void draw_self(Picture& picture, const Situation& situation, const Viewport& viewport) {
    const Spot spot = spot_of(situation.body, viewport);
    if (!picture.contains(spot)) return;
    picture.at(spot) = {"@", black, white, true};
    draw_figure(picture, situation.self, viewport, white);
    const Vec3 facing = viewport.to_map().rotation * (situation.body.pose.rotation * forward_axis);
    if (viewport.side_on() && std::abs(facing.x) < 0.5) return;
    const Bearing& bearing =
        bearing_of(viewport.side_on() ? yaw_towards({facing.x, 0, 0}) : yaw_of(situation.body.pose.rotation));
    const Spot ahead{spot.column + bearing.step.column, spot.row + bearing.step.row};
    // A ladder is what one walks up to, so the arrow does not hide it.
    if (picture.contains(ahead) && picture.at(ahead).text != "H") picture.write(ahead, bearing.arrow, white);
}

// Centred, because a name to one side would seem to belong to the neighbour.
void draw_name(Picture& picture, Spot spot, const Landmark& landmark) {
    const std::string name = name_of(*landmark.entity);
    for (const int shift : {1, -1, 2, -2}) {
        if (picture.write({spot.column - width_of(name) / 2, spot.row + shift}, name, landmark.color)) return;
    }
}

// On the picture's edge, where the line to the landmark leaves it.
void draw_pointer(Picture& picture, const Landmark& landmark) {
    const Vec3 way = landmark.way;
    const std::string text =
        fmt::format("{} {} {:.0f} m", bearing_of(yaw_towards(way)).arrow, name_of(*landmark.entity), landmark.metres);
    const int width = width_of(text);
    const double reach = std::max(std::abs(way.x) / picture.columns(), std::abs(way.z) / (2 * picture.rows()));
    if (width > picture.columns() || reach <= 0) return;
    const int column = static_cast<int>((picture.columns() + way.x / reach - width) / 2);
    const int row = std::clamp(static_cast<int>((picture.rows() + way.z / (2 * reach)) / 2), 0, picture.rows() - 1);
    for (const int shift : {0, 1, -1, 2, -2}) {
        if (picture.write({std::clamp(column, 0, picture.columns() - width), row + shift}, text, landmark.color))
            return;
    }
}

// To a helicopter for one who walks, and to the nearest few decks and players.
void draw_pointers(Picture& picture, const Situation& situation, const std::vector<Landmark>& unseen) {
    const SceneEntity* vehicle =
        situation.seated() ? nullptr : nearest_free_vehicle(situation.scene, situation.self.pose.position);
    int platforms = 4;
    int players = 2;
    for (const Landmark& landmark : unseen) {
        const std::string& kind = landmark.entity->description->kind();
        if (landmark.entity == vehicle || (kind == "platform" && platforms-- > 0) ||
            (kind == "character" && players-- > 0)) {
            draw_pointer(picture, landmark);
        }
    }
}

}  // namespace

void draw_markers(Picture& picture, const Situation& situation, const Viewport& viewport, std::optional<Vec3> mark) {
    if (picture.columns() == 0 || picture.rows() == 0) return;
    // Nothing is written over, so what matters most comes first.
    draw_self(picture, situation, viewport);
    if (mark) picture.write(viewport.spot_of(*mark), "+", mark_color);
    for (const SceneEntity& entity : situation.scene.entities) {
        const std::string& kind = entity.description->kind();
        if (kind == "character" && &entity != &situation.self) {
            picture.write(spot_of(entity, viewport), "@", player_color);
            draw_figure(picture, entity, viewport, player_color);
        } else if (kind == "mob" && !is_water(entity) && !entity.description->has_parent()) {
            picture.write(viewport.spot_of(entity.pose.position), "*", mob_color);
        }
    }

    std::vector<Landmark> seen;
    std::vector<Landmark> unseen;
    for (const Landmark& landmark : landmarks_by_distance(situation, viewport)) {
        (picture.contains(viewport.spot_of(landmark.entity->pose.position)) ? seen : unseen).push_back(landmark);
    }
    draw_pointers(picture, situation, unseen);
    constexpr std::size_t max_names = 12;
    seen.resize(std::min(seen.size(), max_names));
    for (const Landmark& landmark : seen) draw_name(picture, spot_of(*landmark.entity, viewport), landmark);
}

}  // namespace helipad::terminal
