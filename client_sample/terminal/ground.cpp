#include <algorithm>
#include <limits>

#include "client_sample/terminal/map.hpp"
#include "client_sample/terminal/trace.hpp"

namespace helipad::terminal {
namespace {

constexpr Rgb void_color = 0x0b0e14;
constexpr double head_room = 2;
constexpr double too_high_to_step = 0.6;

enum class Texture : std::uint8_t { none, ground, water, deck, crate, craft, hazard, ladder };

struct Material {
    Texture texture = Texture::none;
    Rgb color = void_color;
};

Material material_of(const Tile& tile) {
    if (tile.climbable) return {Texture::ladder, 0xb8862d};
    const Rgb tint = tint_of(tile.name);
    return tile.solid ? Material{Texture::ground, mix(0x8a6f5c, tint, 0.2)}
                      : Material{Texture::none, mix(0x4f6b4a, tint, 0.3)};
}

Material material_of(const client::SceneEntity& entity, const client::SceneEntity& whole) {
    const std::string& kind = whole.description->kind();
    Material material{Texture::ground, 0x5d6b5a};
    if (kind == "platform") material = {Texture::deck, 0x3f8f8a};
    if (kind == "crate") material = {Texture::crate, 0xa9743a};
    if (is_vehicle(whole)) material = {Texture::craft, 0xd9a520};
    if (kind == "mob") material = {Texture::hazard, 0xa83244};
    if (is_water(entity)) material = {Texture::water, 0x1b4a78};
    if (entity.description->climbable()) material = {Texture::ladder, 0xb8862d};
    if (entity.description->has_color()) material.color = entity.description->color() & white;
    return material;
}

// The top of everything, two pixels to a character.
class HeightField {
public:
    struct Pixel {
        double top = -std::numeric_limits<double>::infinity();
        Material material;
    };

    explicit HeightField(const Viewport& viewport) : viewport_(viewport), pixels_(index_of(0, 2 * viewport.rows())) {}

    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_[index_of(x, y)]; }

    // What is above `ceiling` is left out.
    void add(const Solid& solid, Material material, double ceiling) {
        trace(solid, viewport_, [&](int x, int y, Extent extent) {
            if (extent.bottom <= ceiling) cover(pixels_[index_of(x, y)], {top_of(solid, extent), material});
        });
    }

private:
    // A tile that is only a picture lies flat.
    static double top_of(const Solid& solid, Extent extent) {
        return solid.tile != nullptr && !solid.tile->solid ? extent.bottom + 0.01 : extent.top;
    }

    // A ladder shows through whatever it leads up to.
    static void cover(Pixel& pixel, const Pixel& with) {
        const auto rank = [](const Pixel& p) { return std::pair(p.material.texture == Texture::ladder, p.top); };
        if (rank(with) >= rank(pixel)) pixel = with;
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(y) * viewport_.columns() + x;
    }

    Viewport viewport_;
    std::vector<Pixel> pixels_;
};

// A mesh may be the floor as well.
bool is_roof(const Solid& solid, const Situation& situation) {
    const Vec3 feet = situation.body.pose.position;
    const auto extent = extent_along(solid, {level(feet), up_axis});
    if (!extent) return false;
    const double underside = solid.shape.type == ShapeType::mesh ? extent->top : extent->bottom;
    return underside > feet.y + head_room;
}

HeightField survey_heights(const Situation& situation, const Viewport& viewport) {
    const std::vector<Solid> solids = solids_in(situation.scene, situation.terrain, viewport.area());
    // A building's mesh comes in pieces, so under one of them all are cut off above the head.
    const bool indoors = std::ranges::any_of(
        solids, [&](const Solid& solid) { return solid.shape.type == ShapeType::mesh && is_roof(solid, situation); });
    HeightField field(viewport);
    for (const Solid& solid : solids) {
        const Material material = solid.tile != nullptr
                                      ? material_of(*solid.tile)
                                      : material_of(*solid.entity, whole_of(situation.scene, *solid.entity));
        if (indoors && solid.shape.type == ShapeType::mesh) {
            field.add(solid, material, situation.body.pose.position.y + head_room);
        } else if (material.texture == Texture::ladder || !is_roof(solid, situation)) {
            field.add(solid, material, std::numeric_limits<double>::infinity());
        }
    }
    return field;
}

Rgb shade_of(const HeightField::Pixel& pixel, double altitude) {
    if (std::isinf(pixel.top)) return void_color;
    const double rise = std::round(std::tanh((pixel.top - altitude) / 10) * 16) / 16;
    return mix(pixel.material.color, rise > 0 ? white : black, 0.3 * std::abs(rise));
}

// `x` and `y` count characters from the world's origin, so that the patterns show the player's own movement.
const char* pattern_of(const HeightField::Pixel& pixel, double altitude, long x, long y) {
    const Texture texture = pixel.material.texture;
    if ((texture == Texture::ground || texture == Texture::deck) && pixel.top > altitude + too_high_to_step) return "#";
    switch (texture) {
        case Texture::ground:
            return x % 4 == 0 && y % 2 == 0 ? "." : " ";
        case Texture::water:
            return (x + 3 * y) % 7 == 0 ? "~" : " ";
        case Texture::deck:
            return "=";
        case Texture::crate:
            return "x";
        case Texture::craft:
            return "o";
        case Texture::hazard:
            return ":";
        case Texture::ladder:
            return "H";
        case Texture::none:
            break;
    }
    return " ";
}

Picture::Glyph glyph_of(const HeightField& field, const Viewport& viewport, Spot spot, double altitude) {
    const HeightField::Pixel& upper = field.at(spot.column, 2 * spot.row);
    const HeightField::Pixel& lower = field.at(spot.column, 2 * spot.row + 1);
    const bool upper_shows = upper.material.texture == Texture::ladder ||
                             (lower.material.texture != Texture::ladder && upper.top >= lower.top);
    const HeightField::Pixel& main = upper_shows ? upper : lower;
    const Rgb color = shade_of(main, altitude);
    if (upper.material.color != lower.material.color && main.material.texture != Texture::ladder) {
        return {upper_shows ? "▀" : "▄", color, shade_of(upper_shows ? lower : upper, altitude)};
    }
    const Vec3 place = viewport.position_of_pixel(spot.column, 2 * spot.row) / viewport.metres_per_column();
    const double contrast = main.material.texture == Texture::ladder ? 0.9 : 0.25;
    return {pattern_of(main, altitude, std::lround(place.x), std::lround(place.z / 2)), mix(color, white, contrast),
            color};
}

void draw_path(Picture& picture, const Viewport& viewport, const Path& path) {
    constexpr double max_dots = 2000;
    const double units_per_metre = path.plane ? path.plane->pixels_per_meter : 1;
    const double gap = std::max(3 * viewport.metres_per_column() * units_per_metre, path.curve.length() / max_dots);
    for (int dot = 0; dot * gap < path.curve.length(); ++dot) {
        const Spot spot = viewport.spot_of(path.to_world(path.curve.position_at(dot * gap, false)));
        if (!picture.contains(spot)) continue;
        Picture::Glyph& glyph = picture.at(spot);
        if (glyph.text == " " || glyph.text == "." || glyph.text == "~") {
            glyph = {"·", mix(glyph.paper, 0xffe9a8, 0.6), glyph.paper};
        }
    }
}

}  // namespace

Picture draw_ground(const Situation& situation, const Viewport& viewport) {
    const HeightField field = survey_heights(situation, viewport);
    Picture picture(viewport.columns(), viewport.rows());
    for (Spot spot; spot.row < picture.rows(); ++spot.row) {
        for (spot.column = 0; spot.column < picture.columns(); ++spot.column) {
            picture.at(spot) = glyph_of(field, viewport, spot, situation.altitude);
        }
    }
    for (const auto& [name, path] : situation.terrain.paths) {
        if (overlaps(path->bounds, viewport.area())) draw_path(picture, viewport, *path);
    }
    return picture;
}

}  // namespace helipad::terminal
