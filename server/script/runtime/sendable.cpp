#include "server/script/runtime/sendable.hpp"

#include <cmath>
#include <iterator>

#include <fmt/format.h>

namespace helipad::script {
namespace {

constexpr std::string_view component_names = "xyzw";

std::size_t components_of(SendableTag tag) {
    return 2 + static_cast<std::size_t>(tag) - static_cast<std::size_t>(SendableTag::vector2);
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
    for (const char letter : to_well_formed(text)) {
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
    switch (const SendableTag tag = in.tag()) {
        case SendableTag::no:
        case SendableTag::yes:
            out += tag == SendableTag::yes ? "true" : "false";
            break;
        case SendableTag::number:
            append_number(out, in.raw<double>());
            break;
        case SendableTag::text:
            append_quoted(out, in.text());
            break;
        case SendableTag::vector2:
        case SendableTag::vector3:
        case SendableTag::quaternion:
            for (const char name : component_names.substr(0, components_of(tag))) {
                out += {name == 'x' ? '{' : ',', '"', name, '"', ':'};
                append_number(out, in.raw<double>());
            }
            out += '}';
            break;
        case SendableTag::item:
        case SendableTag::player:
            append_number(out, in.raw<std::uint32_t>());
            break;
        case SendableTag::array:
        case SendableTag::object:
            append_members(out, in, tag == SendableTag::object);
            break;
        default:
            out += "null";
    }
}

bool skip_bytes(std::string_view& rest, std::size_t count) {
    if (rest.size() < count) return false;
    rest.remove_prefix(count);
    return true;
}

bool comes_next(std::string_view rest, SendableTag tag) {
    return rest.starts_with(static_cast<char>(tag));
}

bool skip_text(std::string_view& rest) {
    constexpr std::size_t head = sizeof(std::uint32_t);
    return rest.size() >= head && skip_bytes(rest, head + Unpacker(rest).raw<std::uint32_t>());
}

// False if no whole value comes next.
bool skip_value(std::string_view& rest, int depth_left, bool from_server) {
    if (rest.empty()) return false;
    const auto tag = static_cast<SendableTag>(rest.front());
    rest.remove_prefix(1);
    switch (tag) {
        case SendableTag::null:
        case SendableTag::no:
        case SendableTag::yes:
            return true;
        case SendableTag::number:
            return skip_bytes(rest, sizeof(double));
        case SendableTag::text:
            return skip_text(rest);
        case SendableTag::vector2:
        case SendableTag::vector3:
        case SendableTag::quaternion:
            return skip_bytes(rest, components_of(tag) * sizeof(double));
        case SendableTag::item:
        case SendableTag::player:
            return skip_bytes(rest, sizeof(sim::EntityId));
        case SendableTag::array:
        case SendableTag::object:
            if (depth_left == 0) return false;
            while (!comes_next(rest, SendableTag::end)) {
                if (tag == SendableTag::object && !(comes_next(rest, SendableTag::text) && skip_value(rest, 0, false)))
                    return false;
                if (!skip_value(rest, depth_left - 1, from_server)) return false;
            }
            return skip_bytes(rest, 1);
        case SendableTag::json:
            return from_server && skip_text(rest);
        case SendableTag::self:
            return from_server;
        default:
            return false;
    }
}

}  // namespace

std::optional<std::size_t> count_sendables(std::string_view bytes, int max_depth, bool from_server) {
    std::size_t count = 0;
    for (; !bytes.empty(); ++count)
        if (!skip_value(bytes, max_depth, from_server)) return std::nullopt;
    return count;
}

Sendable remap_ids(std::string_view value, const std::function<sim::EntityId(sim::EntityId)>& new_id) {
    Packer out;
    for (std::string_view rest = value; !rest.empty();) {
        const std::string_view before = rest;
        const SendableTag tag = Unpacker(rest).tag();
        const bool has_content = tag != SendableTag::array && tag != SendableTag::object && tag != SendableTag::end;
        has_content ? skip_value(rest, 0, true) : skip_bytes(rest, 1);
        if (tag == SendableTag::item || tag == SendableTag::player) {
            out.tag(tag).raw(new_id(Unpacker(before.substr(1)).raw<sim::EntityId>()));
        } else {
            out.packed(before.substr(0, before.size() - rest.size()));
        }
    }
    return out.take();
}

std::size_t sendable_size(std::string_view value) {
    constexpr std::size_t header = 2;
    constexpr std::size_t handle_size = 13;
    std::size_t size = 0;
    for (Unpacker in(value); !in.done();) {
        switch (const SendableTag tag = in.tag()) {
            case SendableTag::number:
                size += 1 + sizeof(double);
                in.raw<double>();
                break;
            case SendableTag::text:
                size += header + in.text().size();
                break;
            case SendableTag::vector2:
            case SendableTag::vector3:
            case SendableTag::quaternion:
                size += 2 * header + components_of(tag) * sizeof(double);
                for (std::size_t left = components_of(tag); left > 0; --left) in.raw<double>();
                break;
            case SendableTag::item:
            case SendableTag::player:
                size += handle_size;
                in.raw<sim::EntityId>();
                break;
            case SendableTag::end:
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

std::string to_well_formed(std::string_view text) {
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
