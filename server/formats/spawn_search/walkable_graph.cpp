#include "server/formats/spawn_search/walkable_graph.hpp"

#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace helipad::formats {
namespace {

constexpr std::size_t max_candidates = 8;
// The top of a level is most often a roof or a wall, but may be all that there is.
constexpr double roof_score = 0.25;
// A broader floor is chosen over a ledge from which only a little more is in reach.
constexpr double min_reach_share = 0.75;

// Ground that can be walked without a jump.
struct WalkableRegion {
    std::vector<std::uint32_t> interior_spans;  // its spans that have a walkable neighbour on every side
    double score = 0;
    double mean_score = 0;
    double reachable_score = 0;
};

class WalkableGraph {
public:
    WalkableGraph(const ColumnGrid& grid, std::vector<ColumnGrid::OpenSpan> spans, const sim::CharacterDef& character,
                  double gravity)
        : grid_(grid), character_(character), spans_(std::move(spans)), links_(spans_.size()) {
        const double fall_acceleration = std::max(-gravity, 0.1);
        jump_height_ = character.step_height + character.jump_speed * character.jump_speed / (2 * fall_acceleration);
        const double jump_distance = character.walk_speed * 2 * character.jump_speed / fall_acceleration;
        drop_per_column_ = jump_height_ * grid.cell_size() / std::max(jump_distance, grid.cell_size());
        max_step_ =
            std::max(character.step_height, grid.cell_size() * std::tan(std::min(character.max_slope, 1.2))) + 0.01;
        for (const ColumnGrid::OpenSpan& span : spans_)
            if (std::isfinite(span.floor)) highest_floor_ = std::max(highest_floor_, span.floor);
        connect();
    }

    [[nodiscard]] std::vector<WalkableRegion> find_regions() const {
        std::vector<WalkableRegion> found;
        std::vector<bool> seen(spans_.size());
        for (std::uint32_t first = 0; first < spans_.size(); ++first) {
            if (seen[first] || !spans_[first].standable) continue;
            if (WalkableRegion region = flood_fill(first, seen); !region.interior_spans.empty())
                found.push_back(std::move(region));
        }
        return found;
    }

    // The total score of the ground that can be reached by walking, jumping and falling. A jump counts as a straight
    // glide from its highest point.
    [[nodiscard]] double reachable_score_from(std::uint32_t start) const {
        std::vector<double> highest(spans_.size(), -std::numeric_limits<double>::infinity());
        std::priority_queue<std::pair<double, std::uint32_t>> open;
        double score = 0;
        const auto arrive = [&](std::uint32_t index, double height) {
            const ColumnGrid::OpenSpan& span = spans_[index];
            if (height < span.floor) return;
            if (span.standable) height = std::max(height, span.floor + jump_height_);
            height = std::min(height, span.ceiling - character_.height);
            const bool is_new = std::isinf(highest[index]);
            if (!is_new && height <= highest[index] + max_step_) return;
            if (is_new) score += score_of(span);
            highest[index] = height;
            open.emplace(height, index);
        };
        arrive(start, spans_[start].floor);
        while (!open.empty()) {
            const auto [height, index] = open.top();
            open.pop();
            if (height < highest[index]) continue;
            for (const std::uint32_t next : links_[index])
                arrive(next, can_walk(index, next) ? std::max(height - drop_per_column_, spans_[next].floor)
                                                   : height - drop_per_column_);
        }
        return score;
    }

    [[nodiscard]] Vec3 spawn_position_in(const WalkableRegion& region) const {
        constexpr double from_the_left = 1.5;
        Vec3 aim;
        for (const std::uint32_t index : region.interior_spans)
            aim += foot_position(index) / static_cast<double>(region.interior_spans.size());
        if (grid_.max_neighbours() == 2) {
            const Vec3 left = foot_position(std::ranges::min(region.interior_spans));
            aim = {std::min(aim.x, left.x + from_the_left), left.y, left.z};
        }
        return foot_position(std::ranges::min(
            region.interior_spans, {}, [&](std::uint32_t index) { return distance(foot_position(index), aim); }));
    }

private:
    // Links the open spans of neighbouring columns that a character fits between.
    void connect() {
        std::vector<std::uint32_t> starts(grid_.columns() + 1);
        for (const ColumnGrid::OpenSpan& span : spans_) ++starts[span.column + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::uint32_t index = 0; index < spans_.size(); ++index) {
            const ColumnGrid::OpenSpan& span = spans_[index];
            for (const std::uint32_t column : grid_.neighbours(span.column)) {
                const auto end = spans_.begin() + starts[column + 1];
                auto other = std::ranges::lower_bound(spans_.begin() + starts[column], end, span.floor, {},
                                                      &ColumnGrid::OpenSpan::ceiling);
                for (; other != end && other->floor < span.ceiling; ++other)
                    if (std::min(span.ceiling, other->ceiling) - std::max(span.floor, other->floor) >=
                        character_.height)
                        links_[index].push_back(static_cast<std::uint32_t>(other - spans_.begin()));
            }
        }
    }

    [[nodiscard]] bool can_walk(std::uint32_t from, std::uint32_t to) const {
        return spans_[to].standable && std::abs(spans_[to].floor - spans_[from].floor) <= max_step_;
    }

    [[nodiscard]] bool is_roof(const ColumnGrid::OpenSpan& span) const {
        return span.floor > highest_floor_ - character_.step_height;
    }

    [[nodiscard]] double score_of(const ColumnGrid::OpenSpan& span) const {
        if (!span.standable) return 0;
        return is_roof(span) ? roof_score : 1;
    }

    WalkableRegion flood_fill(std::uint32_t first, std::vector<bool>& seen) const {
        WalkableRegion region;
        std::vector<std::uint32_t> members{first};
        seen[first] = true;
        for (std::size_t i = 0; i < members.size(); ++i) {
            const std::uint32_t index = members[i];
            std::size_t sides = 0;
            for (const std::uint32_t next : links_[index]) {
                if (!can_walk(index, next)) continue;
                ++sides;
                if (!seen[next]) members.push_back(next);
                seen[next] = true;
            }
            if (sides >= grid_.max_neighbours()) region.interior_spans.push_back(index);
            region.score += score_of(spans_[index]);
        }
        region.mean_score = region.score / static_cast<double>(members.size());
        return region;
    }

    // High enough to clear the ground in the neighbouring columns too.
    [[nodiscard]] Vec3 foot_position(std::uint32_t index) const {
        double height = spans_[index].floor;
        for (const std::uint32_t next : links_[index])
            if (can_walk(index, next)) height = std::max(height, spans_[next].floor);
        return grid_.column_centre(spans_[index].column, height);
    }

    const ColumnGrid& grid_;
    const sim::CharacterDef& character_;
    std::vector<ColumnGrid::OpenSpan> spans_;
    std::vector<std::vector<std::uint32_t>> links_;
    double jump_height_ = 0;
    double drop_per_column_ = 0;  // in a jump, from one column to the next
    double max_step_ = 0;
    double highest_floor_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

std::optional<Vec3> best_spawn_position(const ColumnGrid& grid, std::vector<ColumnGrid::OpenSpan> spans,
                                        const sim::CharacterDef& character, double gravity) {
    const WalkableGraph graph(grid, std::move(spans), character, gravity);
    std::vector<WalkableRegion> regions = graph.find_regions();
    if (regions.empty()) return std::nullopt;
    if (regions.size() == 1) return graph.spawn_position_in(regions.front());
    std::ranges::stable_sort(regions, std::greater{}, &WalkableRegion::score);
    regions.resize(std::min(regions.size(), max_candidates));
    // All that lies below a roof is in reach of it, but only by falling.
    for (WalkableRegion& region : regions)
        region.reachable_score = graph.reachable_score_from(region.interior_spans.front()) * region.mean_score;
    const double farthest = std::ranges::max_element(regions, {}, &WalkableRegion::reachable_score)->reachable_score;
    return graph.spawn_position_in(*std::ranges::find_if(
        regions, [&](const WalkableRegion& region) { return region.reachable_score >= min_reach_share * farthest; }));
}

}  // namespace helipad::formats
