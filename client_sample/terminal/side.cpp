#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "client_sample/terminal/map.hpp"
#include "client_sample/terminal/trace.hpp"

namespace helipad::terminal {
namespace {

constexpr Rgb sky_color = 0x14243a;
constexpr Rgb turf_color = 0x5fae45;
constexpr double lane = 0.5;  // metres to each side of the plane, within which a thing can be touched

// Later ones hide earlier ones.
enum class Stuff : std::uint8_t { sky, scenery, water, ground, ledge, deck, crate, craft, hazard, ladder };

struct Paint {
    Stuff stuff = Stuff::sky;
    Rgb color = sky_color;
};

Paint paint_of(const client::Scene& scene, const client::SceneEntity& entity) {
    const client::SceneEntity& whole = whole_of(scene, entity);
    const std::string& kind = whole.description->kind();
    if (is_water(entity)) return {Stuff::water, 0x1b4a78};
    if (is_vehicle(whole)) return {Stuff::craft, 0xd9a520};
    if (kind == "platform") return {Stuff::deck, 0x3f8f8a};
    if (kind == "crate") return {Stuff::crate, 0xa9743a};
    return kind == "mob" ? Paint{Stuff::hazard, 0xa83244} : Paint{Stuff::ground, 0x6b7368};
}

Paint dimmed(Paint paint) {
    return {Stuff::scenery, mix(paint.color, sky_color, 0.65)};
}

Paint paint_of(const client::Scene& scene, const Solid& solid) {
    Paint paint = solid.entity != nullptr ? paint_of(scene, *solid.entity)
                                          : Paint{Stuff::ground, mix(0x7d5a3c, tint_of(solid.tile->name), 0.08)};
    if (solid.one_way() && paint.stuff == Stuff::ground) paint = {Stuff::ledge, 0xe0aa5c};
    if (solid.climbable()) return {Stuff::ladder, 0xe8b84d};
    if (solid.entity != nullptr && solid.entity->description->has_color()) {
        paint.color = solid.entity->description->color() & white;
    }
    if (solid.tile == nullptr || solid.tile->solid) return paint;
    return dimmed({.color = mix(0x5f8b5a, tint_of(solid.tile->name), 0.3)});
}

// What the plane cuts through, over what lies behind it. Two pixels to a character.
class Section {
public:
    Section(const Situation& situation, const Viewport& viewport)
        : columns_(viewport.columns()), pixels_(index_of(0, 2 * viewport.rows())) {
        for (const Solid& solid : solids_in(situation.scene, situation.terrain, viewport.area())) {
            add(solid, paint_of(situation.scene, solid), viewport);
        }
    }

    [[nodiscard]] Paint at(int x, int y) const {
        Paint paint = pixels_[index_of(x, y)];
        const Stuff above = y > 0 ? pixels_[index_of(x, y - 1)].stuff : Stuff::ground;
        const bool bare = above != Stuff::ground && above != Stuff::water;
        if (paint.stuff == Stuff::ground && bare) paint.color = turf_color;
        return paint;
    }

private:
    void add(const Solid& solid, Paint paint, const Viewport& viewport) {
        // A hull is traced face by face, so only its bounds tell whether the plane cuts it.
        const Bounds bounds = bounds_of(solid.shape, viewport.to_map() * solid.pose);
        trace(solid, viewport, [&](int x, int y, Extent extent) {
            if (solid.shape.type == ShapeType::convex) extent = {bounds.min.y, bounds.max.y};
            if (extent.bottom > lane) return;
            const Paint seen = extent.top < -lane ? dimmed(paint) : paint;
            if (Paint& pixel = pixels_[index_of(x, y)]; seen.stuff >= pixel.stuff) pixel = seen;
        });
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const { return static_cast<std::size_t>(y) * columns_ + x; }

    int columns_;
    std::vector<Paint> pixels_;
};

const char* side_pattern(Stuff stuff) {
    switch (stuff) {
        case Stuff::ground:
            return "#";
        case Stuff::water:
            return "~";
        case Stuff::deck:
            return "=";
        case Stuff::crate:
            return "x";
        case Stuff::craft:
            return "o";
        case Stuff::hazard:
            return ":";
        default:
            return " ";
    }
}

Picture::Glyph side_glyph(Paint upper, Paint lower) {
    const auto [back, front] = upper.stuff < lower.stuff ? std::pair(upper, lower) : std::pair(lower, upper);
    const Rgb behind = back.stuff <= Stuff::ground ? back.color : sky_color;
    // What can be passed through lets the background show.
    if (front.stuff == Stuff::ladder) return {"H", front.color, behind};
    if (front.stuff == Stuff::ledge) return {"-", front.color, mix(behind, front.color, 0.3)};
    if (upper.color == lower.color) return {side_pattern(front.stuff), mix(front.color, white, 0.2), front.color};
    if (upper.stuff < lower.stuff) return {"▄", lower.color, upper.color};
    return {"▀", upper.color, lower.color};
}

}  // namespace

Picture draw_side(const Situation& situation, const Viewport& viewport) {
    const Section section(situation, viewport);
    Picture picture(viewport.columns(), viewport.rows());
    for (Spot spot; spot.row < picture.rows(); ++spot.row) {
        for (spot.column = 0; spot.column < picture.columns(); ++spot.column) {
            picture.at(spot) =
                side_glyph(section.at(spot.column, 2 * spot.row), section.at(spot.column, 2 * spot.row + 1));
        }
    }
    return picture;
}

}  // namespace helipad::terminal
