#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

namespace helipad {

struct FileStatus {
    std::filesystem::file_type type = std::filesystem::file_type::not_found;
    std::error_code error;  // why it cannot be opened

    [[nodiscard]] bool exists() const { return std::filesystem::exists(std::filesystem::file_status(type)); }
    [[nodiscard]] bool is_regular() const { return type == std::filesystem::file_type::regular; }
};

// Where a world's files come from: the disk, a recording, or the program itself. Loaders reach files only through one
// of these. It serves one load, on one thread.
class FileSource {
public:
    FileSource() = default;
    FileSource(const FileSource&) = delete;
    FileSource& operator=(const FileSource&) = delete;
    virtual ~FileSource() = default;

    // Both throw InputError for a file that is missing, unreadable, a folder, or longer than `max_bytes`.
    std::string read(const std::filesystem::path& file, std::size_t max_bytes);
    std::string read_text(const std::filesystem::path& file, std::size_t max_bytes);
    // It follows symbolic links.
    virtual FileStatus status(const std::filesystem::path& file) = 0;
    // These two search for a file, so they record nothing, and give nothing where they fail. `list` gives the names in
    // a folder, with a "/" after that of a folder, and `peek` gives the start of a regular file.
    virtual std::set<std::string> list(const std::filesystem::path& folder) = 0;
    virtual std::string peek(const std::filesystem::path& file, std::size_t max_bytes) = 0;
    // Absolute, and without links or "..".
    virtual std::filesystem::path real_path(const std::filesystem::path& path) = 0;
    // What logs and stack traces call a script that has been read.
    virtual std::string script_name(const std::filesystem::path& file) { return file.string(); }

    // `folder / written`. Every path that is written in a file must pass through here, so that a recording knows which
    // folder names it has to keep.
    std::filesystem::path resolve(const std::filesystem::path& folder, const std::filesystem::path& written);
    // As lexically_normal(), but it names the same file: the ".." after a symbolic link stays. A relative path starts
    // from `base`, and stays relative to it.
    std::filesystem::path normal_path(const std::filesystem::path& path, const std::filesystem::path& base = {});
    // The nearest folder that holds the file `written`: `folder` itself, then those above it as it is spelled, and then
    // those above where its links lead. It stays relative if `folder` is, since messages show it.
    std::optional<std::filesystem::path> find_above(const std::filesystem::path& folder,
                                                    const std::filesystem::path& written);

    // Records that the world depends on a file, even if it is missing or never read. Reading a file records it too.
    void depend_on(const std::filesystem::path& file);
    // Each file once, in the order recorded. The list survives a failed load, since editing one of them may fix the
    // error.
    [[nodiscard]] const std::vector<std::filesystem::path>& dependencies() const { return dependencies_; }

protected:
    virtual std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) = 0;
    virtual bool is_link(const std::filesystem::path& path) = 0;

    // Whether some path that was written in a file has a component with this name.
    [[nodiscard]] bool is_written(const std::filesystem::path& name) const { return written_names_.contains(name); }

private:
    std::vector<std::filesystem::path> dependencies_;
    std::set<std::filesystem::path> normal_dependencies_, written_names_;
};

}  // namespace helipad
