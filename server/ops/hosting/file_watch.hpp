#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "protocol/time.hpp"

namespace helipad::ops {

// Notices saves by looking, since the mounts of Docker Desktop and network drives send no change events.
class FileWatch {
public:
    explicit FileWatch(const std::vector<std::filesystem::path>& files) { follow(files); }

    // Watches these from now on.
    void follow(const std::vector<std::filesystem::path>& files);
    // True once for each change, after the files have stopped changing. Call it as often as you like.
    bool saved(Time now);

private:
    struct Look {
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
        std::size_t content_hash = 0;
        friend bool operator==(const Look&, const Look&) = default;
    };
    static Look look_at(const std::filesystem::path& file);

    std::map<std::filesystem::path, Look> looks_;
    Time next_look_;
    bool changing_ = false;
};

}  // namespace helipad::ops
