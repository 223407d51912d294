#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "core/base/time.hpp"
#include "server/storage/common/log.hpp"

namespace helipad::storage {

inline constexpr std::uint64_t default_recording_total_bytes = std::uint64_t{4} << 30U;
// Each recording is charged this much more than its size, so that it can always say why it ends.
inline constexpr std::size_t recording_end_bytes = 128;

// A recording's first bytes, which hold its file name. The quota counts and deletes a file only while it still has that
// name, and is not locked.
std::string recording_header(const std::filesystem::path& file);

struct RecordingQuotaOptions {
    std::filesystem::path folder;
    std::filesystem::path data_folder;  // empty if there are no saves
    std::uint64_t max_bytes = default_recording_total_bytes;
    std::size_t max_files = 10'000;
    StorageLog log;
    std::function<std::filesystem::space_info(const std::filesystem::path&)> disk_space =
        [](const std::filesystem::path& path) { return std::filesystem::space(path); };
};

// Keeps a folder's recordings within their total, and out of the disk space that saves need, by deleting the oldest.
class RecordingQuota {
public:
    explicit RecordingQuota(RecordingQuotaOptions options) : options_(std::move(options)) {}

    // ---- On the thread that writes recordings. These may throw std::system_error ----

    // Frees space for this many more bytes, and counts them. Returns the reason if it cannot.
    std::optional<std::string> reserve(std::uint64_t bytes, bool new_file);
    // Measures the disk again, since others use it too, and deletes recordings until the limits are met.
    void trim();

    // ---- On any thread ----

    // True for one caller every ten seconds, who should then have trim() called.
    bool trim_is_due(Time now);

    std::atomic<std::uint64_t> created = 0, failed = 0, deleted = 0;  // recordings

private:
    std::optional<std::string> make_space(std::uint64_t bytes, std::size_t files);
    [[nodiscard]] bool deleting_cannot_help(std::uint64_t bytes, std::size_t files) const;
    [[nodiscard]] std::uint64_t required_free_bytes(const std::filesystem::space_info& disk,
                                                    std::uint64_t new_bytes) const;
    [[nodiscard]] std::optional<std::string> exceeded_limit(std::uint64_t bytes, std::size_t files) const;

    RecordingQuotaOptions options_;
    std::uint64_t used_bytes_ = 0, save_bytes_ = 0;
    std::size_t used_files_ = 0;
    bool measured_ = false;
    std::atomic<Time> next_trim_{};
};

}  // namespace helipad::storage
