#pragma once

#include "core/controller/engine.hpp"
#include "core/movement/controllers/controller.hpp"

namespace helipad::controller {

// An operation is a branch or a call.
inline constexpr int max_step_operations = 50'000;
inline constexpr int max_load_operations = 5'000'000;
// Allocated, whether or not freed.
inline constexpr std::size_t max_step_bytes = std::size_t{8} << 20U;
inline constexpr std::size_t max_load_bytes = std::size_t{256} << 20U;

// Runs the file's top level in an engine of its own. The controller keeps `make_engine`, to replace one that breaks.
sim::LoadedController load(const sim::ControllerSource& source, std::span<const std::string> prelude,
                           EngineFactory make_engine);

}  // namespace helipad::controller
