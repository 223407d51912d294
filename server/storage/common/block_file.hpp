#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/input_error.hpp"

// Saves and recordings share a container format that no later version changes: a magic word, the version, and then
// blocks that each have a length and a checksum.
namespace helipad::storage {

struct FileKind {
    std::string_view magic;
    std::string_view noun;
    std::uint32_t version;
};
inline constexpr FileKind save_kind{"HELIPADS", "save", 1};
inline constexpr FileKind recording_kind{"HELIPADR", "recording", 1};

inline constexpr std::size_t file_header_bytes = 12;
inline constexpr std::size_t block_header_bytes = 8;
inline constexpr std::size_t max_block_bytes = 0x7FFFFFFF;  // protobuf's limit

// The file is undamaged, but of a format that only a later release reads.
class NewerFormatError : public InputError {
public:
    using InputError::InputError;
};

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t so_far = 0);

std::string file_header(FileKind kind);
// Throws std::length_error past max_block_bytes.
void append_block(std::string& out, FileKind kind, std::string_view payload);

// Its errors are InputErrors that do not name the file.
class BlockReader {
public:
    BlockReader(std::istream& in, FileKind kind);

    // Nothing at the end, or at a truncated or damaged block. May throw NewerFormatError.
    std::optional<std::string> next();
    // Why it stopped; empty at a clean end.
    [[nodiscard]] const std::string& error() const { return error_; }

private:
    std::string read(std::size_t count);

    std::istream& in_;
    FileKind kind_;
    std::uint32_t version_ = 0;
    std::uint64_t offset_ = 0;
    std::string error_;
};

// The one block of a save. Throws InputError.
std::string save_payload(std::string_view bytes);

}  // namespace helipad::storage
