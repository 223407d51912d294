#include "server/base/memory_files.hpp"

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"

namespace helipad {

namespace fs = std::filesystem;

MemoryFiles::MemoryFiles(const FileTree& tree) {
    const fs::path root = "/";
    for (const auto& [link, target] : tree.links) links_.emplace(root / link, root / target);
    for (const FileTree::File& file : tree.files) files_.emplace(real_path(file.path), &file);
}

FileStatus MemoryFiles::status(const fs::path& file) {
    if (files_.contains(real_path(file))) return {.type = fs::file_type::regular};
    return {.error = std::make_error_code(std::errc::no_such_file_or_directory)};
}

std::set<std::string> MemoryFiles::list(const fs::path& folder) {
    const fs::path real = real_path(folder);
    std::set<std::string> names;
    for (auto next = files_.upper_bound(real); next != files_.end(); ++next) {
        const fs::path below = next->first.lexically_relative(real);
        if (*below.begin() == "..") break;
        names.insert(below.begin()->string() + (below.has_parent_path() ? "/" : ""));
    }
    for (const auto& [link, target] : links_)
        if (link.parent_path() == real) names.insert(link.filename().string() + "/");
    return names;
}

std::string MemoryFiles::peek(const fs::path& file, std::size_t max_bytes) {
    return status(file).is_regular() ? require(file).bytes.substr(0, max_bytes) : "";
}

std::string MemoryFiles::script_name(const fs::path& file) {
    return require(file).name;
}

std::string MemoryFiles::read_bytes(const fs::path& file, std::size_t max_bytes) {
    const std::string& bytes = require(file).bytes;
    require_size_within(bytes.size(), file, max_bytes);
    return bytes;
}

bool MemoryFiles::is_link(const fs::path& path) {
    return links_.contains(real_path(path.parent_path()) / path.filename());
}

fs::path MemoryFiles::real_path(const fs::path& path) {
    fs::path real = "/";
    for (const fs::path& step : path.relative_path()) {
        if (step == "..") {
            real = real.parent_path();
        } else if (step != "." && !step.empty()) {
            real /= step;
            if (const auto link = links_.find(real); link != links_.end()) real = link->second;
        }
    }
    return real;
}

const FileTree::File& MemoryFiles::require(const fs::path& file) {
    const auto found = files_.find(real_path(file));
    if (found == files_.end()) throw InputError(file, 0, "cannot be read: " + status(file).error.message());
    return *found->second;
}

}  // namespace helipad
