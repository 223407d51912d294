#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "core/base/time.hpp"

namespace helipad::ops {

// Detects changes by polling, since Docker Desktop's mounts and network drives send no change events.
class FileWatcher {
public:
    explicit FileWatcher(const std::vector<std::filesystem::path>& files) { set_files(files); }

    // Watches these from now on.
    void set_files(const std::vector<std::filesystem::path>& files);
    // True once for each change, after the files have stopped changing. Call it as often as you like.
    bool poll_changed(Time now);

private:
    struct FileStamp {
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
        std::size_t content_hash = 0;
        friend bool operator==(const FileStamp&, const FileStamp&) = default;
    };
    static FileStamp read_stamp(const std::filesystem::path& file);

    std::map<std::filesystem::path, FileStamp> stamps_;
    Time next_poll_;
    bool changing_ = false;
};

}  // namespace helipad::ops
