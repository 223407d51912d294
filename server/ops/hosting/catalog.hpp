#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/time.hpp"
#include "server/formats/world_file.hpp"
#include "server/ops/hosting/file_watch.hpp"
#include "server/ops/log/log.hpp"

namespace helipad::ops {

// Throws InputError for the first that does not compile, or fails as it starts.
void check_scripts(const sim::WorldDef& def);

// What clients and operators call a world, and its permanent room: "Ring race" is "ring-race".
std::string offer_name(std::string_view world_name);

// One loading of a world, which all its rooms share.
struct Edition {
    formats::LoadedWorld world;
    std::uint32_t files_digest = 0;  // of the bytes that it was loaded from
};

struct CatalogOptions {
    std::vector<std::filesystem::path> files;  // none for the built-in world
    bool watch = false;
    bool keep_files = false;  // for recordings
};

// The worlds on offer.
class Catalog {
public:
    // Throws InputError.
    Catalog(const CatalogOptions& options, Log log);

    // The first is the default. They stay, even if a reloaded file renames its world.
    [[nodiscard]] std::vector<std::string> names() const;
    // From any thread. It is another object after each reload.
    [[nodiscard]] std::shared_ptr<const Edition> edition(std::string_view name) const;
    // Loads again each watched world whose files have changed. Call it often, from one thread.
    void refresh(Time now);

private:
    struct Offer {
        std::string name;
        std::filesystem::path file;
        std::optional<FileWatch> watch;
        std::shared_ptr<const Edition> edition;
    };
    // When it throws, `dependencies` gains the files that it read or looked for.
    [[nodiscard]] Edition load(const std::filesystem::path& file,
                               std::vector<std::filesystem::path>& dependencies) const;
    void add(const std::filesystem::path& file, Edition edition, bool watch);
    void reload(Offer& offer);
    [[nodiscard]] std::shared_ptr<const Edition> checked(Edition edition) const;

    Log log_;
    bool keep_files_;
    std::vector<Offer> offers_;
    mutable std::mutex mutex_;  // for each Offer::edition
};

}  // namespace helipad::ops
