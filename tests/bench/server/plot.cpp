#include "tests/bench/server/plot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace helipad::testing {
namespace {

constexpr double panel_width = 300;
constexpr double panel_height = 200;
constexpr int grid_lines = 4;

std::string panel(std::span<const ServerCost> costs, double ServerCost::* figure, std::string_view title, double left) {
    constexpr double round_number = 20;
    const double most_players = std::ranges::max(costs, {}, &ServerCost::players).players;
    const double top = std::ceil(std::ranges::max(costs, {}, figure).*figure / round_number) * round_number;
    std::string svg =
        fmt::format(R"svg(<g transform="translate({},40)"><text y="-18" font-weight="bold">{}</text>)svg", left, title);
    for (int line = 0; line <= grid_lines; ++line) {
        svg += fmt::format(
            R"(<path d="M0 {0}H{1}" stroke="#ddd"/><text x="-6" y="{0}" dy="4" text-anchor="end">{2}</text>)",
            panel_height * (grid_lines - line) / grid_lines, panel_width, top * line / grid_lines);
    }
    std::string points;
    std::string dots;
    for (const ServerCost& cost : costs) {
        const double x = panel_width * cost.players / most_players;
        const double y = panel_height * (1 - cost.*figure / top);
        points += fmt::format("{:.1f},{:.1f} ", x, y);
        dots += fmt::format(R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="4" stroke="#1565c0" fill="{4}"/>)"
                            R"(<text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
                            x, y, panel_height + 18, cost.players, cost.shed > 0 ? "#fff" : "#1565c0");
    }
    return svg + fmt::format(R"(<polyline points="{}" fill="none" stroke="#1565c0" stroke-width="2"/>{})"
                             R"(<text x="{}" y="{}" text-anchor="middle">Players in one room</text></g>)"
                             "\n",
                             points, dots, panel_width / 2, panel_height + 38);
}

}  // namespace

std::string plot_svg(std::span<const ServerCost> costs) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 290" font-family="sans-serif" font-size="12">)"
           R"(<rect width="750" height="290" fill="#fff"/>)"
           "\n" +
           panel(costs, &ServerCost::cpu, "% of one core", 45) +
           panel(costs, &ServerCost::peak_megabytes, "Peak memory, MB", 420) + "</svg>\n";
}

}  // namespace helipad::testing
