#include "server/formats/import/godot/scene/binary_reader.hpp"

#include <algorithm>
#include <memory>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <zstd.h>

#include "core/base/input_error.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::size_t magic_bytes = 4;

}  // namespace

std::string_view BinaryReader::take(std::size_t count) {
    const std::string_view taken = bytes_.substr(at_, checked_length(count, 1));
    at_ += count;
    return taken;
}

void BinaryReader::seek(std::uint64_t offset) {
    if (offset < at_) fail_corrupt("its resources overlap");
    take(offset - at_);
}

std::size_t BinaryReader::checked_length(std::size_t length, std::size_t item_bytes) const {
    if (length > (bytes_.size() - at_) / item_bytes) fail_corrupt("it ends too soon");
    return length;
}

std::string BinaryReader::text(std::size_t length) {
    const std::string_view raw = take(length);
    return boost::locale::conv::utf_to_utf<char>(std::string(raw.substr(0, raw.find('\0'))));
}

void BinaryReader::fail_corrupt(std::string_view why) const {
    throw InputError(file_, 0, fmt::format("this binary Godot file is cut short or corrupt: {}; save it again", why));
}

bool is_binary_resource(std::string_view bytes) {
    return bytes.starts_with("RSRC") || bytes.starts_with("RSCC");
}

std::size_t inflated_size(std::string_view bytes, const std::filesystem::path& file) {
    if (!bytes.starts_with("RSCC")) return bytes.size();
    BinaryReader reader(bytes, file);
    reader.seek(magic_bytes + 2 * sizeof(std::uint32_t));
    return reader.word();
}

std::string inflate_resource(std::string_view bytes, const std::filesystem::path& file, std::size_t max_bytes) {
    constexpr std::uint32_t zstd_mode = 2;
    constexpr std::size_t least_block = 256;
    constexpr std::size_t largest_block = 1U << 24U;
    BinaryReader sizes(bytes, file);
    sizes.seek(magic_bytes);
    if (sizes.word() != zstd_mode) sizes.fail_corrupt("it is not compressed with Zstandard");
    const std::size_t block = sizes.word();
    const std::size_t total = sizes.word();
    if (block < least_block || block > largest_block)
        sizes.fail_corrupt(fmt::format("its blocks have {} bytes", block));
    BinaryReader blocks = sizes;
    blocks.take((total / block + 1) * sizeof(std::uint32_t));

    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::string inflated;
    while (inflated.size() < std::min(total, max_bytes)) {
        const std::string_view packed = blocks.take(sizes.word());
        const std::size_t start = inflated.size();
        const std::size_t size = std::min(block, total - start);
        inflated.resize(start + size);
        if (ZSTD_decompressDCtx(context.get(), &inflated[start], size, packed.data(), packed.size()) != size)
            sizes.fail_corrupt("a block does not inflate");
    }
    return inflated;
}

}  // namespace helipad::formats::godot
