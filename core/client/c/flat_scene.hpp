#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/client/helipad.h"
#include "core/client/scene.hpp"

namespace helipad::client::c {

// It points into the joint.
HelipadJoint flat_joint(const wire::Joint& joint);
HelipadEntity flat_entity(std::uint32_t id, const Placement& placement);
// The result points into both arguments. `data` is the description's, as JSON.
HelipadDescription flat_description(const wire::Description& description, const std::string& data);

// A scene as plain arrays, with how it differs from the one before.
class FlatScene {
public:
    // The result is valid until the next call.
    HelipadScene assign(const CoreScene& scene);
    // No entity of the next scene is one of this scene's, whatever its id.
    void start_over() { starts_over_ = true; }

    // Null if the entity is not in this scene.
    [[nodiscard]] std::shared_ptr<const wire::Description> description(std::uint32_t id) const;

private:
    struct Frame {
        std::vector<HelipadEntity> entities;
        std::vector<std::shared_ptr<const wire::Description>> descriptions;  // in the same order
    };

    Frame current_, previous_;
    std::vector<std::uint32_t> gone_;
    bool starts_over_ = false;
};

}  // namespace helipad::client::c
