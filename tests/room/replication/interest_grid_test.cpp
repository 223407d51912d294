#include "server/room/replication/interest_grid.hpp"

#include <map>
#include <random>

#include <boost/test/unit_test.hpp>

namespace helipad::room {

BOOST_AUTO_TEST_CASE(the_interest_grid_finds_what_a_search_of_everything_finds) {
    std::mt19937 random(1);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::size_t found = 0;
    // A field, a wall, a cube, a tower, and a field wider than the grid.
    for (const Vec3 extent : {Vec3{90, 2, 90}, Vec3{90, 90, 0}, Vec3{40, 40, 40}, Vec3{1, 500, 1}, Vec3{400, 1, 400}}) {
        const auto anywhere = [&] {
            return Vec3{between(-1, 1) * extent.x, between(-1, 1) * extent.y, between(-1, 1) * extent.z};
        };
        constexpr double radius = 20;
        InterestGrid grid(radius);
        std::vector<Bounds> boxes;
        for (std::uint32_t item = 0; item < 600; ++item) {
            const Vec3 corner = anywhere();
            const double most = item % 20 == 0 ? 60 : 5;
            grid.add(item,
                     boxes.emplace_back(corner, corner + Vec3{between(0, most), between(0, most), between(0, most)}));
        }
        grid.build();
        for (int search = 0; search < 60; ++search) {
            const Vec3 viewpoint = anywhere();
            std::map<std::uint32_t, double> matches;
            for (const auto& [item, squared] : grid.search(viewpoint))
                BOOST_TEST_REQUIRE(matches.emplace(item, std::sqrt(squared)).second);
            int wrong = 0;
            for (std::uint32_t item = 0; item < boxes.size(); ++item) {
                const double gap = distance(boxes[item], viewpoint);
                wrong += matches.contains(item) ? std::abs(matches[item] - gap) > 1e-3 || gap > radius + 1e-3
                                                : gap < radius - 1e-3;
            }
            BOOST_TEST_REQUIRE(wrong == 0);
            found += matches.size();
        }
    }
    BOOST_TEST(found > 5000U);
}

}  // namespace helipad::room
