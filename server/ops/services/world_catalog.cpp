#include "server/ops/services/world_catalog.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <exception>
#include <utility>

#include <boost/algorithm/string/erase.hpp>
#include <malloc.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "server/hosting/memory.hpp"
#include "server/script/start_check.hpp"
#include "server/storage/replays/copying_disk_files.hpp"

namespace helipad::ops {

void check_scripts(const sim::WorldDef& def) {
    const auto check_memory = [] { hosting::require_memory(hosting::MemoryUse::new_room); };
    if (const std::optional<std::string> error = script::find_start_error(def, check_memory)) throw InputError(*error);
}

std::string world_slug(std::string_view world_name) {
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

WorldCatalog::WorldCatalog(const WorldCatalogOptions& options, Log log)
    : log_(std::move(log)), keep_files_(options.keep_files) {
    if (options.files.empty()) add({}, {formats::load_builtin_world()}, false);
    std::vector<std::filesystem::path> ignored;
    for (const std::filesystem::path& file : options.files) add(file, load(file, ignored), options.watch);
}

std::vector<std::string> WorldCatalog::names() const {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) names.push_back(entry.name);
    return names;
}

std::shared_ptr<const WorldVersion> WorldCatalog::current_version(std::string_view name) const {
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    const std::scoped_lock lock(mutex_);
    return entry == entries_.end() ? nullptr : entry->version;
}

std::string WorldCatalog::reload_error(std::string_view name, const std::string& of_room) const {
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    const std::scoped_lock lock(mutex_);
    std::string error = entry->error.empty() ? of_room : entry->error;
    if (error.empty()) return error;
    for (const std::filesystem::path& file : {std::filesystem::absolute(entry->file), entry->file})
        if (file.has_parent_path()) boost::erase_all(error, (file.parent_path() / "").string());
    return fmt::format("{:.1000}", printable(error));
}

void WorldCatalog::refresh(Time now) {
    for (Entry& entry : entries_) {
        if (entry.watcher && entry.watcher->poll_changed(now)) reload(entry);
    }
}

WorldVersion WorldCatalog::load(const std::filesystem::path& file,
                                std::vector<std::filesystem::path>& dependencies) const {
    DiskFiles plain;
    storage::CopyingDiskFiles copying(file);
    DiskFiles& disk = keep_files_ ? copying : plain;
    try {
        return {keep_files_ ? copying.load_world() : formats::load_world(file, plain), disk.digest()};
    } catch (...) {
        dependencies.insert(dependencies.end(), disk.dependencies().begin(), disk.dependencies().end());
        throw;
    }
}

void WorldCatalog::add(const std::filesystem::path& file, WorldVersion version, bool watch) {
    Entry entry{.name = world_slug(version.world.def.name), .file = file};
    if (const auto other = std::ranges::find(entries_, entry.name, &Entry::name); other != entries_.end()) {
        throw InputError(file, 0,
                         fmt::format("this world and {} would both be offered as \"{}\": give one another `name`",
                                     other->file.string(), entry.name));
    }
    if (watch) entry.watcher.emplace(version.world.files);
    entry.version = checked(std::move(version));
    entries_.push_back(std::move(entry));
}

void WorldCatalog::reload(Entry& entry) {
    std::vector<std::filesystem::path> files = entry.version->world.files;
    try {
        WorldVersion loaded = load(entry.file, files);
        files = loaded.world.files;
        if (loaded.files_digest == entry.version->files_digest) {
            log_.info("{} has not changed since it was last loaded", entry.file.string());
            set_error(entry, {});
            return entry.watcher->set_files(files);
        }
        std::shared_ptr<const WorldVersion> version = checked(std::move(loaded));
        log_.info("reloaded {}", entry.file.string());
        const std::scoped_lock lock(mutex_);
        entry.version.swap(version);
        entry.error.clear();
    } catch (const std::exception& error) {
        log_.error("not reloaded, and the world runs on as it was: {}", error.what());
        set_error(entry, error.what());
    }
    // After a failure, saving any file that the load read or looked for may fix it.
    entry.watcher->set_files(files);
}

void WorldCatalog::set_error(Entry& entry, std::string error) {
    const std::scoped_lock lock(mutex_);
    entry.error = std::move(error);
}

std::shared_ptr<const WorldVersion> WorldCatalog::checked(WorldVersion version) const {
    for (const std::string& warning : version.world.warnings) log_.warn("{}", warning);
    check_scripts(version.world.def);
    version.fixed_scenery = std::make_shared<const room::FixedScenery>(version.world.def);
    // Parsing takes several times the world's size, and the rooms' threads have heaps of their own.
    ::malloc_trim(0);
    return std::make_shared<const WorldVersion>(std::move(version));
}

}  // namespace helipad::ops
