#include "server/storage/common/block_file.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <zlib.h>

#include "core/base/little_endian.hpp"

namespace helipad::storage {
namespace {

// It covers the version, so that damage there is not taken for a later format.
std::uint32_t block_checksum(std::uint32_t version, std::string_view payload) {
    return crc32_of(payload, crc32_of(uint32_bytes(version) + uint32_bytes(payload.size())));
}

}  // namespace

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t so_far) {
    if (bytes.empty()) return so_far;  // zlib would start anew on a null pointer
    return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string file_header(FileKind kind) {
    return std::string(kind.magic) + uint32_bytes(kind.version);
}

void append_block(std::string& out, FileKind kind, std::string_view payload) {
    if (payload.size() > max_block_bytes) throw std::length_error("it is larger than 2 GiB");
    out += uint32_bytes(payload.size());
    out += uint32_bytes(block_checksum(kind.version, payload));
    out += payload;
}

BlockReader::BlockReader(std::istream& in, FileKind kind) : in_(in), kind_(kind) {
    const std::string header = read(file_header_bytes);
    if (header.empty()) throw InputError("it is empty");
    if (!kind.magic.starts_with(std::string_view(header).substr(0, kind.magic.size())))
        throw InputError(fmt::format("it does not begin as a Helipad {} does", kind.noun));
    if (header.size() < file_header_bytes) throw InputError("it is cut short within its header");
    version_ = uint32_at(header, kind.magic.size());
}

// Piece by piece, so that a damaged length takes no more memory than the file has bytes.
std::string BlockReader::read(std::size_t count) {
    constexpr std::size_t piece = std::size_t{1} << 20U;
    std::string bytes;
    while (bytes.size() < count && in_) {
        const std::size_t old_size = bytes.size();
        bytes.resize(old_size + std::min(piece, count - old_size));
        in_.read(bytes.data() + old_size, static_cast<std::streamsize>(bytes.size() - old_size));
        bytes.resize(old_size + static_cast<std::size_t>(in_.gcount()));
    }
    offset_ += bytes.size();
    return bytes;
}

std::optional<std::string> BlockReader::next() {
    if (!error_.empty()) return std::nullopt;
    const std::uint64_t start = offset_;
    const std::string header = read(block_header_bytes);
    if (header.empty()) return std::nullopt;
    const std::size_t length = header.size() == block_header_bytes ? uint32_at(header, 0) : 1;
    std::string payload = read(std::min(length, max_block_bytes));
    if (payload.size() < length) {
        error_ = fmt::format("it is cut short after {} bytes", offset_);
    } else if (block_checksum(version_, payload) != uint32_at(header, 4) || version_ == 0) {
        error_ = fmt::format("it is damaged: the checksum of the block at byte {} is wrong", start);
    } else if (version_ > kind_.version) {
        throw NewerFormatError(
            fmt::format("it is a {} of format version {}, and this release reads up to version {}; run "
                        "the later release that wrote it",
                        kind_.noun, version_, kind_.version));
    }
    return error_.empty() ? std::optional(std::move(payload)) : std::nullopt;
}

std::string save_payload(std::string_view bytes) {
    std::istringstream in{std::string(bytes)};
    BlockReader reader(in, save_kind);
    std::optional<std::string> payload = reader.next();
    if (!payload) throw InputError(reader.error().empty() ? "it is cut short after its header" : reader.error());
    if (bytes.size() != file_header_bytes + block_header_bytes + payload->size())
        throw InputError("it is damaged: there are bytes after its end");
    return std::move(*payload);
}

}  // namespace helipad::storage
