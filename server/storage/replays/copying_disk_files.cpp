#include "server/storage/replays/copying_disk_files.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"

namespace helipad::storage {

namespace fs = std::filesystem;

CopyingDiskFiles::CopyingDiskFiles(fs::path world_file) : world_file_(std::move(world_file)) {}

formats::LoadedWorld CopyingDiskFiles::load_world() {
    copy_of(world_file_);  // so that it comes first
    formats::LoadedWorld world = formats::load_world(world_file_, *this);
    if (changed_file_) throw InputError(*changed_file_, 0, "it changed while the world was being loaded");
    world.copy = std::make_shared<const FileTree>(take_tree());
    return world;
}

FileStatus CopyingDiskFiles::status(const fs::path& file) {
    const FileStatus found = DiskFiles::status(file);
    if (found.is_regular()) copy_of(file);
    return found;
}

std::string CopyingDiskFiles::script_name(const fs::path& file) {
    return copy_of(file).name;
}

// A file that cannot be read is copied as empty. A loader that can do without it does so in the replay too.
std::string CopyingDiskFiles::read_bytes(const fs::path& file, std::size_t max_bytes) {
    std::string bytes = DiskFiles::read_bytes(file, max_bytes);
    std::optional<std::string>& copied = copy_of(file).bytes;
    if (copied && *copied != bytes) changed_file_ = file;
    copied = bytes;
    return bytes;
}

bool CopyingDiskFiles::is_link(const fs::path& path) {
    if (!DiskFiles::is_link(path)) return false;
    trace_links(path);
    return true;
}

// Notes the links on the way to a folder, and gives its absolute path without "..".
fs::path CopyingDiskFiles::trace_links(const fs::path& folder) {
    fs::path traced;
    for (const fs::path& step : fs::absolute(folder / ".")) {
        if (step == "..") {
            traced = (DiskFiles::is_link(traced) ? real_path(traced) : traced).parent_path();
        } else if (step != ".") {
            traced /= step;
            if (DiskFiles::is_link(traced)) links_.emplace(real_path(traced.parent_path()) / step, real_path(traced));
        }
    }
    return traced;
}

CopyingDiskFiles::Copy& CopyingDiskFiles::copy_of(const fs::path& file) {
    const fs::path folder = trace_links(file.parent_path());
    const auto [position, is_new] = copy_indices_.emplace(real_path(folder) / file.filename(), copies_.size());
    if (is_new) {
        const fs::path world_folder = fs::absolute(world_file_).lexically_normal().parent_path();
        const fs::path name = file.is_absolute() ? file.lexically_normal().lexically_relative(world_folder) : file;
        copies_.push_back({name, folder / file.filename()});
    }
    return copies_[position->second];
}

FileTree CopyingDiskFiles::take_tree() {
    std::map<fs::path, fs::path> placeholders;
    int last_number = 0;
    const auto new_placeholder = [&] {
        fs::path name;
        while (name.empty() || is_written(name)) name = fmt::format("_{}", ++last_number);
        return name;
    };
    const auto anonymize = [&](const fs::path& folder) {
        fs::path result;
        for (const fs::path& step : folder.relative_path()) {
            if (!is_written(step) && !placeholders.contains(step)) placeholders.emplace(step, new_placeholder());
            result /= is_written(step) ? step : placeholders.at(step);
        }
        return result;
    };
    FileTree tree;
    for (auto& [name, path, bytes] : copies_)
        tree.files.push_back({name, anonymize(path.parent_path()) / path.filename(), std::move(bytes).value_or("")});
    for (const auto& [link, target] : links_) {
        const fs::path place = anonymize(link);
        tree.links.emplace(place, anonymize(target));
    }
    return tree;
}

}  // namespace helipad::storage
