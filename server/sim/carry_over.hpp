#pragma once

#include <functional>
#include <string_view>

#include "server/sim/scene.hpp"

namespace helipad::sim {

using NodeFinder = std::function<Node*(std::string_view name)>;

// Puts a character where `old` was in the world before a reload: on the deck or in the seat of the same name, if
// there still is one. A vehicle that it sits in comes along.
void carry_over(const Scene& old_scene, const Node& old, Scene& scene, Node& character, const NodeFinder& find);

}  // namespace helipad::sim
