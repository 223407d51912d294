#include "server/storage/common/disk.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/storage/common/block_file.hpp"

namespace helipad::storage {
namespace {

template <typename Call>
auto system_call(const Call& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

}  // namespace

OpenFile::OpenFile(const std::filesystem::path& path, int flags)
    : descriptor_(system_call([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); })) {}

OpenFile::~OpenFile() {
    ::close(descriptor_);
}

void OpenFile::write(std::string_view bytes) const {
    while (!bytes.empty())
        bytes.remove_prefix(system_call([&] { return ::write(descriptor_, bytes.data(), bytes.size()); }));
}

std::string OpenFile::read_all() const {
    std::string bytes;
    std::array<char, std::size_t{64} << 10U> piece{};
    while (const auto count = system_call([&] { return ::read(descriptor_, piece.data(), piece.size()); })) {
        bytes.append(piece.data(), count);
        if (bytes.size() > max_block_bytes) throw std::system_error(EFBIG, std::generic_category());
    }
    return bytes;
}

void OpenFile::sync() const {
    system_call([&] { return ::fsync(descriptor_); });
}

bool OpenFile::try_lock() const {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK) return false;
    throw std::system_error(errno, std::generic_category());
}

std::string read_bytes(const std::filesystem::path& file) {
    return OpenFile(file, O_RDONLY).read_all();
}

void sync_folder(const std::filesystem::path& folder) {
    try {
        OpenFile(folder, O_RDONLY | O_DIRECTORY).sync();
    } catch (const std::system_error& error) {
        // Some shared file systems have no such call for a folder.
        if (error.code() != std::errc::invalid_argument) throw;
    }
}

void write_durably(const std::filesystem::path& file, std::string_view bytes) {
    const std::filesystem::path temporary = file.string().append(temporary_suffix);
    try {
        const OpenFile out(temporary, O_WRONLY | O_CREAT | O_TRUNC);
        out.write(bytes);
        out.sync();
        std::filesystem::rename(temporary, file);
    } catch (const std::system_error&) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        throw;
    }
    sync_folder(file.parent_path());
}

std::string escaped_name(std::string_view name) {
    constexpr std::size_t longest = 200;
    std::string escaped;
    for (const char c : name) {
        const bool plain =
            (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
        escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    if (escaped.size() > longest) return fmt::format("{}~{:08x}", escaped.substr(0, longest), crc32_of(name));
    return escaped.empty() ? "%" : escaped;
}

}  // namespace helipad::storage
