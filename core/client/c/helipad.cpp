#include "core/client/helipad.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "core/client/c/arguments.hpp"
#include "core/client/c/errors.hpp"
#include "core/client/c/handles.hpp"
#include "core/client/c/instance.hpp"
#include "core/wire/message_json.hpp"

namespace helipad::client::c {
namespace {

constexpr std::size_t max_waiting_requests = 4096;
// It keeps the session's clock from overflowing, and is longer than any of its timeouts.
constexpr double max_seconds_per_update = 3600;

static_assert(static_cast<int>(Status::ended) == HELIPAD_STATE_ENDED);
static_assert(static_cast<int>(Stance::seated) == HELIPAD_STANCE_SEATED);

// Call it in a catch block. After an unforeseen exception the session may be half way through a change, so it ends.
HelipadResult report_exception(Instance* instance) noexcept {
    try {
        throw;
    } catch (const CallError& error) {
        return report(error.code, error.what());
    } catch (const std::exception& error) {
        report(HELIPAD_ERROR_INTERNAL, error.what());
    }
    try {
        if (instance != nullptr) instance->session.fail(std::string("the client failed: ") + last_error());
    } catch (const std::bad_alloc&) {
        return report(HELIPAD_ERROR_INTERNAL, "out of memory");
    }
    return HELIPAD_ERROR_INTERNAL;
}

HelipadResult report_bad_handle() {
    return report(HELIPAD_ERROR_HANDLE, "the client is null, was destroyed, or is in use on another thread");
}

// Runs the body of a call, which may return a result, and lets no exception out.
template <typename Body>
HelipadResult call(HelipadClient client, Body body) noexcept {
    const InstanceLock lock(client);
    if (lock.get() == nullptr) return report_bad_handle();
    try {
        if constexpr (std::is_void_v<decltype(body(*lock.get()))>) {
            body(*lock.get());
            return HELIPAD_OK;
        } else {
            return body(*lock.get());
        }
    } catch (...) {
        return report_exception(lock.get());
    }
}

// The same for a call whose body fills in an output.
template <typename Output, typename Body>
HelipadResult call_for(HelipadClient client, Output* output, Body body) noexcept {
    if (output == nullptr) return report(HELIPAD_ERROR_ARGUMENT, "the pointer for the result is null");
    *output = {};
    return call(client, body);
}

// Sends the message that `fill` makes of an empty one.
template <typename Fill>
HelipadResult send_message(HelipadClient client, Fill fill) noexcept {
    return call(client, [&](Instance& instance) {
        wire::ClientMessage message;
        fill(message);
        const bool always_queued = message.has_send_to() || message.has_tile_query();
        if (always_queued && instance.session.backlog() >= max_waiting_requests)
            throw CallError(HELIPAD_ERROR_LIMIT, "4,096 requests are waiting for the server");
        instance.session.send(std::move(message));
    });
}

HelipadResult close_socket(HelipadClient client, std::uint32_t socket, Transport::State state, const char* reason,
                           const char* default_reason) {
    return call(client, [&](Instance& instance) {
        instance.sockets.closed(socket, state, reason != nullptr && *reason != '\0' ? reason : default_reason);
    });
}

// Not an exception, because games ask this in every frame.
HelipadResult report_not_in_view() {
    return report(HELIPAD_ERROR_NOT_FOUND, "no entity with that id is in view");
}

std::shared_ptr<const wire::Description> find_description(const Instance& instance, std::uint32_t id) {
    const RemoteEntity* entity = instance.session.world().find(id);
    return entity != nullptr ? entity->description : instance.scene.description(id);
}

HelipadState state_of(const ClientSession& session) {
    return static_cast<HelipadState>(session.status());
}

}  // namespace
}  // namespace helipad::client::c

using namespace helipad;
using namespace helipad::client;
using namespace helipad::client::c;

const char* helipad_version() {
    return HELIPAD_VERSION;
}

const char* helipad_last_error() {
    return last_error();
}

HelipadResult helipad_create(const HelipadOptions* options, HelipadClient* client) {
    try {
        require_not_null(client, "client");
        *client = {};
        require_not_null(options, "options");
        if (options->interface_version != HELIPAD_INTERFACE_VERSION) {
            throw CallError(HELIPAD_ERROR_VERSION, "interface_version is " +
                                                       std::to_string(options->interface_version) +
                                                       ", and this library's HELIPAD_INTERFACE_VERSION is " +
                                                       std::to_string(HELIPAD_INTERFACE_VERSION));
        }
        *client =
            add_instance(std::make_unique<Instance>(session_options_from(*options), conditions_from(options->link)));
        return HELIPAD_OK;
    } catch (...) {
        return report_exception(nullptr);
    }
}

HelipadResult helipad_destroy(HelipadClient client) {
    InstanceLock lock(client);
    if (lock.get() == nullptr) return report_bad_handle();
    lock.destroy();
    return HELIPAD_OK;
}

HelipadResult helipad_socket_opened(HelipadClient client, uint32_t socket) {
    return call(client, [&](Instance& instance) { instance.sockets.opened(socket); });
}

HelipadResult helipad_socket_received(HelipadClient client, uint32_t socket, const uint8_t* packet, uint32_t size) {
    return call(client, [&](Instance& instance) {
        instance.sockets.received(socket, bytes_argument({packet, size}, "packet"));
    });
}

HelipadResult helipad_socket_closed(HelipadClient client, uint32_t socket, const char* reason) {
    return close_socket(client, socket, Transport::State::lost, reason,
                        "the server could not be reached, or refused the connection");
}

HelipadResult helipad_socket_rejected(HelipadClient client, uint32_t socket, const char* reason) {
    return close_socket(client, socket, Transport::State::rejected, reason, "the server is not trusted");
}

HelipadResult helipad_steer(HelipadClient client, double x, double y, const double* yaw, double axis) {
    return send_message(client, [&](wire::ClientMessage& message) { message = steer_message(x, y, yaw, axis); });
}

HelipadResult helipad_look(HelipadClient client, const HelipadQuat* rotation, const HelipadVec3* position) {
    return send_message(client, [&](wire::ClientMessage& message) { message = camera_message(rotation, position); });
}

HelipadResult helipad_hold(HelipadClient client, const char* button, bool down) {
    return call(client, [&](Instance& instance) {
        require_not_null(button, "button");
        if (!instance.session.hold(text_argument(button, "button"), down))
            throw CallError(HELIPAD_ERROR_NOT_FOUND, std::string("the world has no button ") + button);
    });
}

HelipadResult helipad_jump(HelipadClient client) {
    return send_message(client, [](wire::ClientMessage& message) { message.mutable_jump(); });
}

HelipadResult helipad_ride(HelipadClient client, uint32_t vehicle) {
    return send_message(client, [&](wire::ClientMessage& message) { message.mutable_ride()->set_entity(vehicle); });
}

HelipadResult helipad_dismount(HelipadClient client) {
    return send_message(client, [](wire::ClientMessage& message) { message.mutable_dismount(); });
}

HelipadResult helipad_interact(HelipadClient client, uint32_t entity) {
    return send_message(client, [&](wire::ClientMessage& message) { message.mutable_interact()->set_entity(entity); });
}

HelipadResult helipad_grab(HelipadClient client, uint32_t entity) {
    return send_message(client, [&](wire::ClientMessage& message) { message.mutable_grab()->set_entity(entity); });
}

HelipadResult helipad_release(HelipadClient client) {
    return send_message(client, [](wire::ClientMessage& message) { message.mutable_release(); });
}

HelipadResult helipad_use(HelipadClient client, bool down) {
    return send_message(client, [&](wire::ClientMessage& message) { message.mutable_use()->set_down(down); });
}

HelipadResult helipad_send_to(HelipadClient client, uint32_t entity, const char* type, const char* value) {
    return send_message(client, [&](wire::ClientMessage& message) { message = send_to_message(entity, type, value); });
}

HelipadResult helipad_rename(HelipadClient client, const char* name) {
    return send_message(
        client, [&](wire::ClientMessage& message) { message.mutable_rename()->set_name(text_argument(name, "name")); });
}

HelipadResult helipad_query_tiles(HelipadClient client, const HelipadTileQuery* query) {
    return send_message(client, [&](wire::ClientMessage& message) { message = tile_query_message(query); });
}

HelipadResult helipad_leave(HelipadClient client) {
    return call(client, [](Instance& instance) { instance.session.leave(); });
}

HelipadResult helipad_update(HelipadClient client, double now, HelipadUpdate* update) {
    return call_for(client, update, [&](Instance& instance) {
        const double elapsed = finite_argument(now, "now") - instance.host_seconds.value_or(now);
        instance.host_seconds = now;
        instance.now += from_seconds(std::clamp(elapsed, 0.0, max_seconds_per_update));
        instance.session.update(instance.now);
        if (instance.session.status() == Status::ended) instance.sockets.close_all();
        instance.events.assign(instance.session.take_messages());
        if (instance.events.has_welcome()) instance.scene.start_over();

        const std::span commands = instance.sockets.take_commands();
        const std::span events = instance.events.events();
        *update = {.state = state_of(instance.session),
                   .commands = commands.data(),
                   .command_count = static_cast<std::uint32_t>(commands.size()),
                   .events = events.data(),
                   .event_count = static_cast<std::uint32_t>(events.size()),
                   .public_state_changed = instance.events.changes_public_state()};
    });
}

HelipadResult helipad_get_event_json(HelipadClient client, uint32_t index, const char** json) {
    return call_for(client, json, [&](Instance& instance) {
        instance.event_json = wire::to_json(instance.events.message(index));
        *json = instance.event_json.c_str();
    });
}

HelipadResult helipad_get_event_protobuf(HelipadClient client, uint32_t index, HelipadBytes* bytes) {
    return call_for(client, bytes, [&](Instance& instance) {
        instance.event_protobuf = instance.events.message(index).SerializeAsString();
        *bytes = bytes_of(instance.event_protobuf);
    });
}

HelipadResult helipad_get_scene(HelipadClient client, HelipadScene* scene) {
    return call_for(client, scene,
                    [&](Instance& instance) { *scene = instance.scene.assign(instance.session.scene()); });
}

HelipadResult helipad_get_latest(HelipadClient client, uint32_t id, HelipadEntity* entity) {
    return call_for(client, entity, [&](const Instance& instance) {
        const auto latest = instance.session.latest(id);
        if (!latest) return report_not_in_view();
        *entity = flat_entity(id, *latest);
        return HELIPAD_OK;
    });
}

HelipadResult helipad_get_description(HelipadClient client, uint32_t id, HelipadDescription* description) {
    return call_for(client, description, [&](Instance& instance) {
        auto found = find_description(instance, id);
        if (!found) return report_not_in_view();
        instance.description_data = wire::to_json(found->data());
        instance.description = std::move(found);
        *description = flat_description(*instance.description, instance.description_data);
        return HELIPAD_OK;
    });
}

HelipadResult helipad_get_description_json(HelipadClient client, uint32_t id, const char** json) {
    return call_for(client, json, [&](Instance& instance) {
        const auto found = find_description(instance, id);
        if (!found) return report_not_in_view();
        instance.description_json = wire::to_json(*found);
        *json = instance.description_json.c_str();
        return HELIPAD_OK;
    });
}

HelipadResult helipad_get_controller(HelipadClient client, uint32_t id, HelipadController* controller) {
    return call_for(client, controller, [&](Instance& instance) {
        std::optional<ControllerView> view = instance.session.controller_of(id);
        if (!view) return report(HELIPAD_ERROR_NOT_FOUND, "no entity with that id and a controller is in view");
        instance.controller = std::move(*view);
        std::vector<HelipadControllerField>& fields = instance.controller_fields;
        fields.clear();
        for (const auto& [name, value, boolean] : instance.controller.fields)
            fields.push_back({name.c_str(), value, boolean});
        *controller = {instance.controller.height, fields.data(), static_cast<std::uint32_t>(fields.size())};
        return HELIPAD_OK;
    });
}

HelipadResult helipad_get_shared(HelipadClient client, uint32_t id, const char** json) {
    return call_for(client, json, [&](Instance& instance) {
        instance.shared = wire::to_json(instance.session.world().shared(id));
        *json = instance.shared.c_str();
    });
}

HelipadResult helipad_get_joints(HelipadClient client, HelipadJoints* joints) {
    return call_for(client, joints, [&](Instance& instance) {
        instance.joints.clear();
        for (const wire::Joint& joint : instance.session.world().joints()) instance.joints.push_back(flat_joint(joint));
        *joints = {instance.joints.data(), static_cast<std::uint32_t>(instance.joints.size())};
    });
}

HelipadResult helipad_get_public_state(HelipadClient client, const char** json) {
    return call_for(client, json, [&](Instance& instance) {
        instance.public_state = wire::to_json(instance.session.world().public_state());
        *json = instance.public_state.c_str();
    });
}

HelipadResult helipad_get_scenery(HelipadClient client, HelipadBytes* scenery) {
    return call_for(client, scenery, [&](Instance& instance) {
        instance.scenery = instance.session.kept_scenery();
        *scenery = bytes_of(instance.scenery);
    });
}

HelipadResult helipad_get_status(HelipadClient client, HelipadStatus* status) {
    return call_for(client, status, [&](Instance& instance) {
        ClientSession& session = instance.session;
        *status = {.state = state_of(session),
                   .entity = session.welcome().entity(),
                   .body = session.predicted_body(),
                   .tick_rate = session.welcome().tick_rate(),
                   .world = session.welcome().world().c_str(),
                   .room = session.welcome().room().c_str(),
                   .resume_token = session.welcome().resume_token().c_str(),
                   .notices_received = session.notices_received(),
                   .scenery_complete = session.scenery_complete(),
                   .failed = session.ending().failed,
                   .goodbye_reason = session.ending().goodbye_reason,
                   .ending = session.ending().reason.c_str()};
    });
}

HelipadResult helipad_get_stats(HelipadClient client, HelipadStats* stats) {
    return call_for(client, stats, [&](const Instance& instance) {
        const ClientStats& counted = instance.session.stats();
        *stats = {.round_trip = counted.round_trip,
                  .loss = counted.loss,
                  .last_correction = counted.last_correction,
                  .corrections = counted.corrections,
                  .bytes_received = counted.bytes_received,
                  .snapshots = counted.snapshots,
                  .snapshot_tick = static_cast<std::uint64_t>(counted.snapshot_tick),
                  .corrupt_packets = counted.corrupt_packets + counted.false_acks,
                  .resumes = counted.resumes,
                  .notices_lost = counted.notices_lost};
    });
}
