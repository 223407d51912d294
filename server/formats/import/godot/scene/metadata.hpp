#pragma once

#include <nlohmann/json.hpp>

#include "server/formats/import/godot/scene/import_context.hpp"

namespace helipad::formats::godot {

using Json = nlohmann::json;

// Vectors become lists and colours "#rrggbb". Null for what JSON cannot hold, such as a resource.
Json json_of(ImportContext& context, const GodotNode& node, const Variant& value);
// An object, without the entries that are the editor's own.
Json metadata_of(ImportContext& context, const GodotNode& node);
EditorKeys to_editor_keys(const Json& object);

}  // namespace helipad::formats::godot
