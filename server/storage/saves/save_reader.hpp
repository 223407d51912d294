#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/storage/common/proto_values.hpp"
#include "server/storage/saves/save_file.hpp"

namespace helipad::storage {

// Reads a save against a world that may have changed since it was written. Its calls throw InputError.
class SaveReader {
public:
    SaveReader(const pb::Save& saved, const sim::WorldDef& world, const WorldFingerprint& world_fingerprint);

    [[nodiscard]] bool world_changed() const { return save.world_digest() != fingerprint.digest; }
    // The number must be an id that had been assigned, or 0 for none.
    [[nodiscard]] sim::EntityId checked_id(std::uint32_t number) const;
    // Converts a saved tick to the current tick rate, keeping its distance in seconds from the save's tick.
    [[nodiscard]] Tick convert_tick(Tick saved_tick) const;
    // Null if the world has none of that name.
    [[nodiscard]] std::shared_ptr<const Path> find_path(std::string_view name) const;

    // Counts something that is dropped, under a heading for the log.
    void add_note(std::string_view heading, std::string_view name);
    // The same, but throws unless the world file has changed.
    void add_change_note(std::string_view heading, std::string_view name);
    [[nodiscard]] std::vector<std::string> notes() const;

    const pb::Save& save;
    const sim::WorldDef& def;
    const WorldFingerprint& fingerprint;

private:
    struct NoteGroup {
        std::size_t count = 0;
        std::vector<std::string> names;  // the first few
        bool more = false;
    };
    std::map<std::string_view, std::shared_ptr<const Path>> paths_;
    std::map<std::string, NoteGroup, std::less<>> note_groups_;
};

// Assigns ids to entities that are new in the world file.
void read_entities(SaveReader& reader, sim::WorldCheckpoint& world);
script::ScriptCheckpoint read_scripts(SaveReader& reader, const sim::WorldCheckpoint& world);

}  // namespace helipad::storage
