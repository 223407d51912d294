#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/base/disk_files.hpp"
#include "server/base/memory_files.hpp"
#include "server/formats/world_loader.hpp"

namespace helipad::storage {

// Reads from the disk for a world that will be recorded, and copies all that it reads, so that the world loads the same
// from the copy.
//
// The copy does not reveal where the files were. Its folders keep their relative layout, but are called
// "_1", "_2" and so on, unless one of the files names them. Scripts are never called by an absolute path, even in the
// live run, because a stack trace shows a script its own name and must be the same in a replay.
class CopyingDiskFiles final : public DiskFiles {
public:
    explicit CopyingDiskFiles(std::filesystem::path world_file);

    // The world, with its `copy`. Call it once. Throws InputError.
    formats::LoadedWorld load_world();

    FileStatus status(const std::filesystem::path& file) override;
    std::string script_name(const std::filesystem::path& file) override;

private:
    struct Copy {
        std::string name;
        std::filesystem::path path;
        std::optional<std::string> bytes;  // none if the loader only asked whether it is there
    };

    std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) override;
    bool is_link(const std::filesystem::path& path) override;

    std::filesystem::path trace_links(const std::filesystem::path& folder);
    Copy& copy_of(const std::filesystem::path& file);
    FileTree take_tree();

    std::filesystem::path world_file_;
    std::vector<Copy> copies_;
    std::map<std::filesystem::path, std::size_t> copy_indices_;  // in `copies_`, for any spelling of a file's folder
    std::map<std::filesystem::path, std::filesystem::path> links_;
    // Why the copy would load differently. It is kept for the end, as an importer may go on without a file.
    std::optional<std::filesystem::path> changed_file_;  // one that was read twice, with different results
};

}  // namespace helipad::storage
