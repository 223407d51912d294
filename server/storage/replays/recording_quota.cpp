#include "server/storage/replays/recording_quota.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>
#include <system_error>
#include <tuple>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/storage/common/block_file.hpp"
#include "server/storage/common/disk.hpp"
#include "server/storage/saved.pb.h"
#include "server/storage/saves/save_directory.hpp"

namespace helipad::storage {
namespace {

// For saves that grow, and for those of new rooms. A small disk keeps a quarter of itself free instead.
constexpr std::uint64_t spare_disk_bytes = std::uint64_t{512} << 20U;

struct CountedRecording {
    std::filesystem::file_time_type written;
    std::filesystem::path path;
    std::uint64_t bytes = 0;
};

bool has_recording_header(const std::filesystem::path& file) {
    const std::string expected = recording_header(file);
    std::string found(expected.size(), '\0');
    return std::ifstream(file, std::ios::binary).read(found.data(), std::ssize(found)) && found == expected;
}

// Oldest first.
std::vector<CountedRecording> counted_recordings(const std::filesystem::path& folder) {
    std::vector<CountedRecording> recordings;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() != ".recording" || entry.is_symlink(error) || !entry.is_regular_file(error) ||
            !has_recording_header(entry)) {
            continue;
        }
        CountedRecording found{entry.last_write_time(error), entry, entry.file_size(error) + recording_end_bytes};
        if (!error) recordings.push_back(std::move(found));
    }
    std::ranges::sort(recordings, {}, [](const CountedRecording& one) { return std::tie(one.written, one.path); });
    return recordings;
}

// Enough to write every generation of every room again, and one more.
std::uint64_t bytes_for_saves(const std::filesystem::path& data_folder) {
    std::map<std::filesystem::path, std::uint64_t> largest;  // by room
    std::error_code error;
    using Walk = std::filesystem::recursive_directory_iterator;
    for (Walk entry(data_folder, std::filesystem::directory_options::skip_permission_denied, error); entry != Walk();
         entry.increment(error)) {
        if (entry->path().extension() != ".save") continue;
        const std::uint64_t size = entry->file_size(error);
        std::uint64_t& so_far = largest[entry->path().parent_path()];
        if (!error) so_far = std::max(so_far, size);
    }
    std::uint64_t total = 0;
    for (const auto& [room, size] : largest) total += (kept_generations + 1) * size;
    return total;
}

// Not one that any server is still writing, nor one that has been made read-only.
bool delete_if_finished(const std::filesystem::path& file) {
    using std::filesystem::perms;
    try {
        return (std::filesystem::status(file).permissions() & perms::owner_write) != perms::none &&
               OpenFile(file, O_WRONLY).try_lock() && std::filesystem::remove(file);
    } catch (const std::system_error&) {
        return false;
    }
}

}  // namespace

std::string recording_header(const std::filesystem::path& file) {
    saved::v1::Block block;
    block.set_file_name(file.filename().string());
    std::string header = file_header(recording_kind);
    append_block(header, recording_kind, block.SerializeAsString());
    return header;
}

std::optional<std::string> RecordingQuota::reserve(std::uint64_t bytes, bool new_file) {
    const std::size_t files = new_file ? 1 : 0;
    bytes += files * recording_end_bytes;
    if (!measured_ || exceeded_limit(bytes, files)) {
        if (auto reason = make_space(bytes, files)) return reason;
    }
    used_bytes_ += bytes;
    used_files_ += files;
    return std::nullopt;
}

void RecordingQuota::trim() {
    make_space(0, 0);
}

bool RecordingQuota::trim_is_due(Time now) {
    Time due = next_trim_;
    return now >= due && next_trim_.compare_exchange_strong(due, now + std::chrono::seconds(10));
}

std::optional<std::string> RecordingQuota::make_space(std::uint64_t bytes, std::size_t files) {
    if (bytes > options_.max_bytes) return exceeded_limit(bytes, files);
    const std::vector<CountedRecording> recordings = counted_recordings(options_.folder);
    save_bytes_ = bytes_for_saves(options_.data_folder);
    used_files_ = recordings.size();
    used_bytes_ = 0;
    for (const CountedRecording& recording : recordings) used_bytes_ += recording.bytes;
    measured_ = true;

    std::optional<std::string> reason = exceeded_limit(bytes, files);
    for (auto oldest = recordings.begin(); reason && oldest != recordings.end(); ++oldest) {
        if (deleting_cannot_help(bytes, files)) break;
        if (!delete_if_finished(oldest->path)) continue;
        used_bytes_ -= oldest->bytes;
        --used_files_;
        ++deleted;
        const std::string line = fmt::format("deleted the old recording {}, as {}", oldest->path.string(), *reason);
        if (options_.log) options_.log(StorageLogLevel::info, printable(line));
        reason = exceeded_limit(bytes, files);
    }
    return reason;
}

// Something else has filled the disk, and the saves still fit.
bool RecordingQuota::deleting_cannot_help(std::uint64_t bytes, std::size_t files) const {
    if (used_bytes_ + bytes > options_.max_bytes || used_files_ + files > options_.max_files) return false;
    const std::filesystem::space_info disk = options_.disk_space(options_.folder);
    return disk.available + used_bytes_ < required_free_bytes(disk, bytes) + bytes && disk.available >= save_bytes_;
}

std::uint64_t RecordingQuota::required_free_bytes(const std::filesystem::space_info& disk,
                                                  std::uint64_t new_bytes) const {
    const std::uint64_t spare = std::min<std::uint64_t>(spare_disk_bytes, disk.capacity / 4);
    // Existing data may use half of that, or a recording that ended at the limit would be deleted at once.
    return (new_bytes > 0 ? spare : spare / 2) + save_bytes_;
}

std::optional<std::string> RecordingQuota::exceeded_limit(std::uint64_t bytes, std::size_t files) const {
    if (used_bytes_ + bytes > options_.max_bytes)
        return fmt::format("all recordings together may take {} bytes", options_.max_bytes);
    if (used_files_ + files > options_.max_files) return fmt::format("there may be {} recordings", options_.max_files);
    const std::filesystem::space_info disk = options_.disk_space(options_.folder);
    const std::uint64_t kept_free = required_free_bytes(disk, bytes);
    // Some mounted object stores report no size at all.
    if (disk.capacity > 0 && disk.available < kept_free + bytes)
        return fmt::format("the disk must keep {} bytes free for saves", kept_free);
    return std::nullopt;
}

}  // namespace helipad::storage
