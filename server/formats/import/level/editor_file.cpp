#include "server/formats/import/level/editor_file.hpp"

#include <absl/strings/escaping.h>

#include "core/base/input_error.hpp"

namespace helipad::formats {

std::string read_editor_file(FileSource& files, const std::filesystem::path& file, std::size_t max_bytes) {
    // Opening a pipe would wait for a writer.
    if (is_other(std::filesystem::file_status(files.status(file).type)))
        throw InputError(file, 0, "this is no ordinary file");
    std::string bytes = files.read(file, max_bytes);
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError(file, 0, "this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    return bytes;
}

std::optional<std::string> from_base64(std::string_view text) {
    std::string bytes;
    if (!absl::Base64Unescape(text, &bytes)) return std::nullopt;
    return bytes;
}

}  // namespace helipad::formats
