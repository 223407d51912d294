#include "server/formats/level/bytes.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"

namespace helipad::formats {

std::string read_editor_file(const std::filesystem::path& file, std::size_t max_bytes) {
    FileLog::note(file);
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (error) throw InputError(file, 0, "cannot be read: " + error.message());
    if (is_directory(status))
        throw InputError(file, 0,
                         "this is a folder, not a file (Docker makes a folder when a mounted file is missing)");
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) throw InputError(file, 0, "this is no ordinary file");
    if (size > max_bytes)
        throw InputError(file, 0, fmt::format("the file is larger than the limit of {} bytes", max_bytes));

    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError(file, 0, "cannot be read: " + std::generic_category().message(errno));
    std::string bytes(size, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(size));
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError(file, 0, "this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    return bytes;
}

std::optional<std::string> from_base64(std::string_view text) {
    std::string bytes;
    if (!absl::Base64Unescape(text, &bytes)) return std::nullopt;
    return bytes;
}

std::uint32_t uint32_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    for (unsigned i = 0; i < 4; ++i) value |= std::uint32_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
    return value;
}

void append_uint32(std::string& bytes, std::uint32_t value) {
    for (unsigned i = 0; i < 4; ++i) bytes.push_back(static_cast<char>(value >> (8 * i)));
}

}  // namespace helipad::formats
