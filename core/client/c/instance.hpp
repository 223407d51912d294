#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/client/c/events.hpp"
#include "core/client/c/flat_scene.hpp"
#include "core/client/c/host_sockets.hpp"
#include "core/client/link_simulator.hpp"
#include "core/client/session/client_session.hpp"

namespace helipad::client::c {

// What a HelipadClient stands for: a session, and the storage for all that helipad.h returns about it.
struct Instance {
    Instance(SessionOptions options, const std::optional<LinkConditions>& link)
        : session(link ? with_conditions(sockets.dialer(), *link) : sockets.dialer(), std::move(options), now) {}

    HostSockets sockets;
    std::optional<double> host_seconds;  // on the host's clock, at the last update
    Time now{std::chrono::hours(1)};     // the session's own clock, which never goes back
    ClientSession session;

    EventList events;
    FlatScene scene;
    std::shared_ptr<const wire::Description> description;
    ControllerView controller;
    std::vector<HelipadControllerField> controller_fields;
    std::string description_data, description_json, event_json, event_protobuf, public_state, shared, scenery;
    std::vector<HelipadJoint> joints;
};

}  // namespace helipad::client::c
