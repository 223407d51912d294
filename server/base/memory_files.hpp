#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "server/base/file_source.hpp"

namespace helipad {

// Files in memory. Every path in it starts from the tree's own root, with or without a "/" in front.
struct FileTree {
    struct File {
        std::string name;  // for logs and stack traces
        std::string path;
        std::string bytes;
    };
    std::vector<File> files;  // a world's own comes first
    // Symbolic links to folders, and where each leads. Neither path passes through another link.
    std::map<std::string, std::string> links;
};

// Serves a tree as if it were the whole disk, with its root as the working folder. The tree must outlive it.
class MemoryFiles final : public FileSource {
public:
    explicit MemoryFiles(const FileTree& tree);

    FileStatus status(const std::filesystem::path& file) override;
    std::filesystem::path real_path(const std::filesystem::path& path) override;
    std::set<std::string> list(const std::filesystem::path& folder) override;
    std::string peek(const std::filesystem::path& file, std::size_t max_bytes) override;
    std::string script_name(const std::filesystem::path& file) override;

private:
    std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) override;
    bool is_link(const std::filesystem::path& path) override;
    const FileTree::File& require(const std::filesystem::path& file);

    std::map<std::filesystem::path, std::filesystem::path> links_;
    std::map<std::filesystem::path, const FileTree::File*> files_;  // by real path
};

}  // namespace helipad
