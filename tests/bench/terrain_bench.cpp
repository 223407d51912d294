// What large tile maps cost to start and to query, and what a walking character costs.
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include <sys/resource.h>

#include "server/sim/world/world.hpp"
#include "tests/sim/levels.hpp"

namespace {

using namespace helipad;

template <typename Work>
double cpu_seconds(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;  // NOLINT(cppcoreguidelines-pro-type-union-access)
}

TileLayer map_of(std::size_t side, const std::string& pattern) {
    std::vector<std::string> rows(side);
    for (std::size_t y = 0; y < side; ++y)
        for (std::size_t x = 0; x < side; ++x) rows[y] += pattern[(x + y) % pattern.size()];
    return scenes::side_view(rows);
}

void measure_map(const char* name, std::size_t side, const std::string& pattern) {
    constexpr int queries = 200'000;
    const TileLayer layer = map_of(side, pattern);
    const auto top = static_cast<double>(side);
    const double start = cpu_seconds([&] {
        sim::World world(scenes::side_scroller(layer, {top / 2, top, 0}, {scenes::crate("crate", {9, top + 1, 0})}));
        (void)world.add_character("ada");
        for (int tick = 0; tick < 60; ++tick) world.step();
    });
    std::size_t filled = 0;
    const double query = cpu_seconds([&] {
        for (int i = 0; i < queries; ++i) {
            const Shape2D circle =
                Shape2D::circle(20).transformed({i * 37 % 997 * top / 63, i * 91 % 991 * top / -63}, 0, 1);
            for (const Cell cell : layer.cells_under(circle).value_or(std::vector<Cell>{}))
                if (layer.at(cell) != nullptr) ++filled;
        }
    });
    std::printf("%-9s %4zu x %4zu: start and 60 ticks %6.1f ms, peak so far %5.1f MB, query %.2f us (%.1f tiles)\n",
                name, side, side, start * 1e3, peak_megabytes(), query / queries * 1e6,
                static_cast<double>(filled) / queries);
}

void measure_walking(const char* name, const sim::EntityDef& floor) {
    constexpr int characters = 200;
    constexpr int ticks = 2400;
    sim::World world(scenes::world_of({floor}, {0, 1, 0}));
    std::vector<sim::EntityId> ids(characters);
    for (sim::EntityId& id : ids) id = world.add_character("walker").value_or(sim::EntityId::none);
    const double seconds = cpu_seconds([&] {
        for (int tick = 0; tick < ticks; ++tick) {
            double heading = 0;
            for (const sim::EntityId id : ids)
                if (tick % 120 == 0) world.steer(id, {{0, tick % 240 == 0 ? 1.0 : -1.0}, ++heading});
            world.step();
        }
    });
    std::printf("walking on %s: %.2f us a character a tick\n", name, seconds / characters / ticks * 1e6);
}

}  // namespace

int main() {
    measure_map("filled", 100, "#");
    measure_map("filled", 1000, "#");
    measure_map("checkered", 1000, "#.");
    measure_map("slopes", 1000, "/\\");
    measure_walking("a box", scenes::ground());
    measure_walking("a mesh", scenes::hills());
}
