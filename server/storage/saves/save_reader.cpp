#include "server/storage/saves/save_reader.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"

namespace helipad::storage {

SaveReader::SaveReader(const pb::Save& saved, const sim::WorldDef& world, const WorldFingerprint& world_fingerprint)
    : save(saved), def(world), fingerprint(world_fingerprint) {
    constexpr double fastest_rate = 1000;
    read_number(save.tick_rate(), 1, fastest_rate, "the tick rate");
    read_number(static_cast<double>(save.tick()), 0, max_saved_tick, "the tick");
    for (const auto& path : def.paths) paths_.emplace(path->name, path);
}

sim::EntityId SaveReader::checked_id(std::uint32_t number) const {
    if (number > save.last_id()) fail_invalid(fmt::format("no entity ever had the id {}", number));
    return sim::EntityId{number};
}

Tick SaveReader::convert_tick(Tick saved_tick) const {
    constexpr double most = 16.0 * max_saved_tick;
    const auto now = static_cast<double>(save.tick());
    const double tick_offset = read_number(static_cast<double>(saved_tick), -most, most, "a tick") - now;
    return std::llround(
        std::clamp(now + tick_offset * (static_cast<double>(def.tick_rate) / save.tick_rate()), -most, most));
}

std::shared_ptr<const Path> SaveReader::find_path(std::string_view name) const {
    const auto found = paths_.find(name);
    return found != paths_.end() ? found->second : nullptr;
}

void SaveReader::add_note(std::string_view heading, std::string_view name) {
    constexpr std::size_t most_names = 8;
    NoteGroup& group = note_groups_[std::string(heading)];
    ++group.count;
    if (group.more) return;
    std::string quoted = fmt::format("\"{:.128}\"", printable(name));
    if (std::ranges::find(group.names, quoted) != group.names.end()) return;
    group.more = group.names.size() == most_names;
    group.names.push_back(group.more ? "..." : std::move(quoted));
}

void SaveReader::add_change_note(std::string_view heading, std::string_view name) {
    if (!world_changed()) fail_invalid(fmt::format("it does not fit its own world at \"{:.128}\"", printable(name)));
    add_note(heading, name);
}

std::vector<std::string> SaveReader::notes() const {
    std::vector<std::string> lines;
    lines.reserve(note_groups_.size());
    for (const auto& [heading, group] : note_groups_)
        lines.push_back(fmt::format("{} ({}): {}", heading, group.count, fmt::join(group.names, ", ")));
    return lines;
}

}  // namespace helipad::storage
