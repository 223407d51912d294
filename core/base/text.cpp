#include "core/base/text.hpp"

#include <boost/locale/utf.hpp>

namespace helipad {
namespace {

bool is_display_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

// Not with fmt, which would add a tenth to the WebAssembly module.
void append_escape(std::string& text, std::string_view prefix, char32_t code, int digits) {
    text += prefix;
    while (digits-- > 0) text += "0123456789abcdef"[(code >> (4 * digits)) & 0xf];
}

}  // namespace

std::string printable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string result;
    while (!text.empty()) {
        std::string_view::iterator next = text.begin();
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        if (code == utf::illegal || code == utf::incomplete) {
            append_escape(result, "\\x", static_cast<unsigned char>(text.front()), 2);
            next = text.begin() + 1;
        } else if (is_display_control(code)) {
            append_escape(result, "\\u", code, 4);
        } else {
            result.append(text.begin(), next);
        }
        text = {next, text.end()};
    }
    return result;
}

bool is_utf8(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (std::string_view::iterator next = text.begin(); next != text.end();) {
        if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
    }
    return true;
}

std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes) {
    if (text.size() <= max_bytes) return text;
    while (max_bytes > 0 && boost::locale::utf::utf_traits<char>::is_trail(text[max_bytes])) --max_bytes;
    return text.substr(0, max_bytes);
}

std::string_view json_error_cause(const std::exception& error) {
    const std::string_view message = error.what();
    return message.substr(message.find("] ") + 2);
}

}  // namespace helipad
