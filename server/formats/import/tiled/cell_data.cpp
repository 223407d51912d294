#include "server/formats/import/tiled/cell_data.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "core/base/little_endian.hpp"
#include "server/formats/import/level/editor_file.hpp"

namespace helipad::formats::tiled {
namespace {

constexpr std::string_view blanks = " \t\n";
constexpr std::string_view save_again = "restore the map, or save it again from Tiled";

[[noreturn]] void fail_cell_data(const SourceLocation& layer, std::string_view fault) {
    fail_at(layer, fmt::format("the layer's data {}; {}", fault, save_again));
}

[[noreturn]] void fail_too_many_cells(const SourceLocation& layer, std::size_t cells) {
    fail_cell_data(layer, fmt::format("holds more than the {} cells that its width and height call for", cells));
}

// Either header will do. The output never grows past what the cells take.
std::string inflated(std::string packed, std::size_t cells, const SourceLocation& layer) {
    std::string bytes(cells * 4 + 1, '\0');
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = static_cast<uInt>(bytes.size());
    constexpr int zlib_or_gzip = MAX_WBITS + 32;
    const bool whole = inflateInit2(&stream, zlib_or_gzip) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    if (stream.avail_out == 0) fail_too_many_cells(layer, cells);
    if (!whole) fail_cell_data(layer, "is damaged, and does not inflate");
    bytes.resize(stream.total_out);
    return bytes;
}

std::string from_zstd(std::string_view packed, std::size_t cells, const SourceLocation& layer) {
    std::string bytes(cells * 4, '\0');
    const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) fail_too_many_cells(layer, cells);
    if (ZSTD_isError(size) != 0) fail_cell_data(layer, "is damaged, and does not inflate");
    bytes.resize(size);
    return bytes;
}

std::vector<Gid> gids_in_bytes(std::string_view bytes, std::size_t cells, const SourceLocation& layer) {
    if (bytes.size() > cells * 4) fail_too_many_cells(layer, cells);
    std::vector<Gid> gids(bytes.size() / 4);
    for (std::size_t i = 0; i < gids.size(); ++i) gids[i] = uint32_at(bytes, i * 4);
    return gids;
}

std::vector<Gid> gids_in_base64(std::string_view text, std::size_t cells, const ElementReader& layer) {
    std::optional<std::string> bytes = from_base64(text);
    if (!bytes) fail_cell_data(layer.source(), "is not base64");
    const std::string compression = layer.text("compression");
    if (compression == "zlib" || compression == "gzip") {
        bytes = inflated(std::move(*bytes), cells, layer.source());
    } else if (compression == "zstd") {
        bytes = from_zstd(*bytes, cells, layer.source());
    } else if (!compression.empty()) {
        fail_at(
            layer.source(),
            fmt::format("the compression \"{}\" is unknown; choose another Tile Layer Format in Tiled", compression));
    }
    return gids_in_bytes(*bytes, cells, layer.source());
}

std::vector<Gid> gids_in_csv(std::string_view text, std::size_t cells, const SourceLocation& layer) {
    const auto skip_blanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size())); };
    std::vector<Gid> gids;
    gids.reserve(std::min(cells, text.size()));
    for (skip_blanks(); !text.empty(); skip_blanks()) {
        if (gids.size() == cells) fail_too_many_cells(layer, cells);
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), gids.emplace_back());
        if (error != std::errc{}) fail_cell_data(layer, fmt::format("has no tile's number for cell {}", gids.size()));
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        skip_blanks();
        if (text.starts_with(',')) text.remove_prefix(1);
    }
    return gids;
}

std::vector<Gid> gids_in(const nlohmann::json* data, std::size_t cells, const ElementReader& layer) {
    if (data == nullptr || data->empty()) return {};
    if (data->is_binary()) {
        const nlohmann::json::binary_t& bytes = data->get_binary();
        return gids_in_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, cells, layer.source());
    }
    if (!data->is_string()) fail_cell_data(layer.source(), "holds something that is no tile's number");
    const std::string encoding = layer.text("encoding");
    const auto& text = data->get_ref<const std::string&>();
    if (encoding == "base64") return gids_in_base64(text, cells, layer);
    if (encoding.empty() || encoding == "csv") return gids_in_csv(text, cells, layer.source());
    fail_at(layer.source(),
            fmt::format("the encoding \"{}\" is unknown; choose another Tile Layer Format in Tiled", encoding));
}

CellBlock read_block(const ElementReader& block, const ElementReader& layer, ImportBudget& budget) {
    constexpr std::int64_t farthest = 500'000'000;
    const std::int64_t width = block.integer("width", 0, farthest);
    const std::int64_t height = block.integer("height", 0, farthest);
    const auto cells = static_cast<std::size_t>(width * height);
    budget.count_cells(cells, block.source());
    CellBlock result{{static_cast<std::int32_t>(block.integer("x", -farthest, farthest)),
                      static_cast<std::int32_t>(block.integer("y", -farthest, farthest))},
                     static_cast<std::int32_t>(width),
                     gids_in(block.find("data"), cells, layer)};
    if (result.gids.size() != cells)
        fail_cell_data(block.source(), fmt::format("holds {} cells, but {} by {} calls for {}", result.gids.size(),
                                                   width, height, cells));
    return result;
}

bool has_data(const ElementReader& layer) {
    const nlohmann::json* data = layer.find("data");
    if (data == nullptr || data->empty()) return false;
    return !data->is_string() || data->get_ref<const std::string&>().find_first_not_of(blanks) != std::string::npos;
}

}  // namespace

std::vector<CellBlock> read_cells(const ElementReader& layer, bool infinite, ImportBudget& budget) {
    std::vector<CellBlock> blocks;
    for (const nlohmann::json& chunk : layer.list("chunks"))
        blocks.push_back(read_block(layer.child(chunk), layer, budget));
    if (blocks.empty() && (!infinite || has_data(layer))) blocks.push_back(read_block(layer, layer, budget));
    return blocks;
}

}  // namespace helipad::formats::tiled
