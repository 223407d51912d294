#include "server/formats/tiled/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <fmt/format.h>
#include <iconv.h>

#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"
#include "server/formats/level/words.hpp"

namespace helipad::formats::tiled {
namespace {

// Empty unless the declaration can be read as ASCII.
std::string_view declared_encoding(std::string_view bytes) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
    if (!bytes.starts_with("<?xml")) return {};
    const std::string_view declaration = bytes.substr(0, bytes.find("?>"));
    const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
    if (quote == std::string_view::npos) return {};
    return declaration.substr(quote + 1, declaration.find(declaration[quote], quote + 1) - quote - 1);
}

// As iconv knows it. Empty for what decode_text reads.
std::string encoding_of(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
    const std::string_view declared = declared_encoding(bytes).substr(0, 64);
    const std::string word = bare_word(declared);
    // What declares UTF-16 in single bytes was converted after it was written.
    if (word == "utf8" || word.starts_with("utf16") || word.starts_with("utf32")) return {};
    if (word == "latin1") return "ISO-8859-1";
    // Strict Shift_JIS would turn the backslashes of paths into yen signs.
    if (word == "shiftjis" || word == "sjis" || word == "windows31j") return "CP932";
    return std::string(declared);
}

std::string converted(std::string bytes, const std::string& encoding, const std::filesystem::path& file) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
        throw InputError(file, 1, fmt::format("the encoding \"{}\" is unknown; save the file as UTF-8", encoding));
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);

    std::string text;
    text.reserve(bytes.size());
    char* in = bytes.data();
    std::array<char, 16384> block{};
    for (std::size_t left = bytes.size(); left > 0;) {
        char* out = block.data();
        std::size_t room = block.size();
        const bool failed = iconv(opened, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
        text.append(block.data(), out);
        if (failed)
            throw InputError(file, static_cast<std::size_t>(1 + std::ranges::count(text, '\n')),
                             fmt::format("byte 0x{:02x} is not {}, which the file declares; save it as UTF-8",
                                         static_cast<unsigned char>(*in), encoding));
    }
    return text;
}

}  // namespace

std::string decode_declared(std::string bytes, const std::filesystem::path& file) {
    const std::string encoding = encoding_of(bytes);
    if (!encoding.empty()) bytes = converted(std::move(bytes), encoding, file);
    return decode_text(std::move(bytes), file);
}

}  // namespace helipad::formats::tiled
