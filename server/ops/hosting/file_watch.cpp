#include "server/ops/hosting/file_watch.hpp"

#include <fstream>
#include <string>
#include <system_error>
#include <utility>

namespace helipad::ops {

void FileWatch::follow(const std::vector<std::filesystem::path>& files) {
    // Looks that were taken before a load are kept, so that a save during it is not missed.
    std::map<std::filesystem::path, Look> looks;
    for (const std::filesystem::path& file : files) looks[file] = looks_.contains(file) ? looks_[file] : look_at(file);
    looks_ = std::move(looks);
}

bool FileWatch::saved(Time now) {
    constexpr std::chrono::milliseconds interval{200};
    if (now < next_look_) return false;
    next_look_ = now + interval;

    bool changed = false;
    for (auto& [file, last] : looks_) {
        const Look look = look_at(file);
        changed = std::exchange(last, look) != look || changed;
    }
    return std::exchange(changing_, changed) && !changed;
}

FileWatch::Look FileWatch::look_at(const std::filesystem::path& file) {
    std::error_code error;
    Look look{std::filesystem::last_write_time(file, error), std::filesystem::file_size(file, error)};
    // Some file systems keep times to the second, which misses a quick edit of one digit.
    constexpr std::uintmax_t largest_read = std::uintmax_t{256} * 1024;
    if (!error && look.size <= largest_read) {
        std::string content(look.size, '\0');
        std::ifstream(file, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
        look.content_hash = std::hash<std::string>{}(content);
    }
    return look;
}

}  // namespace helipad::ops
