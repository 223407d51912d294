#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/world_loader.hpp"

namespace helipad::formats {

// A folder for a test's files.
class WorldFileFixture {
public:
    WorldFileFixture() {
        std::string name = std::filesystem::temp_directory_path() / "helipad-地図-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
        folder = name;
    }
    WorldFileFixture(const WorldFileFixture&) = delete;
    WorldFileFixture& operator=(const WorldFileFixture&) = delete;
    ~WorldFileFixture() { std::filesystem::remove_all(folder); }

    void write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << text;
    }
    [[nodiscard]] LoadedWorld load(std::string_view toml) const { return parse_world(toml, folder / "w.toml"); }
    [[nodiscard]] std::string load_error(std::string_view toml) const {
        try {
            return load(toml).def.name + " loads";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    std::filesystem::path folder;
};

inline void expect_contains(const std::string& text, std::string_view words) {
    BOOST_TEST(text.find(words) != std::string::npos, "wanted `" << words << "` in: " << text.substr(0, 2000));
}

inline void expect_near(Vec3 got, Vec3 wanted) {
    BOOST_TEST(distance(got, wanted) < 1e-4,
               fmt::format("[{}, {}, {}] is not [{}, {}, {}]", got.x, got.y, got.z, wanted.x, wanted.y, wanted.z));
}

inline const sim::EntityDef& entity_named(const sim::WorldDef& world, std::string_view name) {
    const auto found = std::ranges::find(world.entities, name, &sim::EntityDef::name);
    BOOST_TEST_REQUIRE((found != world.entities.end()), "no entity is named " << name);
    return *found;
}

// A world of one layer with cells of a metre: "#" is solid, "/" a slope, "-" one-way and "H" a ladder.
inline std::string tile_world(std::string_view plane_kind, const std::vector<std::string>& rows) {
    std::string text = fmt::format("plane = [{{ name = 'map', kind = '{}', pixels_per_meter = 16 }}]\n", plane_kind);
    if (plane_kind == "wall") text += "character.plane = 'map'\n";
    text += R"([[tile_layer]]
name = "cells"
plane = "map"
legend."#".solid = true
legend."/".polygon = [[0, 16], [16, 0], [16, 16]]
legend."-".one_way = true
legend.H.climbable = true
rows = [)";
    for (const std::string& row : rows) text += fmt::format("'{}',\n", row);
    return text + "]\n";
}

// The `shape` of a level square of side by side metres, in twice as many triangles as it has square metres.
inline std::string grid_mesh(int side) {
    std::string vertices;
    std::string triangles;
    for (int z = 0; z <= side; ++z) {
        for (int x = 0; x <= side; ++x) {
            vertices += fmt::format("[{}, 0, {}],", x, z);
            const int here = z * (side + 1) + x;
            if (x < side && z < side)
                triangles +=
                    fmt::format("[{0}, {2}, {1}], [{1}, {2}, {3}],", here, here + 1, here + side + 1, here + side + 2);
        }
    }
    return fmt::format("shape = {{ type = 'mesh', vertices = [{}], triangles = [{}] }}\n", vertices, triangles);
}

}  // namespace helipad::formats
