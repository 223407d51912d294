#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "server/base/log.hpp"
#include "server/formats/world_loader.hpp"
#include "server/ops/services/file_watcher.hpp"
#include "server/room/replication/fixed_scenery.hpp"

namespace helipad::ops {

// Throws InputError for the first script that does not compile, or fails as it starts.
void check_scripts(const sim::WorldDef& def);

// The name by which clients and operators know a world and its permanent room: "Ring race" is "ring-race".
std::string world_slug(std::string_view world_name);

// One loaded version of a world, which all its rooms share. A reload makes a new one.
struct WorldVersion {
    formats::LoadedWorld world;
    std::uint32_t files_digest = 0;  // of the bytes that it was loaded from
    std::shared_ptr<const room::FixedScenery> fixed_scenery;
};

struct WorldCatalogOptions {
    std::vector<std::filesystem::path> files;  // none for the built-in world
    bool watch = false;
    bool keep_files = false;  // for recordings
};

// The worlds that the server offers.
class WorldCatalog {
public:
    // Throws InputError.
    WorldCatalog(const WorldCatalogOptions& options, Log log);

    // The first is the default. The names never change, even if a reloaded file renames its world.
    [[nodiscard]] std::vector<std::string> names() const;
    // From any thread. It is another object after each reload.
    [[nodiscard]] std::shared_ptr<const WorldVersion> current_version(std::string_view name) const;
    // From any thread. Why the last load of a watched world failed, or else `of_room`. It is for players to read, so it
    // is short and does not name the world's folder.
    [[nodiscard]] std::string reload_error(std::string_view name, const std::string& of_room) const;
    // Loads again each watched world whose files have changed. Call it often, from one thread.
    void refresh(Time now);

private:
    struct Entry {
        std::string name;
        std::filesystem::path file;
        std::optional<FileWatcher> watcher;
        std::shared_ptr<const WorldVersion> version;
        std::string error;  // of the last load
    };
    // When it throws, `dependencies` gains the files that it read or looked for.
    [[nodiscard]] WorldVersion load(const std::filesystem::path& file,
                                    std::vector<std::filesystem::path>& dependencies) const;
    void add(const std::filesystem::path& file, WorldVersion version, bool watch);
    void reload(Entry& entry);
    void set_error(Entry& entry, std::string error);
    [[nodiscard]] std::shared_ptr<const WorldVersion> checked(WorldVersion version) const;

    Log log_;
    bool keep_files_;
    std::vector<Entry> entries_;
    mutable std::mutex mutex_;  // for each Entry::version and Entry::error
};

}  // namespace helipad::ops
