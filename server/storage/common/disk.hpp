#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Durable file writes and locks, which the standard library lacks. Failures throw std::system_error.
namespace helipad::storage {

inline constexpr std::string_view temporary_suffix = ".tmp";

class OpenFile {
public:
    // The flags are those of open(2).
    OpenFile(const std::filesystem::path& path, int flags);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    void write(std::string_view bytes) const;
    [[nodiscard]] std::string read_all() const;
    void sync() const;
    // Locks the file until it is closed. False if it is already locked.
    [[nodiscard]] bool try_lock() const;

private:
    int descriptor_;
};

std::string read_bytes(const std::filesystem::path& file);
void sync_folder(const std::filesystem::path& folder);
// After a crash at any point, the file is either whole or not there.
void write_durably(const std::filesystem::path& file, std::string_view bytes);

// Escapes any text into a file or folder name that cannot lead out of its parent folder.
std::string escaped_name(std::string_view name);

}  // namespace helipad::storage
