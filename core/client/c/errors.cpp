#include "core/client/c/errors.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"

namespace helipad::client::c {
namespace {

thread_local std::array<char, 256> last_message{};

}  // namespace

HelipadResult report(HelipadResult code, std::string_view message) noexcept {
    *std::ranges::copy(utf8_prefix(message, last_message.size() - 1), last_message.begin()).out = '\0';
    return code;
}

const char* last_error() noexcept {
    return last_message.data();
}

}  // namespace helipad::client::c
