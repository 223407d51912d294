#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "client_sample/godot/extension/variant.hpp"

// The methods of the class HelipadCore, which only net/native_session.gd uses.
namespace helipad::godot {

struct Follower {
    Variant move;  // a Callable
    Transform origin;
};

struct Core {
    HelipadClient client{};
    std::vector<HelipadEntity> entities;  // of the last scene
    std::unordered_map<std::uint32_t, Follower> followers;
};

struct Arguments {
    std::span<const void* const> values;

    // Null if there are too few.
    const Variant& operator[](std::size_t index) const;
};

// One that has nothing else to return gives the text of its error, or null.
struct CoreMethod {
    const char* name;
    Variant (*call)(Core& core, const Arguments& arguments);
};

std::span<const CoreMethod> core_methods();

}  // namespace helipad::godot
