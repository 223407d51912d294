#include "server/script/sendable.hpp"

#include <cmath>
#include <iterator>

#include <fmt/format.h>

namespace helipad::script {
namespace {

constexpr std::string_view component_names = "xyzw";

std::size_t components_of(Tag tag) {
    return 2 + static_cast<std::size_t>(tag) - static_cast<std::size_t>(Tag::vector2);
}

void append_number(std::string& out, double number) {
    if (std::isfinite(number)) {
        fmt::format_to(std::back_inserter(out), "{}", number + 0.0);  // without the sign of a zero
    } else {
        out += "null";
    }
}

void append_quoted(std::string& out, std::string_view text) {
    out += '"';
    for (const char letter : well_formed(text)) {
        if (static_cast<unsigned char>(letter) < ' ') {
            fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<int>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\') out += '\\';
        out += letter;
    }
    out += '"';
}

void append_json(std::string& out, Unpacker& in);

void append_members(std::string& out, Unpacker& in, bool keyed) {
    out += keyed ? '{' : '[';
    for (bool first = true; !in.ends(); first = false) {
        if (!first) out += ',';
        if (keyed) {
            append_quoted(out, in.key());
            out += ':';
        }
        append_json(out, in);
    }
    out += keyed ? '}' : ']';
}

void append_json(std::string& out, Unpacker& in) {
    switch (const Tag tag = in.tag()) {
        case Tag::no:
        case Tag::yes:
            out += tag == Tag::yes ? "true" : "false";
            break;
        case Tag::number:
            append_number(out, in.raw<double>());
            break;
        case Tag::text:
            append_quoted(out, in.text());
            break;
        case Tag::vector2:
        case Tag::vector3:
        case Tag::quaternion:
            for (const char name : component_names.substr(0, components_of(tag))) {
                out += {name == 'x' ? '{' : ',', '"', name, '"', ':'};
                append_number(out, in.raw<double>());
            }
            out += '}';
            break;
        case Tag::item:
        case Tag::player:
            append_number(out, in.raw<std::uint32_t>());
            break;
        case Tag::array:
        case Tag::object:
            append_members(out, in, tag == Tag::object);
            break;
        default:
            out += "null";
    }
}

}  // namespace

std::size_t sendable_size(std::string_view value) {
    constexpr std::size_t header = 2;
    constexpr std::size_t handle_size = 13;
    std::size_t size = 0;
    for (Unpacker in(value); !in.done();) {
        switch (const Tag tag = in.tag()) {
            case Tag::number:
                size += 1 + sizeof(double);
                in.raw<double>();
                break;
            case Tag::text:
                size += header + in.text().size();
                break;
            case Tag::vector2:
            case Tag::vector3:
            case Tag::quaternion:
                size += 2 * header + components_of(tag) * sizeof(double);
                for (std::size_t left = components_of(tag); left > 0; --left) in.raw<double>();
                break;
            case Tag::item:
            case Tag::player:
                size += handle_size;
                in.raw<sim::EntityId>();
                break;
            case Tag::end:
                break;
            default:
                size += header;
        }
    }
    return size;
}

std::string to_json(std::string_view value) {
    std::string json;
    Unpacker in(value);
    append_json(json, in);
    return json;
}

std::string well_formed(std::string_view text) {
    constexpr unsigned char first_of_surrogates = 0xA0;
    std::string result(text);
    for (std::size_t at = result.find('\xED'); at != std::string::npos; at = result.find('\xED', at + 1)) {
        if (at + 2 < result.size() && static_cast<unsigned char>(result[at + 1]) >= first_of_surrogates) {
            result.replace(at, 3, "\uFFFD");
        }
    }
    return result;
}

}  // namespace helipad::script
