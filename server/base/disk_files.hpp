#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "server/base/file_source.hpp"

namespace helipad {

class DiskFiles : public FileSource {
public:
    FileStatus status(const std::filesystem::path& file) override;
    std::filesystem::path real_path(const std::filesystem::path& path) override;
    std::set<std::string> list(const std::filesystem::path& folder) override;
    std::string peek(const std::filesystem::path& file, std::size_t max_bytes) override;

    // A checksum of all the dependencies, as the loader read them. The names of saves contain it, so its formula must
    // not change.
    std::uint32_t digest();

protected:
    std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) override;
    bool is_link(const std::filesystem::path& path) override;

private:
    struct Checksum {
        bool is_regular = false;  // only a regular file's content is counted
        std::size_t size = 0;
        std::uint32_t crc = 0;
    };
    Checksum checksum_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Checksum> checksums_;  // of what was read, by normal path
};

// The text of a file or pipe that is no part of a world, such as a secret. Throws as FileSource::read_text does.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace helipad
