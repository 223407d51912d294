#include "server/storage/saves/save_directory.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <fmt/format.h>

#include "server/storage/common/block_file.hpp"
#include "server/storage/common/disk.hpp"

namespace helipad::storage {
namespace {

constexpr std::string_view save_suffix = ".save";

std::string save_name(std::uint64_t number, std::uint32_t world_digest) {
    return fmt::format("{:010}-{:08x}{}", number, world_digest, save_suffix);
}

std::optional<SaveDirectory::SaveEntry> parse_save_name(const std::filesystem::path& file) {
    constexpr std::uint64_t last_number = std::uint64_t{1} << 62U;
    const std::string name = file.filename().string();
    const char* const end = name.data() + name.size();
    SaveDirectory::SaveEntry entry{file, 0, 0};
    const char* const dash = std::from_chars(name.data(), end, entry.number).ptr;
    if (dash != end) std::from_chars(dash + 1, end, entry.world_digest, 16);
    const bool canonical = entry.number < last_number && name == save_name(entry.number, entry.world_digest);
    return canonical ? std::optional(entry) : std::nullopt;
}

std::filesystem::path bad_marker_path(const std::filesystem::path& file) {
    return file.string() + ".bad";
}

bool is_marked_bad(const std::filesystem::path& file) {
    return std::filesystem::exists(bad_marker_path(file));
}

void delete_if_valid(const std::filesystem::path& file) {
    try {
        std::ignore = save_payload(read_bytes(file));
        std::filesystem::remove(file);
    } catch (const InputError& error) {
        SaveDirectory::mark_bad(file, error.what());
    }
}

}  // namespace

std::vector<std::filesystem::path> SaveDirectory::files_with_suffix(std::string_view suffix) const {
    std::vector<std::filesystem::path> files;
    if (!std::filesystem::exists(folder_)) return files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
        if (entry.path().native().ends_with(suffix)) files.push_back(entry.path());
    return files;
}

std::vector<SaveDirectory::SaveEntry> SaveDirectory::saves() const {
    std::vector<SaveEntry> entries;
    for (const std::filesystem::path& file : files_with_suffix(save_suffix))
        if (std::optional<SaveEntry> entry = parse_save_name(file)) entries.push_back(std::move(*entry));
    std::ranges::sort(entries, std::greater{}, &SaveEntry::number);
    return entries;
}

std::vector<std::filesystem::path> SaveDirectory::misnamed_saves() const {
    std::vector<std::filesystem::path> files = files_with_suffix(save_suffix);
    std::erase_if(files, [](const std::filesystem::path& file) { return parse_save_name(file).has_value(); });
    return files;
}

std::filesystem::path SaveDirectory::add(std::uint32_t world_digest, std::string_view bytes) const {
    if (std::filesystem::create_directory(folder_)) sync_folder(folder_.parent_path());
    const std::vector<SaveEntry> entries = saves();
    std::filesystem::path file = folder_ / save_name(entries.empty() ? 1 : entries.front().number + 1, world_digest);
    std::filesystem::remove(bad_marker_path(file));  // of a bad one that someone has moved away
    write_durably(file, bytes);
    return file;
}

void SaveDirectory::mark_bad(const std::filesystem::path& file, std::string_view why) {
    if (is_marked_bad(file)) return;
    OpenFile(bad_marker_path(file), O_WRONLY | O_CREAT).write(fmt::format("{}\n", why));
}

void SaveDirectory::prune() const {
    std::vector<SaveEntry> entries = saves();
    std::erase_if(entries, [](const SaveEntry& entry) { return is_marked_bad(entry.file); });
    std::size_t earlier_worlds = 0;
    for (std::size_t index = 1; index < entries.size(); ++index) {
        const bool last_of_its_world = entries[index].world_digest != entries[index - 1].world_digest;
        if (last_of_its_world && ++earlier_worlds <= kept_earlier_worlds) continue;
        if (index >= kept_generations) delete_if_valid(entries[index].file);
    }
}

void SaveDirectory::clear() const {
    for (const SaveEntry& entry : saves())
        if (!is_marked_bad(entry.file)) delete_if_valid(entry.file);
    std::error_code not_empty;
    std::filesystem::remove(folder_, not_empty);
}

void SaveDirectory::remove_temporaries() const {
    for (const std::filesystem::path& file : files_with_suffix(std::string(save_suffix).append(temporary_suffix)))
        std::filesystem::remove(file);
}

}  // namespace helipad::storage
