#include "server/base/file_source.hpp"

#include <algorithm>

#include "core/base/text_decoding.hpp"

namespace helipad {

namespace fs = std::filesystem;

std::string FileSource::read(const fs::path& file, std::size_t max_bytes) {
    depend_on(file);
    return read_bytes(file, max_bytes);
}

std::string FileSource::read_text(const fs::path& file, std::size_t max_bytes) {
    return decode_text(read(file, max_bytes), file);
}

fs::path FileSource::resolve(const fs::path& folder, const fs::path& written) {
    written_names_.insert(written.begin(), written.end());
    return folder / written;
}

fs::path FileSource::normal_path(const fs::path& path, const fs::path& base) {
    fs::path result;
    for (const fs::path& step : path) {
        if (step == "." || step.empty()) continue;
        const bool goes_back = step == ".." && !result.empty() && result.filename() != "..";
        if (goes_back && !is_link(base / result)) {
            result = result.parent_path();
        } else {
            result /= step;
        }
    }
    return result.empty() && !path.empty() ? "." : result;
}

std::optional<fs::path> FileSource::find_above(const fs::path& folder, const fs::path& written) {
    std::vector<fs::path> folders{normal_path(folder)};
    while (folders.back().has_relative_path() && folders.back().filename() != "..")
        folders.push_back(folders.back().parent_path());
    for (fs::path above : {folders.back(), folders.front()}) {
        for (fs::path real = real_path(above / "."); real.has_relative_path(); real = real.parent_path()) {
            above = normal_path(above / "..");
            if (std::ranges::find(folders, above) == folders.end()) folders.push_back(above);
        }
    }
    for (const fs::path& candidate : folders)
        if (status(resolve(candidate, written)).is_regular()) return candidate;
    return std::nullopt;
}

void FileSource::depend_on(const fs::path& file) {
    if (normal_dependencies_.insert(normal_path(file)).second) dependencies_.push_back(file);
}

}  // namespace helipad
