#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/client/replication/replicated_world.hpp"
#include "core/movement/controllers/controller_status.hpp"

namespace helipad::client {

// What a game can read of a body's controller, to choose an animation.
struct ControllerView {
    struct Field {
        std::string name;
        double value = 0;  // a boolean is 0 or 1
        bool boolean = false;
    };

    double height = 0;          // a character's
    std::vector<Field> fields;  // all of them for the predicted body, and the shared ones for any other
};

ControllerView view_of(const wire::Controller& controller, const sim::ControllerStatus& status);

// The shared state of the controllers in view. A change is kept until the body is drawn at its tick.
class ControllerStates {
public:
    // Call after the world has applied the message.
    void apply(const wire::Scenery& scenery, const ReplicatedWorld& world);
    // Nothing until the server has sent any.
    [[nodiscard]] std::optional<ControllerView> at(std::uint32_t id, double tick,
                                                   const wire::Controller& controller) const;

private:
    std::map<std::uint32_t, std::vector<std::pair<double, wire::ControllerUpdate>>>
        updates_;  // by entity, with their ticks
};

}  // namespace helipad::client
