#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/math/handedness.hpp"
#include "core/math/pose.hpp"
#include "core/movement/entities/entity.hpp"

namespace helipad::script {

// The id in a handle to something that never was.
inline constexpr sim::EntityId no_such_entity{0xFFFFFFFF};

struct EntityHandle {
    sim::EntityId id = sim::EntityId::none;  // none is the world's script
    bool is_player = false;
};

// A script's value outside any runtime, as bytes: a tag and then its content. Vectors are in Unity's axes.
using Sendable = std::string;

// Saves hold these numbers, so a new one goes at the end.
enum class SendableTag : std::uint8_t {
    null,
    no,
    yes,
    number,
    text,
    vector2,
    vector3,
    quaternion,
    item,
    player,
    array,   // values, then `end`
    object,  // a text and a value for each key, then `end`
    end,
    // Only the server makes these two.
    json,
    self,  // `$`
};

// Writes Sendables one after another.
class Packer {
public:
    Packer& tag(SendableTag tag) {
        bytes_ += static_cast<char>(tag);
        return *this;
    }
    Packer& boolean(bool value) { return tag(value ? SendableTag::yes : SendableTag::no); }
    Packer& number(double value) { return tag(SendableTag::number).raw(value); }
    Packer& text(std::string_view value) { return tag(SendableTag::text).sized(value); }
    // Null if it is empty.
    Packer& json(std::string_view value) {
        return value.empty() ? tag(SendableTag::null) : tag(SendableTag::json).sized(value);
    }
    Packer& vector2(Vec2 value) { return tag(SendableTag::vector2).raw(value); }
    // These two take Helipad's axes.
    Packer& vector(Vec3 value) { return tag(SendableTag::vector3).raw(swap_handedness(value)); }
    Packer& rotation(Quat value) { return tag(SendableTag::quaternion).raw(swap_handedness(value)); }
    Packer& handle(EntityHandle value) {
        return tag(value.is_player ? SendableTag::player : SendableTag::item).raw(value.id);
    }
    Packer& player(sim::EntityId id) { return handle({id, true}); }
    Packer& packed(std::string_view value) {
        bytes_ += value;
        return *this;
    }

    Packer& array() { return tag(SendableTag::array); }
    Packer& object() { return tag(SendableTag::object); }
    Packer& key(std::string_view name) { return text(name); }
    Packer& end() { return tag(SendableTag::end); }

    template <typename Plain>
    Packer& raw(const Plain& value) {
        return packed({reinterpret_cast<const char*>(&value), sizeof value});
    }

    [[nodiscard]] const Sendable& bytes() const { return bytes_; }
    Sendable take() { return std::move(bytes_); }

private:
    Packer& sized(std::string_view value) { return raw(static_cast<std::uint32_t>(value.size())).packed(value); }

    Sendable bytes_;
};

// Reads what a Packer wrote.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }
    SendableTag tag() { return raw<SendableTag>(); }
    // Passes the end of an array or object, if that is next.
    bool ends() {
        if (static_cast<SendableTag>(rest_.front()) != SendableTag::end) return false;
        rest_.remove_prefix(1);
        return true;
    }
    std::string_view text() { return take(raw<std::uint32_t>()); }
    std::string_view key() {
        tag();
        return text();
    }
    template <typename Plain>
    Plain raw() {
        Plain value;
        std::memcpy(&value, std::to_address(take(sizeof value).begin()), sizeof value);
        return value;
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

// How many Sendables the bytes hold. Nothing if they are not what a Packer writes, or nest deeper than `max_depth`.
std::optional<std::size_t> count_sendables(std::string_view bytes, int max_depth, bool from_server);
// Changes the entity id in each of its handles.
Sendable remap_ids(std::string_view value, const std::function<sim::EntityId(sim::EntityId)>& new_id);
// In bytes, as cluster counts them.
std::size_t sendable_size(std::string_view value);
// For clients: vectors become objects, handles their entity's id, and numbers that are not finite null.
std::string to_json(std::string_view value);
// Replaces the halves of surrogate pairs, which JavaScript allows and UTF-8 does not.
std::string to_well_formed(std::string_view text);

}  // namespace helipad::script
