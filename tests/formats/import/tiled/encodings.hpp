#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>
#include <zstd.h>

// Cells in each way that Tiled saves them.
namespace helipad::formats {

struct CellFormat {
    bool json = false;
    std::string_view name;

    [[nodiscard]] bool is_text() const { return name == "xml" || name == "csv"; }
    [[nodiscard]] std::string_view compression() const { return is_text() || name == "base64" ? "" : name; }
    [[nodiscard]] std::string file() const { return fmt::format("{}.{}", name, json ? "tmj" : "tmx"); }
};

inline constexpr std::array<CellFormat, 11> cell_formats{{{false, "xml"},
                                                          {false, "csv"},
                                                          {false, "base64"},
                                                          {false, "zlib"},
                                                          {false, "gzip"},
                                                          {false, "zstd"},
                                                          {true, "csv"},
                                                          {true, "base64"},
                                                          {true, "zlib"},
                                                          {true, "gzip"},
                                                          {true, "zstd"}}};

inline std::string compressed(std::string bytes, std::string_view compression) {
    if (compression.empty()) return bytes;
    std::string packed(bytes.size() * 2 + 128, '\0');
    if (compression == "zstd")
        return packed.substr(0, ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflateInit2(&stream, 1, Z_DEFLATED, compression == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return packed.substr(0, stream.total_out);
}

// What stands between the tags of <data> or <chunk>, or after "data":.
inline std::string cells_text(std::span<const std::uint32_t> gids, CellFormat format) {
    if (format.name == "csv") return fmt::format(fmt::runtime(format.json ? "[{}]" : "\n{}\n"), fmt::join(gids, ","));
    std::string text;
    for (const std::uint32_t gid : gids) {
        if (format.name == "xml") {
            text += gid == 0 ? "\n   <tile/>" : fmt::format("\n   <tile gid=\"{}\"/>", gid);
        } else {
            for (unsigned shift = 0; shift < 32; shift += 8) text.push_back(static_cast<char>(gid >> shift));
        }
    }
    if (format.name == "xml") return text;
    return fmt::format(fmt::runtime(format.json ? "\"{}\"" : "\n   {}\n  "),
                       absl::Base64Escape(compressed(text, format.compression())));
}

// A map of one layer, "ground", with tiles 1 to 4, of which 1 is solid. With `chunks`, `cells` lists those.
inline std::string map_text(CellFormat format, int width, int height, std::string_view cells, bool chunks = false) {
    const std::string_view encoding = format.is_text() ? "csv" : "base64";
    if (format.json)
        return fmt::format(
            R"({{"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "infinite": {},
"layers": [{{"{}": {}, "encoding": "{}", "compression": "{}", "name": "ground", "type": "tilelayer", "width": {}, "height": {}}}],
"tilesets": [{{"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16, "tilecount": 4,
"tiles": [{{"id": 0, "properties": [{{"name": "solid", "type": "bool", "value": true}}]}}]}}]}})",
            chunks, chunks ? "chunks" : "data", cells, encoding, format.compression(), width, height);
    const std::string attributes =
        format.name == "xml" ? "" : fmt::format(R"( encoding="{}" compression="{}")", encoding, format.compression());
    return fmt::format(R"(<map orientation="orthogonal" tilewidth="16" tileheight="16" infinite="{:d}">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="4">
<tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>
<layer name="ground" width="{}" height="{}"><data{}>{}</data></layer></map>)",
                       chunks, width, height, attributes, cells);
}

}  // namespace helipad::formats
