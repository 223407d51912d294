#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/input_error.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/import/godot/import.hpp"

namespace helipad::formats {

using CheckResult = boost::test_tools::predicate_result;

// A Godot project in a folder of its own. Its scenes are imported onto a wall, at ten pixels a metre.
struct GodotFixture {
    GodotFixture() {
        std::string pattern = (std::filesystem::temp_directory_path() / "helipad-godot-XXXXXX").string();
        BOOST_TEST_REQUIRE(mkdtemp(pattern.data()) != nullptr);
        folder = pattern;
        write("project.godot", "config_version=5\n");
    }
    GodotFixture(const GodotFixture&) = delete;
    GodotFixture& operator=(const GodotFixture&) = delete;
    ~GodotFixture() { std::filesystem::remove_all(folder); }

    void write(std::string_view name, std::string_view bytes) const {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << bytes;
    }
    void write_scene(std::string_view name, std::string_view body) const {
        write(name, fmt::format("[gd_scene format=3]\n{}", body));
    }
    void open(std::string_view name) {
        request.file = folder / name;
        DiskFiles disk;
        level = import_godot(request, disk);
        dependencies = disk.dependencies();
    }
    void load(std::string_view body) {
        write_scene("level.tscn", body);
        open("level.tscn");
    }

    [[nodiscard]] const LevelEntity& entity(std::string_view name) const {
        const auto found = std::ranges::find(level.entities, name,
                                             [](const LevelEntity& each) { return std::string_view(each.def.name); });
        BOOST_TEST_REQUIRE((found != level.entities.end()), "no entity is named " << name);
        return *found;
    }
    [[nodiscard]] Bounds bounds(std::string_view name) const {
        const LevelEntity& found = entity(name);
        return bounds_of(found.def.shape,
                         (found.parent ? level.entities[*found.parent].def.pose : Pose{}) * found.def.pose);
    }
    [[nodiscard]] Pose pose_at(std::string_view name, double seconds) const {
        const sim::EntityDef& def = entity(name).def;
        return sample(Motion{.start = def.pose, .spin = def.spin, .follow = def.follow, .track = def.track}, seconds)
            .pose;
    }
    [[nodiscard]] nlohmann::json settings() const { return nlohmann::json::parse(level.settings); }

    [[nodiscard]] CheckResult has_warning(std::string_view place, std::string_view words) const {
        CheckResult result(std::ranges::any_of(level.skipped, [&](const SkippedItem& each) {
            return each.warning && each.source.place == place && each.why.find(words) != std::string::npos;
        }));
        for (const SkippedItem& each : level.skipped) result.message() << each.source.place << ": " << each.why << "\n";
        return result;
    }
    CheckResult file_fails_with(std::string_view name, std::string_view words) {
        try {
            open(name);
        } catch (const InputError& error) {
            CheckResult result(std::string_view(error.what()).find(words) != std::string_view::npos);
            result.message() << error.what();
            return result;
        }
        return false;
    }
    CheckResult fails_with(std::string_view body, std::string_view words) {
        write_scene("level.tscn", body);
        return file_fails_with("level.tscn", words);
    }

    std::filesystem::path folder;
    ImportRequest request{.plane = Plane{.name = "side", .kind = PlaneKind::wall, .pixels_per_meter = 10}};
    ImportedLevel level;
    std::vector<std::filesystem::path> dependencies;
};

inline CheckResult near(Vec3 actual, Vec3 expected, double tolerance = 1e-4) {
    CheckResult result(distance(actual, expected) <= tolerance);
    result.message() << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z, expected.x,
                                    expected.y, expected.z);
    return result;
}

inline CheckResult spans(const Bounds& bounds, Vec3 min, Vec3 max, double tolerance = 1e-3) {
    CheckResult low = near(bounds.min, min, tolerance);
    return !low ? low : near(bounds.max, max, tolerance);
}

}  // namespace helipad::formats
