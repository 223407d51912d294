#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "client_sample/terminal/map/map.hpp"
#include "client_sample/terminal/map/rasterize.hpp"

namespace helipad::terminal {
namespace {

constexpr Rgb sky_color = 0x14243a;
constexpr Rgb turf_color = 0x5fae45;
constexpr double playable_half_depth = 0.5;  // metres to each side of the plane, within which a thing can be touched

// Later ones hide earlier ones.
enum class SideTexture : std::uint8_t { sky, scenery, water, ground, ledge, deck, crate, vehicle, hazard, ladder };

struct SideMaterial {
    SideTexture texture = SideTexture::sky;
    Rgb color = sky_color;
};

SideMaterial side_material_of(const client::Scene& scene, const client::SceneEntity& entity) {
    const client::SceneEntity& root = root_of(scene, entity);
    const std::string& kind = root.description->kind();
    if (is_water(entity)) return {SideTexture::water, 0x1b4a78};
    if (is_vehicle(root)) return {SideTexture::vehicle, 0xd9a520};
    if (kind == "platform") return {SideTexture::deck, 0x3f8f8a};
    if (kind == "crate") return {SideTexture::crate, 0xa9743a};
    return kind == "mob" ? SideMaterial{SideTexture::hazard, 0xa83244} : SideMaterial{SideTexture::ground, 0x6b7368};
}

SideMaterial dimmed(SideMaterial material) {
    return {SideTexture::scenery, mix(material.color, sky_color, 0.65)};
}

SideMaterial side_material_of(const client::Scene& scene, const SceneCollider& collider) {
    SideMaterial material = collider.entity != nullptr
                                ? side_material_of(scene, *collider.entity)
                                : SideMaterial{SideTexture::ground, mix(0x7d5a3c, tint_of(collider.tile->name), 0.08)};
    if (collider.one_way() && material.texture == SideTexture::ground) material = {SideTexture::ledge, 0xe0aa5c};
    if (collider.climbable()) return {SideTexture::ladder, 0xe8b84d};
    if (collider.entity != nullptr && collider.entity->description->has_color()) {
        material.color = collider.entity->description->color() & white;
    }
    if (collider.tile == nullptr || collider.tile->solid) return material;
    return dimmed({.color = mix(0x5f8b5a, tint_of(collider.tile->name), 0.3)});
}

// What the plane cuts through, over what lies behind it. Two pixels to a character.
class CrossSection {
public:
    CrossSection(const PlayerContext& context, const Viewport& viewport)
        : columns_(viewport.columns()), pixels_(index_of(0, 2 * viewport.rows())) {
        for (const SceneCollider& collider : colliders_in(context.scene, context.terrain, viewport.area())) {
            add(collider, side_material_of(context.scene, collider), viewport);
        }
    }

    [[nodiscard]] SideMaterial at(int x, int y) const {
        SideMaterial material = pixels_[index_of(x, y)];
        const SideTexture above = y > 0 ? pixels_[index_of(x, y - 1)].texture : SideTexture::ground;
        const bool bare = above != SideTexture::ground && above != SideTexture::water;
        if (material.texture == SideTexture::ground && bare) material.color = turf_color;
        return material;
    }

private:
    void add(const SceneCollider& collider, SideMaterial material, const Viewport& viewport) {
        // A hull is rasterized face by face, so only its bounds tell whether the plane cuts it.
        const Bounds bounds = bounds_of(collider.shape, viewport.to_map() * collider.pose);
        rasterize(collider, viewport, [&](int x, int y, Interval interval) {
            if (collider.shape.type == ShapeType::convex) interval = {bounds.min.y, bounds.max.y};
            if (interval.low > playable_half_depth) return;
            const SideMaterial seen = interval.high < -playable_half_depth ? dimmed(material) : material;
            if (SideMaterial& pixel = pixels_[index_of(x, y)]; seen.texture >= pixel.texture) pixel = seen;
        });
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const { return static_cast<std::size_t>(y) * columns_ + x; }

    int columns_;
    std::vector<SideMaterial> pixels_;
};

const char* side_pattern(SideTexture texture) {
    switch (texture) {
        case SideTexture::ground:
            return "#";
        case SideTexture::water:
            return "~";
        case SideTexture::deck:
            return "=";
        case SideTexture::crate:
            return "x";
        case SideTexture::vehicle:
            return "o";
        case SideTexture::hazard:
            return ":";
        default:
            return " ";
    }
}

Canvas::Glyph side_glyph(SideMaterial upper, SideMaterial lower) {
    const auto [back, front] = upper.texture < lower.texture ? std::pair(upper, lower) : std::pair(lower, upper);
    const Rgb behind = back.texture <= SideTexture::ground ? back.color : sky_color;
    // What can be passed through lets the background show.
    if (front.texture == SideTexture::ladder) return {"H", front.color, behind};
    if (front.texture == SideTexture::ledge) return {"-", front.color, mix(behind, front.color, 0.3)};
    if (upper.color == lower.color) return {side_pattern(front.texture), mix(front.color, white, 0.2), front.color};
    if (upper.texture < lower.texture) return {"▄", lower.color, upper.color};
    return {"▀", upper.color, lower.color};
}

}  // namespace

Canvas draw_side_view(const PlayerContext& context, const Viewport& viewport) {
    const CrossSection section(context, viewport);
    Canvas canvas(viewport.columns(), viewport.rows());
    for (ScreenPos pos; pos.row < canvas.rows(); ++pos.row) {
        for (pos.column = 0; pos.column < canvas.columns(); ++pos.column) {
            canvas.at(pos) = side_glyph(section.at(pos.column, 2 * pos.row), section.at(pos.column, 2 * pos.row + 1));
        }
    }
    return canvas;
}

}  // namespace helipad::terminal
