#pragma once

#include <string>

#include "core/movement/controllers/controller.hpp"

namespace helipad::sim {

struct ControllerFailure {
    std::string body;  // its name
    ControllerError error;
    bool stopped = false;  // for every body, until the world is loaded again
};

}  // namespace helipad::sim
