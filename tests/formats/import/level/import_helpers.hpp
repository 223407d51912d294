#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "core/base/input_error.hpp"
#include "server/formats/import/level/level.hpp"

// What the importers' tests share.
namespace helipad::formats {

class TempLevelFolder {
public:
    TempLevelFolder() {
        std::string pattern = (std::filesystem::temp_directory_path() / "helipad-level-XXXXXX").string();
        BOOST_TEST_REQUIRE(static_cast<bool>(mkdtemp(pattern.data())));
        root_ = pattern;
    }
    TempLevelFolder(const TempLevelFolder&) = delete;
    TempLevelFolder& operator=(const TempLevelFolder&) = delete;
    ~TempLevelFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(root_, ignored);
    }

    std::filesystem::path write(const std::string& name, std::string_view bytes) {
        std::filesystem::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name, std::ios::binary) << bytes;
        return root_ / name;
    }

private:
    std::filesystem::path root_;
};

inline boost::test_tools::predicate_result is_near(Vec3 actual, Vec3 expected, double tolerance = 1e-5) {
    boost::test_tools::predicate_result result(distance(actual, expected) <= tolerance);
    result.message() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not (" << expected.x << ", "
                     << expected.y << ", " << expected.z << ")";
    return result;
}

inline boost::test_tools::predicate_result spans(const sim::EntityDef& def, Vec3 min, Vec3 max) {
    const Bounds bounds = bounds_of(def.shape, def.pose);
    return is_near(bounds.min, min) ? is_near(bounds.max, max) : is_near(bounds.min, min);
}

template <typename Import>
boost::test_tools::predicate_result throws_input_error(Import import, std::initializer_list<std::string_view> words) {
    std::string message = "it was accepted";
    try {
        import();
    } catch (const InputError& error) {
        message = error.what();
    }
    boost::test_tools::predicate_result result(true);
    for (const std::string_view word : words)
        if (message.find(word) == std::string::npos) result = false;
    result.message() << message;
    return result;
}

inline const LevelEntity& entity_named(const ImportedLevel& level, std::string_view name) {
    for (const LevelEntity& entity : level.entities)
        if (entity.def.name == name) return entity;
    throw InputError("no entity is named " + std::string(name));
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t i = 0; i < times; ++i) result += text;
    return result;
}

// For convex corners of either winding.
inline bool encloses(const std::vector<Vec2>& corners, Vec2 point) {
    std::size_t to_the_left = 0;
    for (std::size_t i = 0; i < corners.size(); ++i)
        if (cross(corners[(i + 1) % corners.size()] - corners[i], point - corners[i]) > 0) ++to_the_left;
    return to_the_left == 0 || to_the_left == corners.size();
}

}  // namespace helipad::formats
