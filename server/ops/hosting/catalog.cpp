#include "server/ops/hosting/catalog.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <exception>
#include <utility>

#include <malloc.h>

#include "protocol/input_error.hpp"
#include "server/net/memory.hpp"
#include "server/script/check.hpp"
#include "server/storage/copying_disk.hpp"

namespace helipad::ops {

void check_scripts(const sim::WorldDef& def) {
    const auto check_memory = [] { net::require_memory(net::MemoryUse::new_room); };
    if (const std::optional<std::string> error = script::find_start_error(def, check_memory)) throw InputError(*error);
}

std::string offer_name(std::string_view world_name) {
    constexpr std::size_t longest = 32;
    std::string name;
    for (const unsigned char letter : world_name) {
        if (name.size() == longest) break;
        if (std::isalnum(letter) != 0 || letter == '_') {
            name += static_cast<char>(std::tolower(letter));
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    if (name.ends_with('-')) name.pop_back();
    return name.empty() ? "world" : name;
}

Catalog::Catalog(const CatalogOptions& options, Log log) : log_(std::move(log)), keep_files_(options.keep_files) {
    if (options.files.empty()) add({}, {formats::load_builtin_world()}, false);
    std::vector<std::filesystem::path> ignored;
    for (const std::filesystem::path& file : options.files) add(file, load(file, ignored), options.watch);
}

std::vector<std::string> Catalog::names() const {
    std::vector<std::string> names;
    names.reserve(offers_.size());
    for (const Offer& offer : offers_) names.push_back(offer.name);
    return names;
}

std::shared_ptr<const Edition> Catalog::edition(std::string_view name) const {
    const auto offer = std::ranges::find(offers_, name, &Offer::name);
    const std::scoped_lock lock(mutex_);
    return offer == offers_.end() ? nullptr : offer->edition;
}

void Catalog::refresh(Time now) {
    for (Offer& offer : offers_) {
        if (offer.watch && offer.watch->saved(now)) reload(offer);
    }
}

Edition Catalog::load(const std::filesystem::path& file, std::vector<std::filesystem::path>& dependencies) const {
    DiskFiles plain;
    storage::CopyingDisk copying(file);
    DiskFiles& disk = keep_files_ ? copying : plain;
    try {
        return {keep_files_ ? copying.load_world() : formats::load_world(file, plain), disk.digest()};
    } catch (...) {
        dependencies.insert(dependencies.end(), disk.dependencies().begin(), disk.dependencies().end());
        throw;
    }
}

void Catalog::add(const std::filesystem::path& file, Edition edition, bool watch) {
    Offer offer{.name = offer_name(edition.world.def.name), .file = file};
    if (const auto other = std::ranges::find(offers_, offer.name, &Offer::name); other != offers_.end()) {
        throw InputError(file, 0,
                         fmt::format("this world and {} would both be offered as \"{}\": give one another `name`",
                                     other->file.string(), offer.name));
    }
    if (watch) offer.watch.emplace(edition.world.files);
    offer.edition = checked(std::move(edition));
    offers_.push_back(std::move(offer));
}

void Catalog::reload(Offer& offer) {
    std::vector<std::filesystem::path> files = offer.edition->world.files;
    try {
        Edition loaded = load(offer.file, files);
        files = loaded.world.files;
        if (loaded.files_digest == offer.edition->files_digest) {
            log_.info("{} has not changed since it was last loaded", offer.file.string());
            return offer.watch->follow(files);
        }
        std::shared_ptr<const Edition> edition = checked(std::move(loaded));
        log_.info("reloaded {}", offer.file.string());
        const std::scoped_lock lock(mutex_);
        offer.edition.swap(edition);
    } catch (const std::exception& error) {
        log_.error("not reloaded, and the world runs on as it was: {}", error.what());
    }
    // After a failure, saving any file that the load read or looked for may mend it.
    offer.watch->follow(files);
}

std::shared_ptr<const Edition> Catalog::checked(Edition edition) const {
    for (const std::string& warning : edition.world.warnings) log_.warn("{}", warning);
    check_scripts(edition.world.def);
    // Parsing takes several times the world's size, and the rooms' threads have heaps of their own.
    ::malloc_trim(0);
    return std::make_shared<const Edition>(std::move(edition));
}

}  // namespace helipad::ops
