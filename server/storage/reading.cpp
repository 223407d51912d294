#include "server/storage/reading.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/text.hpp"

namespace helipad::storage {

Reading::Reading(const pb::Save& saved, const sim::WorldDef& world, const Outline& outlined)
    : save(saved), def(world), outline(outlined) {
    constexpr double fastest_rate = 1000;
    read_number(save.tick_rate(), 1, fastest_rate, "the tick rate");
    read_number(static_cast<double>(save.tick()), 0, latest_tick, "the tick");
    for (const auto& path : def.paths) paths_.emplace(path->name, path);
}

sim::EntityId Reading::id(std::uint32_t number) const {
    if (number > save.last_id()) absurd(fmt::format("no entity ever had the id {}", number));
    return sim::EntityId{number};
}

Tick Reading::tick(Tick then) const {
    constexpr double most = 16.0 * latest_tick;
    const auto now = static_cast<double>(save.tick());
    const double away = read_number(static_cast<double>(then), -most, most, "a tick") - now;
    return std::llround(std::clamp(now + away * (static_cast<double>(def.tick_rate) / save.tick_rate()), -most, most));
}

std::shared_ptr<const Path> Reading::path(std::string_view name) const {
    const auto found = paths_.find(name);
    return found != paths_.end() ? found->second : nullptr;
}

void Reading::note(std::string_view heading, std::string_view name) {
    constexpr std::size_t most_names = 8;
    Tally& tally = tallies_[std::string(heading)];
    ++tally.count;
    if (tally.more) return;
    std::string quoted = fmt::format("\"{:.128}\"", protocol::printable(name));
    if (std::ranges::find(tally.names, quoted) != tally.names.end()) return;
    tally.more = tally.names.size() == most_names;
    tally.names.push_back(tally.more ? "..." : std::move(quoted));
}

void Reading::note_change(std::string_view heading, std::string_view name) {
    if (!world_changed())
        absurd(fmt::format("it does not fit its own world at \"{:.128}\"", protocol::printable(name)));
    note(heading, name);
}

std::vector<std::string> Reading::notes() const {
    std::vector<std::string> lines;
    lines.reserve(tallies_.size());
    for (const auto& [heading, tally] : tallies_)
        lines.push_back(fmt::format("{} ({}): {}", heading, tally.count, fmt::join(tally.names, ", ")));
    return lines;
}

}  // namespace helipad::storage
