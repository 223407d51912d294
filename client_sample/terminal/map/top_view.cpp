#include <algorithm>
#include <limits>

#include "client_sample/terminal/map/map.hpp"
#include "client_sample/terminal/map/rasterize.hpp"

namespace helipad::terminal {
namespace {

constexpr Rgb void_color = 0x0b0e14;
constexpr double head_room = 2;
constexpr double too_high_to_step = 0.6;

enum class TopTexture : std::uint8_t { none, ground, water, deck, crate, vehicle, hazard, ladder };

struct TopMaterial {
    TopTexture texture = TopTexture::none;
    Rgb color = void_color;
};

TopMaterial top_material_of(const Tile& tile) {
    if (tile.climbable) return {TopTexture::ladder, 0xb8862d};
    const Rgb tint = tint_of(tile.name);
    return tile.solid ? TopMaterial{TopTexture::ground, mix(0x8a6f5c, tint, 0.2)}
                      : TopMaterial{TopTexture::none, mix(0x4f6b4a, tint, 0.3)};
}

TopMaterial top_material_of(const client::SceneEntity& entity, const client::SceneEntity& root) {
    const std::string& kind = root.description->kind();
    TopMaterial material{TopTexture::ground, 0x5d6b5a};
    if (kind == "platform") material = {TopTexture::deck, 0x3f8f8a};
    if (kind == "crate") material = {TopTexture::crate, 0xa9743a};
    if (is_vehicle(root)) material = {TopTexture::vehicle, 0xd9a520};
    if (kind == "mob") material = {TopTexture::hazard, 0xa83244};
    if (is_water(entity)) material = {TopTexture::water, 0x1b4a78};
    if (entity.description->climbable()) material = {TopTexture::ladder, 0xb8862d};
    if (entity.description->has_color()) material.color = entity.description->color() & white;
    return material;
}

// The top of everything, two pixels to a character.
class TopDownBuffer {
public:
    struct Pixel {
        double top = -std::numeric_limits<double>::infinity();
        TopMaterial material;
    };

    explicit TopDownBuffer(const Viewport& viewport) : viewport_(viewport), pixels_(index_of(0, 2 * viewport.rows())) {}

    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_[index_of(x, y)]; }

    // What is above `ceiling` is left out.
    void add(const SceneCollider& collider, TopMaterial material, double ceiling) {
        rasterize(collider, viewport_, [&](int x, int y, Interval interval) {
            if (interval.low <= ceiling) cover(pixels_[index_of(x, y)], {top_of(collider, interval), material});
        });
    }

private:
    // A tile that is only a picture lies flat.
    static double top_of(const SceneCollider& collider, Interval interval) {
        return collider.tile != nullptr && !collider.tile->solid ? interval.low + 0.01 : interval.high;
    }

    // A ladder shows through whatever it leads up to.
    static void cover(Pixel& pixel, const Pixel& with) {
        const auto rank = [](const Pixel& p) { return std::pair(p.material.texture == TopTexture::ladder, p.top); };
        if (rank(with) >= rank(pixel)) pixel = with;
    }

    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(y) * viewport_.columns() + x;
    }

    Viewport viewport_;
    std::vector<Pixel> pixels_;
};

// A mesh may be the floor as well.
bool is_roof(const SceneCollider& collider, const PlayerContext& context) {
    const Vec3 feet = context.body.pose.position;
    const auto interval = intersect_line(collider, {horizontal(feet), up_axis});
    if (!interval) return false;
    const double underside = collider.shape.type == ShapeType::mesh ? interval->high : interval->low;
    return underside > feet.y + head_room;
}

TopDownBuffer rasterize_scene(const PlayerContext& context, const Viewport& viewport) {
    const std::vector<SceneCollider> colliders = colliders_in(context.scene, context.terrain, viewport.area());
    // A building's mesh comes in pieces, so under one of them all are cut off above the head.
    const bool indoors = std::ranges::any_of(colliders, [&](const SceneCollider& collider) {
        return collider.shape.type == ShapeType::mesh && is_roof(collider, context);
    });
    TopDownBuffer field(viewport);
    for (const SceneCollider& collider : colliders) {
        const TopMaterial material = collider.tile != nullptr
                                         ? top_material_of(*collider.tile)
                                         : top_material_of(*collider.entity, root_of(context.scene, *collider.entity));
        if (indoors && collider.shape.type == ShapeType::mesh) {
            field.add(collider, material, context.body.pose.position.y + head_room);
        } else if (material.texture == TopTexture::ladder || !is_roof(collider, context)) {
            field.add(collider, material, std::numeric_limits<double>::infinity());
        }
    }
    return field;
}

Rgb shade_of(const TopDownBuffer::Pixel& pixel, double altitude) {
    if (std::isinf(pixel.top)) return void_color;
    const double rise = std::round(std::tanh((pixel.top - altitude) / 10) * 16) / 16;
    return mix(pixel.material.color, rise > 0 ? white : black, 0.3 * std::abs(rise));
}

// `x` and `y` count characters from the world's origin, so that the patterns show the player's own movement.
const char* top_pattern(const TopDownBuffer::Pixel& pixel, double altitude, long x, long y) {
    const TopTexture texture = pixel.material.texture;
    if ((texture == TopTexture::ground || texture == TopTexture::deck) && pixel.top > altitude + too_high_to_step)
        return "#";
    switch (texture) {
        case TopTexture::ground:
            return x % 4 == 0 && y % 2 == 0 ? "." : " ";
        case TopTexture::water:
            return (x + 3 * y) % 7 == 0 ? "~" : " ";
        case TopTexture::deck:
            return "=";
        case TopTexture::crate:
            return "x";
        case TopTexture::vehicle:
            return "o";
        case TopTexture::hazard:
            return ":";
        case TopTexture::ladder:
            return "H";
        case TopTexture::none:
            break;
    }
    return " ";
}

Canvas::Glyph top_glyph(const TopDownBuffer& field, const Viewport& viewport, ScreenPos pos, double altitude) {
    const TopDownBuffer::Pixel& upper = field.at(pos.column, 2 * pos.row);
    const TopDownBuffer::Pixel& lower = field.at(pos.column, 2 * pos.row + 1);
    const bool upper_shows = upper.material.texture == TopTexture::ladder ||
                             (lower.material.texture != TopTexture::ladder && upper.top >= lower.top);
    const TopDownBuffer::Pixel& main = upper_shows ? upper : lower;
    const Rgb color = shade_of(main, altitude);
    if (upper.material.color != lower.material.color && main.material.texture != TopTexture::ladder) {
        return {upper_shows ? "▀" : "▄", color, shade_of(upper_shows ? lower : upper, altitude)};
    }
    const Vec3 place = viewport.position_of_pixel(pos.column, 2 * pos.row) / viewport.metres_per_column();
    const double contrast = main.material.texture == TopTexture::ladder ? 0.9 : 0.25;
    return {top_pattern(main, altitude, std::lround(place.x), std::lround(place.z / 2)), mix(color, white, contrast),
            color};
}

void draw_path(Canvas& canvas, const Viewport& viewport, const Path& path) {
    constexpr double max_dots = 2000;
    const double units_per_metre = path.plane ? path.plane->pixels_per_meter : 1;
    const double gap = std::max(3 * viewport.metres_per_column() * units_per_metre, path.curve.length() / max_dots);
    for (int dot = 0; dot * gap < path.curve.length(); ++dot) {
        const ScreenPos pos = viewport.screen_pos_of(path.to_world(path.curve.position_at(dot * gap, false)));
        if (!canvas.contains(pos)) continue;
        Canvas::Glyph& glyph = canvas.at(pos);
        if (glyph.text == " " || glyph.text == "." || glyph.text == "~") {
            glyph = {"·", mix(glyph.background, 0xffe9a8, 0.6), glyph.background};
        }
    }
}

}  // namespace

Canvas draw_top_view(const PlayerContext& context, const Viewport& viewport) {
    const TopDownBuffer field = rasterize_scene(context, viewport);
    Canvas canvas(viewport.columns(), viewport.rows());
    for (ScreenPos pos; pos.row < canvas.rows(); ++pos.row) {
        for (pos.column = 0; pos.column < canvas.columns(); ++pos.column) {
            canvas.at(pos) = top_glyph(field, viewport, pos, context.altitude);
        }
    }
    for (const auto& [name, path] : context.terrain.paths) {
        if (overlaps(path->bounds, viewport.area())) draw_path(canvas, viewport, *path);
    }
    return canvas;
}

}  // namespace helipad::terminal
