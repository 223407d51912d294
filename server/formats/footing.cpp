#include "server/formats/footing.hpp"

#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace helipad::formats {
namespace {

constexpr std::size_t most_candidates = 8;
// The top of a level is most often a roof or a wall, but may be all that there is.
constexpr double worth_of_roof = 0.25;
// A broader floor is chosen over a ledge from which only a little more is in reach.
constexpr double nearly_as_far = 0.75;

// Ground that can be walked without a jump.
struct Floor {
    std::vector<std::uint32_t> broad;  // its gaps that have more of it on every side
    double worth = 0;
    double mean_worth = 0;
    double reach = 0;
};

class Survey {
public:
    Survey(const Heightfield& field, std::vector<Heightfield::Gap> gaps, const sim::CharacterDef& character,
           double gravity)
        : field_(field), character_(character), gaps_(std::move(gaps)), ways_(gaps_.size()) {
        const double pull = std::max(-gravity, 0.1);
        jump_ = character.step_height + character.jump_speed * character.jump_speed / (2 * pull);
        const double leap = character.walk_speed * 2 * character.jump_speed / pull;
        sink_ = jump_ * field.cell() / std::max(leap, field.cell());
        step_ = std::max(character.step_height, field.cell() * std::tan(std::min(character.max_slope, 1.2))) + 0.01;
        for (const Heightfield::Gap& gap : gaps_)
            if (std::isfinite(gap.floor)) top_ = std::max(top_, gap.floor);
        connect();
    }

    [[nodiscard]] std::vector<Floor> floors() const {
        std::vector<Floor> found;
        std::vector<bool> seen(gaps_.size());
        for (std::uint32_t first = 0; first < gaps_.size(); ++first) {
            if (seen[first] || !gaps_[first].standable) continue;
            if (Floor floor = floor_from(first, seen); !floor.broad.empty()) found.push_back(std::move(floor));
        }
        return found;
    }

    // The worth of the ground that walks, jumps and falls lead to, as if a jump were a straight glide from its top.
    [[nodiscard]] double reach_from(std::uint32_t start) const {
        std::vector<double> highest(gaps_.size(), -std::numeric_limits<double>::infinity());
        std::priority_queue<std::pair<double, std::uint32_t>> open;
        double worth = 0;
        const auto arrive = [&](std::uint32_t index, double height) {
            const Heightfield::Gap& gap = gaps_[index];
            if (height < gap.floor) return;
            if (gap.standable) height = std::max(height, gap.floor + jump_);
            height = std::min(height, gap.ceiling - character_.height);
            const bool is_new = std::isinf(highest[index]);
            if (!is_new && height <= highest[index] + step_) return;
            if (is_new) worth += worth_of(gap);
            highest[index] = height;
            open.emplace(height, index);
        };
        arrive(start, gaps_[start].floor);
        while (!open.empty()) {
            const auto [height, index] = open.top();
            open.pop();
            if (height < highest[index]) continue;
            for (const std::uint32_t next : ways_[index])
                arrive(next, walks(index, next) ? std::max(height - sink_, gaps_[next].floor) : height - sink_);
        }
        return worth;
    }

    [[nodiscard]] Vec3 spot_on(const Floor& floor) const {
        constexpr double from_the_left = 1.5;
        Vec3 aim;
        for (const std::uint32_t index : floor.broad) aim += feet_in(index) / static_cast<double>(floor.broad.size());
        if (field_.most_beside() == 2) {
            const Vec3 left = feet_in(std::ranges::min(floor.broad));
            aim = {std::min(aim.x, left.x + from_the_left), left.y, left.z};
        }
        return feet_in(
            std::ranges::min(floor.broad, {}, [&](std::uint32_t index) { return distance(feet_in(index), aim); }));
    }

private:
    // Joins the gaps of neighbouring columns that a character fits between.
    void connect() {
        std::vector<std::uint32_t> starts(field_.columns() + 1);
        for (const Heightfield::Gap& gap : gaps_) ++starts[gap.column + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::uint32_t index = 0; index < gaps_.size(); ++index) {
            const Heightfield::Gap& gap = gaps_[index];
            for (const std::uint32_t column : field_.beside(gap.column)) {
                const auto end = gaps_.begin() + starts[column + 1];
                auto other = std::ranges::lower_bound(gaps_.begin() + starts[column], end, gap.floor, {},
                                                      &Heightfield::Gap::ceiling);
                for (; other != end && other->floor < gap.ceiling; ++other)
                    if (std::min(gap.ceiling, other->ceiling) - std::max(gap.floor, other->floor) >= character_.height)
                        ways_[index].push_back(static_cast<std::uint32_t>(other - gaps_.begin()));
            }
        }
    }

    [[nodiscard]] bool walks(std::uint32_t from, std::uint32_t to) const {
        return gaps_[to].standable && std::abs(gaps_[to].floor - gaps_[from].floor) <= step_;
    }

    [[nodiscard]] bool is_roof(const Heightfield::Gap& gap) const { return gap.floor > top_ - character_.step_height; }

    [[nodiscard]] double worth_of(const Heightfield::Gap& gap) const {
        if (!gap.standable) return 0;
        return is_roof(gap) ? worth_of_roof : 1;
    }

    Floor floor_from(std::uint32_t first, std::vector<bool>& seen) const {
        Floor floor;
        std::vector<std::uint32_t> members{first};
        seen[first] = true;
        for (std::size_t i = 0; i < members.size(); ++i) {
            const std::uint32_t index = members[i];
            std::size_t sides = 0;
            for (const std::uint32_t next : ways_[index]) {
                if (!walks(index, next)) continue;
                ++sides;
                if (!seen[next]) members.push_back(next);
                seen[next] = true;
            }
            if (sides >= field_.most_beside()) floor.broad.push_back(index);
            floor.worth += worth_of(gaps_[index]);
        }
        floor.mean_worth = floor.worth / static_cast<double>(members.size());
        return floor;
    }

    // Clear of the ground to each side too.
    [[nodiscard]] Vec3 feet_in(std::uint32_t index) const {
        double height = gaps_[index].floor;
        for (const std::uint32_t next : ways_[index])
            if (walks(index, next)) height = std::max(height, gaps_[next].floor);
        return field_.middle_of(gaps_[index].column, height);
    }

    const Heightfield& field_;
    const sim::CharacterDef& character_;
    std::vector<Heightfield::Gap> gaps_;
    std::vector<std::vector<std::uint32_t>> ways_;
    double jump_ = 0;
    double sink_ = 0;  // in a jump, from one column to the next
    double step_ = 0;
    double top_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

std::optional<Vec3> best_footing(const Heightfield& field, std::vector<Heightfield::Gap> gaps,
                                 const sim::CharacterDef& character, double gravity) {
    const Survey survey(field, std::move(gaps), character, gravity);
    std::vector<Floor> floors = survey.floors();
    if (floors.empty()) return std::nullopt;
    if (floors.size() == 1) return survey.spot_on(floors.front());
    std::ranges::stable_sort(floors, std::greater{}, &Floor::worth);
    floors.resize(std::min(floors.size(), most_candidates));
    // All that lies below a roof is in reach of it, but only by falling.
    for (Floor& floor : floors) floor.reach = survey.reach_from(floor.broad.front()) * floor.mean_worth;
    const double farthest = std::ranges::max_element(floors, {}, &Floor::reach)->reach;
    return survey.spot_on(
        *std::ranges::find_if(floors, [&](const Floor& floor) { return floor.reach >= nearly_as_far * farthest; }));
}

}  // namespace helipad::formats
