#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/storage/plain_values.hpp"
#include "server/storage/save_file.hpp"

namespace helipad::storage {

// A save on its way into a world, which may have changed since. Its calls throw InputError.
class Reading {
public:
    Reading(const pb::Save& saved, const sim::WorldDef& world, const Outline& outlined);

    [[nodiscard]] bool world_changed() const { return save.world_digest() != outline.digest; }
    // One that had been given out, or none.
    [[nodiscard]] sim::EntityId id(std::uint32_t number) const;
    // As many seconds from now as it was, whatever the tick rate has become.
    [[nodiscard]] Tick tick(Tick then) const;
    // Null if the world has none of that name.
    [[nodiscard]] std::shared_ptr<const Path> path(std::string_view name) const;

    // Counts something that is dropped, under a heading for the log.
    void note(std::string_view heading, std::string_view name);
    // Likewise for what only a change of the world file can explain.
    void note_change(std::string_view heading, std::string_view name);
    [[nodiscard]] std::vector<std::string> notes() const;

    const pb::Save& save;
    const sim::WorldDef& def;
    const Outline& outline;

private:
    struct Tally {
        std::size_t count = 0;
        std::vector<std::string> names;  // the first few
        bool more = false;
    };
    std::map<std::string_view, std::shared_ptr<const Path>> paths_;
    std::map<std::string, Tally, std::less<>> tallies_;
};

// It gives out ids to those that are new.
void read_entities(Reading& reading, sim::Checkpoint& world);
script::Checkpoint read_scripts(Reading& reading, const sim::Checkpoint& world);

}  // namespace helipad::storage
