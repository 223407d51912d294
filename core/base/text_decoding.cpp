#include "core/base/text_decoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"

namespace helipad {
namespace {

using namespace std::string_view_literals;
using ByteOrder = boost::endian::order;

[[noreturn]] void refuse_unreadable(const std::filesystem::path& file) {
    if (errno == EISDIR)
        throw InputError(file, 0,
                         "this is a folder, not a file (Docker makes a folder when a mounted file is missing)");
    throw InputError(file, 0, "cannot be read: " + std::generic_category().message(errno));
}

template <typename Unit>
std::string from_code_units(std::string_view bytes, ByteOrder order, const std::filesystem::path& file) {
    namespace conv = boost::locale::conv;
    const std::string damaged =
        fmt::format("this is damaged UTF-{}, or no text at all; save it as UTF-8", 8 * sizeof(Unit));
    if (bytes.size() % sizeof(Unit) != 0) throw InputError(file, 0, damaged);
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit{});
    std::memcpy(units.data(), bytes.data(), bytes.size());
    for (Unit& unit : units) unit = boost::endian::conditional_reverse(unit, order, ByteOrder::native);
    try {
        return conv::utf_to_utf<char>(units, conv::stop);
    } catch (const conv::conversion_error&) {
        throw InputError(file, 0, damaged);
    }
}

std::string to_utf8(std::string bytes, const std::filesystem::path& file) {
    if (bytes.starts_with("\xff\xfe\0\0"sv)) return from_code_units<char32_t>(bytes, ByteOrder::little, file);
    if (bytes.starts_with("\0\0\xfe\xff"sv)) return from_code_units<char32_t>(bytes, ByteOrder::big, file);
    if (bytes.starts_with("\xff\xfe")) return from_code_units<char16_t>(bytes, ByteOrder::little, file);
    if (bytes.starts_with("\xfe\xff")) return from_code_units<char16_t>(bytes, ByteOrder::big, file);
    return bytes;
}

void normalize_line_ends(std::string& text) {
    std::size_t kept = 0;
    bool after_return = false;
    for (const char character : text) {
        if (character != '\n' || !after_return) text[kept++] = character == '\r' ? '\n' : character;
        after_return = character == '\r';
    }
    text.resize(kept);
}

}  // namespace

std::string read_stream(std::istream& stream, const std::filesystem::path& file, std::size_t max_bytes) {
    if (!stream) refuse_unreadable(file);
    std::string bytes;
    const std::streamsize expected = stream.rdbuf()->in_avail();
    if (expected > 0) bytes.reserve(std::min(static_cast<std::size_t>(expected), max_bytes));
    std::array<char, std::size_t{64} * 1024> block{};
    while (stream) {
        stream.read(block.data(), block.size());
        if (stream.bad()) refuse_unreadable(file);
        const auto count = static_cast<std::size_t>(stream.gcount());
        require_size_within(bytes.size() + count, file, max_bytes);
        bytes.append(block.data(), count);
    }
    return bytes;
}

void require_size_within(std::uintmax_t size, const std::filesystem::path& file, std::size_t max_bytes) {
    if (size > max_bytes)
        throw InputError(file, 0, fmt::format("the file is larger than the limit of {} bytes", max_bytes));
}

std::string decode_text(std::string bytes, const std::filesystem::path& file) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    std::string text = to_utf8(std::move(bytes), file);
    std::string_view body = text;
    while (body.starts_with(byte_order_mark)) body.remove_prefix(byte_order_mark.size());
    text.erase(0, text.size() - body.size());
    normalize_line_ends(text);
    require_utf8(text, file);
    return text;
}

void require_utf8(std::string_view text, const std::filesystem::path& file) {
    namespace utf = boost::locale::utf;
    for (std::string_view::iterator next = text.begin(); next != text.end();) {
        const std::string_view::iterator start = next;
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        if (code != 0 && utf::is_valid_codepoint(code)) continue;
        const std::size_t line = 1 + static_cast<std::size_t>(std::count(text.begin(), start, '\n'));
        if (code == 0)
            throw InputError(file, line,
                             "it holds a zero byte, so this is no text file, or is UTF-16 without a byte order mark; "
                             "save it as UTF-8");
        throw InputError(file, line,
                         fmt::format("byte 0x{:02x} is not UTF-8; save the file with the encoding UTF-8",
                                     static_cast<unsigned char>(*start)));
    }
}

}  // namespace helipad
