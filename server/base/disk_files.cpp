#include "server/base/disk_files.hpp"

#include <cerrno>
#include <fstream>
#include <limits>
#include <string_view>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include "core/base/text_decoding.hpp"

namespace helipad {
namespace {

namespace fs = std::filesystem;

std::uint32_t crc_of(std::string_view bytes, std::uint32_t before = 0) {
    return static_cast<std::uint32_t>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string read_file(const fs::path& file, std::size_t max_bytes) {
    std::error_code no_size;  // a pipe has none
    if (const std::uintmax_t size = fs::file_size(file, no_size); !no_size) require_size_within(size, file, max_bytes);
    std::ifstream stream(file, std::ios::binary);
    return read_stream(stream, file, max_bytes);
}

}  // namespace

FileStatus DiskFiles::status(const fs::path& file) {
    std::error_code error;
    const fs::file_type type = fs::status(file, error).type();
    if (!error && ::faccessat(AT_FDCWD, file.c_str(), R_OK, AT_EACCESS) != 0) error = {errno, std::generic_category()};
    return {type, error};
}

std::set<std::string> DiskFiles::list(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code error;
    for (fs::directory_iterator next(folder / ".", error); !error && next != end(next); next.increment(error)) {
        std::error_code ignored;
        names.insert(next->path().filename().string() + (next->is_directory(ignored) ? "/" : ""));
    }
    return names;
}

std::string DiskFiles::peek(const fs::path& file, std::size_t max_bytes) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return {};
    std::string bytes(max_bytes, '\0');
    std::ifstream stream(file, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

std::string DiskFiles::read_bytes(const fs::path& file, std::size_t max_bytes) {
    std::string bytes = read_file(file, max_bytes);
    checksums_.emplace(normal_path(file),
                       status(file).is_regular() ? Checksum{true, bytes.size(), crc_of(bytes)} : Checksum{});
    return bytes;
}

bool DiskFiles::is_link(const fs::path& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored);
}

fs::path DiskFiles::real_path(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

DiskFiles::Checksum DiskFiles::checksum_of(const fs::path& file) {
    if (const auto found = checksums_.find(normal_path(file)); found != checksums_.end()) return found->second;
    // The loader did not need its content, as with a model in a format that no importer reads.
    if (!status(file).is_regular()) return {};
    const std::string bytes = read_file(file, std::numeric_limits<std::size_t>::max());
    return {true, bytes.size(), crc_of(bytes)};
}

std::uint32_t DiskFiles::digest() {
    std::uint32_t digest = 0;
    for (const fs::path& file : dependencies()) {
        const auto [is_regular, size, crc] = checksum_of(file);
        digest = crc_of(fmt::format("{} {};", is_regular, size), digest);
        digest = static_cast<std::uint32_t>(crc32_combine(digest, crc, static_cast<z_off_t>(size)));
    }
    return digest;
}

std::string read_text_file(const fs::path& file, std::size_t max_bytes) {
    return decode_text(read_file(file, max_bytes), file);
}

}  // namespace helipad
