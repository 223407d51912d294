#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/movement/controllers/controller_status.hpp"
#include "protocol/helipad.wire.h"

// Converts what the server says of controllers. Each function may throw BadMessage.
namespace helipad::client {

// Makes one definition for each different controller, so that each is loaded only once.
class ControllerCache {
public:
    explicit ControllerCache(std::vector<wire::ControllerFile> files) : files_(std::move(files)) {}

    // Null if the server has not sent the file, or has named too many controllers.
    std::shared_ptr<const sim::ControllerDef> find(const wire::Controller& controller);

private:
    std::vector<wire::ControllerFile> files_;
    std::map<std::string, std::shared_ptr<const sim::ControllerDef>> known_;  // by their messages' bytes
};

sim::ControllerStatus status_from(const wire::OwnController& own, const wire::Controller& controller);

}  // namespace helipad::client
