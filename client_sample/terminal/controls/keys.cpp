#include "client_sample/terminal/controls/keys.hpp"

#include <cctype>
#include <map>

namespace helipad::terminal {

std::optional<KeyPress> parse_key(std::string_view input) {
    using enum KeyAction;
    constexpr Vec3 north{0, 0, -1};
    constexpr Vec3 south{0, 0, 1};
    constexpr Vec3 east{1, 0, 0};
    constexpr Vec3 west{-1, 0, 0};
    constexpr Vec3 down{0, -1, 0};
    // clang-format off
    static const std::map<std::string_view, KeyPress> keys{
        {"w", {step, north}}, {"\x1b[A", {step, north}}, {"W", {keep_going, north}}, {"\x1b[1;2A", {keep_going, north}},
        {"s", {step, south}}, {"\x1b[B", {step, south}}, {"S", {keep_going, south}}, {"\x1b[1;2B", {keep_going, south}},
        {"d", {step, east}},  {"\x1b[C", {step, east}},  {"D", {keep_going, east}},  {"\x1b[1;2C", {keep_going, east}},
        {"a", {step, west}},  {"\x1b[D", {step, west}},  {"A", {keep_going, west}},  {"\x1b[1;2D", {keep_going, west}},
        {"x", {stop}},    {"X", {stop}},
        {" ", {jump}},
        {"e", {board}},   {"E", {board}}, {"\n", {board}},
        {"r", {rise}},    {"R", {rise}},  {"\x1b[5~", {rise}},
        {"f", {sink}},    {"F", {sink}},  {"\x1b[6~", {sink}},
        {"l", {land}},    {"L", {land}},
        {"i", {interact}}, {"I", {interact}},
        {"g", {grab}},    {"G", {grab}},
        {"u", {use}},     {"U", {use}},
        {"j", {look, west}}, {"J", {look, west}}, {"k", {look, east}},    {"K", {look, east}},
        {"n", {look, down}}, {"N", {look, down}}, {"m", {look, up_axis}}, {"M", {look, up_axis}},
        {"+", {zoom_in}}, {"=", {zoom_in}},
        {"-", {zoom_out}},
        {"\x1b", {quit}},
    };
    // clang-format on
    if (input.size() == 1) {
        const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(input.front())));
        if (const std::size_t button = button_keys.find(lower); button != std::string_view::npos)
            return KeyPress{.action = lower == input.front() ? tap_button : toggle_button, .button = button};
    }
    const auto found = keys.find(input);
    return found == keys.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace helipad::terminal
