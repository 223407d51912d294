#include "protocol/text.hpp"

#include <iterator>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace helipad::protocol {
namespace {

bool steers_display(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string result;
    while (!text.empty()) {
        std::string_view::iterator next = text.begin();
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        if (code == utf::illegal || code == utf::incomplete) {
            fmt::format_to(std::back_inserter(result), "\\x{:02x}", static_cast<unsigned char>(text.front()));
            next = text.begin() + 1;
        } else if (steers_display(code)) {
            fmt::format_to(std::back_inserter(result), "\\u{:04x}", code);
        } else {
            result.append(text.begin(), next);
        }
        text = {next, text.end()};
    }
    return result;
}

}  // namespace helipad::protocol
