#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/movement/controllers/controller_failure.hpp"
#include "core/movement/entities/sim_entity.hpp"

namespace helipad::sim {

class EntityStore;

// Runs the controllers of one world or replica. It loads each when it is first needed.
class ControllerRunner {
public:
    // `buttons` are the world's, in the order of their bits.
    void configure(ControllerLoader loader, std::vector<std::string> buttons);

    // One step of the entity's controller. False if the built-in movement must stand in: for a second after the
    // controller has thrown, and for good after it has overrun a budget.
    bool step(EntityStore& store, SimEntity& character, ControlledCharacter& body, const CharacterState& controls);
    // `pilot` may be null.
    bool step(EntityStore& store, SimEntity& vehicle, ControlledVehicle& body, const CharacterState* pilot);

    // Around all that rays have passed through since the last call.
    std::optional<Bounds> take_ray_bounds() { return std::exchange(ray_bounds_, {}); }
    std::vector<ControllerFailure> take_failures() { return std::exchange(failures_, {}); }
    [[nodiscard]] std::uint64_t failure_count() const { return failure_count_; }
    [[nodiscard]] int stopped_count() const { return stopped_count_; }

private:
    struct Instance {
        std::unique_ptr<Controller> controller;  // null once it is stopped
        std::vector<ButtonBits> button_bits;     // the world's bit for each of its buttons
        bool must_wait = false;                  // for its engine, and counts as stopped until then
    };

    template <typename Body>
    bool run(EntityStore& store, SimEntity& entity, Body& body, const CharacterState* controls);
    Instance& instance_for(const SimEntity& entity);
    void fail(const SimEntity& entity, ControllerError error, bool stops);

    ControllerLoader loader_;
    std::vector<std::string> buttons_;
    std::map<std::shared_ptr<const ControllerDef>, Instance> instances_;
    std::vector<ControllerFailure> failures_;
    std::optional<Bounds> ray_bounds_;
    std::uint64_t failure_count_ = 0;
    int stopped_count_ = 0;
};

}  // namespace helipad::sim
