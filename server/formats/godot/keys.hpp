#pragma once

#include <nlohmann/json.hpp>

#include "server/formats/godot/context.hpp"

namespace helipad::formats::godot {

using Json = nlohmann::json;

// Vectors become lists and colours "#rrggbb". Null for what JSON cannot hold, such as a resource.
Json json_of(Context& context, const Node& node, const Value& value);
// An object, without the entries that are the editor's own.
Json metadata_of(Context& context, const Node& node);
EditorKeys keys_of(const Json& object);

}  // namespace helipad::formats::godot
