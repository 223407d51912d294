#include "server/formats/import/tiled/encoding.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <iconv.h>
#include <pugixml.hpp>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats::tiled {
namespace {

std::string declared_encoding(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, 256);
    pugi::xml_document document;  // it keeps what it has read when the text breaks off
    document.load_buffer(start.data(), start.size(), pugi::parse_declaration, pugi::encoding_utf8);
    return document.child("xml").attribute("encoding").value();
}

// iconv lacks some usual spellings, and its strict Shift_JIS would turn the backslashes of paths into yen signs.
std::string iconv_name(const std::string& encoding) {
    const std::string word = normalized_word(encoding);
    if (word == "shiftjis" || word == "sjis" || word == "windows31j") return "CP932";
    return word == "latin1" ? "ISO-8859-1" : encoding;
}

// pugixml itself decodes only Latin-1, and takes every other declared encoding for UTF-8.
std::string to_utf8(std::string bytes, const std::string& encoding, const std::filesystem::path& file) {
    std::string text(bytes.size() * 3, '\0');
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw InputError(file, 1, fmt::format("the encoding \"{}\" is unknown; save the file as UTF-8", encoding));
    char* in = bytes.data();
    char* out = text.data();
    std::size_t unread = bytes.size();
    std::size_t unused = text.size();
    iconv(converter, &in, &unread, &out, &unused);
    iconv_close(converter);
    text.resize(text.size() - unused);
    if (unread == 0) return text;
    throw InputError(file, static_cast<std::size_t>(1 + std::ranges::count(text, '\n')),
                     fmt::format("byte 0x{:02x} is not {}, which the file declares; save it as UTF-8",
                                 static_cast<unsigned char>(*in), encoding));
}

}  // namespace

std::string decode_declared(std::string bytes, const std::filesystem::path& file) {
    const std::string encoding = declared_encoding(bytes);
    const std::string word = normalized_word(encoding);
    // A byte order mark overrules the declaration.
    if (!word.empty() && !word.starts_with("utf") && !bytes.starts_with("\xef\xbb\xbf"))
        bytes = to_utf8(std::move(bytes), iconv_name(encoding), file);
    return decode_text(std::move(bytes), file);
}

}  // namespace helipad::formats::tiled
