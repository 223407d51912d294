#include "tests/support/crowd_world.hpp"

#include <cmath>
#include <random>
#include <vector>

#include <fmt/ranges.h>

#include "core/math/vector.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr double crowd_pixels_per_meter = 32;

class CrowdWriter {
public:
    CrowdWriter(double scale, std::uint64_t seed, const CrowdMix& mix)
        : mix_(mix), scale_(scale), side_(400 * std::sqrt(scale)), random_(seed) {}

    std::string write() {
        std::string toml = fmt::format("name = 'crowd'\ninterest_radius = 60\nmax_players = {}\n", count(128));
        toml += "[[plane]]\nname = 'field'\norigin = [0, 0.5, 0]\n[[plane]]\nname = 'decks'\norigin = [0, 0.15, 0]\n";
        toml += entity_toml("ground", "solid", fmt::format("[{0}, 1, {0}]", side_ + 100), "[0, -0.5, 0]");
        for (int index = 0; index < count(128); ++index) {
            const double x = start();
            const double z = start();
            toml += spawn_toml(point(x, 0.5, z));
            if (index % 2 == 0) toml += helicopter_toml(point(x + 3, 1.3, z), fmt::format("helicopter-{}", index));
        }
        for (int index = 0; index < count(64); ++index) {
            toml += ring(fmt::format("route-{}", index), "decks", 8, 14);
            toml +=
                entity_toml(fmt::format("platform-{}", index), "platform", "[6, 0.3, 6]", "[0, 0, 0]",
                            fmt::format("follow = {{ path = 'route-{}', speed = {:.1f} }}", index, between(64, 160)));
        }
        for (int index = 0; index < count(mix_.crates); ++index) {
            const double x = anywhere();
            toml += entity_toml(fmt::format("crate-{}", index), "crate", "[1, 1, 1]", point(x, 1, anywhere()));
        }
        for (int trail = 0; trail < count(mix_.trails); ++trail) {
            toml += ring(fmt::format("trail-{}", trail), "field", 15, 30);
            for (int index = 0; index < 20; ++index) toml += mob(trail, index);
        }
        return toml;
    }

private:
    static std::string point(double x, double y, double z) { return fmt::format("[{:.3f}, {}, {:.3f}]", x, y, z); }
    [[nodiscard]] int count(int at_scale_one) const { return static_cast<int>(std::lround(at_scale_one * scale_)); }
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    double anywhere() { return between(-0.45, 0.45) * side_; }
    double start() { return mix_.spawn_area ? between(-0.5, 0.5) * *mix_.spawn_area : anywhere(); }

    // A closed curve through four points, each at its own distance from a centre.
    std::string ring(const std::string& name, std::string_view plane, double least, double most) {
        constexpr double handle = 0.5523;  // makes a Bézier nearly a quarter of a circle
        const Vec2 centre = Vec2{anywhere(), anywhere()} * crowd_pixels_per_meter;
        std::vector<std::string> points;
        for (const Vec2 direction : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
            const Vec2 spoke = direction * (between(least, most) * crowd_pixels_per_meter);
            const Vec2 out = Vec2{-spoke.y, spoke.x} * handle;
            points.push_back(
                fmt::format("{{ position = [{:.3f}, {:.3f}], in = [{:.3f}, {:.3f}], out = [{:.3f}, {:.3f}] }}",
                            centre.x + spoke.x, centre.y + spoke.y, -out.x, -out.y, out.x, out.y));
        }
        return fmt::format("[[path]]\nname = '{}'\nplane = '{}'\npoints = [{}, {}]\n", name, plane,
                           fmt::join(points, ", "), points.front());
    }

    std::string mob(int trail, int index) {
        const double speed = between(150, 250);
        return fmt::format(
            "[[entity]]\nname = 'mob-{0}-{1}'\nkind = 'mob'\nshape = {{ type = 'sphere', radius = 0.4 }}\n"
            "follow = {{ path = 'trail-{0}', speed = {2:.1f}, progress = {3:.1f} }}\n",
            trail, index, speed, between(0, 3000));
    }

    CrowdMix mix_;
    double scale_, side_;
    std::mt19937_64 random_;
};

}  // namespace

std::string crowd_toml(double scale, std::uint64_t seed, const CrowdMix& mix) {
    return CrowdWriter(scale, seed, mix).write();
}

}  // namespace helipad::testing
