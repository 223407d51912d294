// Loads a filled Tiled map in each encoding, and queries its tiles. Each load has a process of its own, so that the
// peak memory is that load's.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <vector>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/formats/world_loader.hpp"
#include "server/sim/world/world.hpp"
#include "tests/formats/import/tiled/encodings.hpp"

namespace helipad::formats {
namespace {

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

bool in_own_process(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            work();
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
            std::_Exit(1);
        }
        std::fflush(stdout);
        std::_Exit(0);
    }
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// A quarter of the tiles are solid, at random, which leaves little to merge.
void write_map(const std::filesystem::path& file, CellFormat format, int side) {
    std::mt19937 random(1);
    std::vector<std::uint32_t> gids(static_cast<std::size_t>(side) * static_cast<std::size_t>(side));
    for (std::uint32_t& gid : gids) gid = static_cast<std::uint32_t>(1 + random() % 4);
    std::ofstream(file) << map_text(format, side, side, cells_text(gids, format));
}

void measure(const std::filesystem::path& file, int side) {
    const double start = cpu_seconds();
    sim::World world(load_world(file).def);
    world.step();
    const double loaded = cpu_seconds();

    constexpr int queries = 100'000;
    const TileLayer& layer = *world.find_layer("ground");
    std::mt19937 random(1);
    std::uniform_real_distribution<double> pixel(32, side * 16 - 32);
    double found = 0;
    for (int i = 0; i < queries; ++i) {
        const auto cells = layer.cells_under(Shape2D::circle(24).transformed({pixel(random), pixel(random)}, 0, 1));
        for (const Cell cell : cells.value()) found += layer.at(cell) != nullptr ? 1 : 0;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{:<12}{:>10}{:>10.3f}{:>10.1f}{:>10.2f}{:>10.1f}\n", file.filename().string(), side * side,
               loaded - start, static_cast<double>(usage.ru_maxrss) / 1024, (cpu_seconds() - loaded) / queries * 1e6,
               found / queries);
}

int run() {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("helipad-maps-{}", getpid());
    std::filesystem::create_directory(folder);
    fmt::print("{:<12}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "map", "tiles", "load s", "peak MiB", "query us", "found");
    std::fflush(stdout);
    bool succeeded = true;
    for (const CellFormat format : cell_formats) {
        for (const int side : {316, 1000}) {
            const std::filesystem::path file = folder / format.file();
            succeeded = succeeded && in_own_process([&] { write_map(file, format, side); }) &&
                        in_own_process([&] { measure(file, side); });
        }
    }
    std::filesystem::remove_all(folder);
    return succeeded ? 0 : 1;
}

}  // namespace
}  // namespace helipad::formats

int main() {
    return helipad::formats::run();
}
