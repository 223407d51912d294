#include "server/ops/services/file_watcher.hpp"

#include <fstream>
#include <string>
#include <system_error>
#include <utility>

namespace helipad::ops {

void FileWatcher::set_files(const std::vector<std::filesystem::path>& files) {
    // Stamps from before a load are kept, so that an edit during the load is not missed.
    std::map<std::filesystem::path, FileStamp> stamps;
    for (const std::filesystem::path& file : files)
        stamps[file] = stamps_.contains(file) ? stamps_[file] : read_stamp(file);
    stamps_ = std::move(stamps);
}

bool FileWatcher::poll_changed(Time now) {
    constexpr std::chrono::milliseconds interval{200};
    if (now < next_poll_) return false;
    next_poll_ = now + interval;

    bool changed = false;
    for (auto& [file, last] : stamps_) {
        const FileStamp stamp = read_stamp(file);
        changed = std::exchange(last, stamp) != stamp || changed;
    }
    return std::exchange(changing_, changed) && !changed;
}

FileWatcher::FileStamp FileWatcher::read_stamp(const std::filesystem::path& file) {
    std::error_code error;
    FileStamp stamp{std::filesystem::last_write_time(file, error), std::filesystem::file_size(file, error)};
    // Some file systems keep times to the second, which misses a quick edit of one digit.
    constexpr std::uintmax_t largest_read = std::uintmax_t{256} * 1024;
    if (!error && stamp.size <= largest_read) {
        std::string content(stamp.size, '\0');
        std::ifstream(file, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
        stamp.content_hash = std::hash<std::string>{}(content);
    }
    return stamp;
}

}  // namespace helipad::ops
