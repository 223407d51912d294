#include "client_sample/library/client.hpp"

#include <limits>
#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/client/session/client_session.hpp"

namespace helipad::client {
namespace {

// Without limits this cannot fail, and it is left to the server to refuse a message that is invalid.
template <typename CoreMessage>
CoreMessage to_core(const google::protobuf::MessageLite& message) {
    constexpr wire::ParseLimits no_limits{.max_depth = std::numeric_limits<int>::max(),
                                          .max_object_bytes = std::numeric_limits<std::size_t>::max(),
                                          .require_utf8 = false};
    CoreMessage result;
    std::ignore = result.ParseFromString(message.SerializeAsString(), no_limits);
    return result;
}

// This cannot fail either, because the core accepts only what libprotobuf does.
template <typename Message, typename CoreMessage>
Message from_core(const CoreMessage& message) {
    Message result;
    std::ignore = result.ParseFromString(message.SerializeAsString());
    return result;
}

}  // namespace

// The core, and libprotobuf's copies of what it has received.
struct Client::State {
    State(Dialer dialer, ClientOptions options, Time now)
        : reports_snapshots(options.report_snapshots),
          reports_scenery(options.report_scenery),
          session(std::move(dialer),
                  {.join = to_core<wire::Join>(options.join),
                   .predictor = std::move(options.predictor),
                   .send_rate = options.send_rate,
                   .thin_inputs = options.thin_inputs,
                   .on_snapshot = [this](Tick tick) { report_snapshot(tick); },
                   .scenery = std::move(options.scenery)},
                  now) {}

    void collect_messages() {
        for (const wire::ServerMessage& received : session.take_messages()) {
            const wire::Scenery& scenery = received.scenery();
            if (received.has_welcome()) {
                welcome = from_core<v1::Welcome>(received.welcome());
                descriptions.clear();
            }
            for (const std::uint32_t id : scenery.forgotten()) descriptions.erase(id);
            if (reports_snapshots)
                unreported_state.MergeFrom(from_core<google::protobuf::Struct>(scenery.public_state()));
            public_state_is_old = public_state_is_old || received.has_welcome() || scenery.has_public_state();
            if (reports_scenery || !received.has_scenery()) messages.push_back(from_core<v1::ServerMessage>(received));
        }
    }

    void report_snapshot(Tick tick) {
        if (!reports_snapshots) return;
        collect_messages();
        Scene scene = convert(scene_at(session.world(), {.tick = static_cast<double>(tick)}));
        v1::Snapshot& snapshot = *messages.emplace_back().mutable_snapshot() = whole_snapshot(scene, last_reported);
        for (v1::Entity& entity : *snapshot.mutable_entities()) {
            if (const wire::Struct& shared = session.world().shared(entity.id()); !shared.fields().empty())
                *entity.mutable_shared() = from_core<google::protobuf::Struct>(shared);
        }
        if (!unreported_state.fields().empty()) *snapshot.mutable_public_state() = std::exchange(unreported_state, {});
        last_reported = std::move(scene);
    }

    SceneEntity convert(const CoreSceneEntity& entity) {
        ConvertedDescription& description = descriptions[entity.id];
        if (description.original != entity.description) {
            description = {entity.description,
                           std::make_shared<const v1::Description>(from_core<v1::Description>(*entity.description))};
        }
        return {static_cast<const Placement&>(entity), entity.id, description.copy, entity.shape};
    }

    Scene convert(const CoreScene& scene) {
        Scene result{.tick = scene.tick, .view_tick = scene.view_tick};
        result.entities.reserve(scene.entities.size());
        for (const CoreSceneEntity& entity : scene.entities) result.entities.push_back(convert(entity));
        return result;
    }

    struct ConvertedDescription {
        std::shared_ptr<const wire::Description> original;
        std::shared_ptr<const v1::Description> copy;
    };

    bool reports_snapshots, reports_scenery;
    ClientSession session;
    v1::Welcome welcome;
    google::protobuf::Struct public_state;
    bool public_state_is_old = false;
    std::vector<v1::ServerMessage> messages;
    boost::unordered_flat_map<std::uint32_t, ConvertedDescription> descriptions;  // by entity
    Scene last_reported;
    google::protobuf::Struct unreported_state;
};

Client::Client(Dialer dialer, ClientOptions options, Time now)
    : state_(std::make_unique<State>(std::move(dialer), std::move(options), now)) {}

Client::~Client() = default;

void Client::steer(Vec2 direction, std::optional<double> yaw, double additional_axis) {
    wire::ClientMessage message;
    wire::Steer& steer = *message.mutable_steer();
    steer.set_x(static_cast<float>(direction.x));
    steer.set_y(static_cast<float>(direction.y));
    steer.set_additional_axis(static_cast<float>(additional_axis));
    if (yaw) steer.set_yaw(static_cast<float>(*yaw));
    state_->session.send(std::move(message));
}

void Client::look(Quat camera) {
    wire::ClientMessage message;
    for (const double component : {camera.x, camera.y, camera.z, camera.w}) {
        message.mutable_camera()->add_rotation(static_cast<float>(component));
    }
    state_->session.send(std::move(message));
}

bool Client::hold(std::string_view button, bool down) {
    return state_->session.hold(button, down);
}

std::optional<ControllerView> Client::controller_of(std::uint32_t id) {
    return state_->session.controller_of(id);
}

void Client::jump() {
    wire::ClientMessage message;
    message.mutable_jump();
    state_->session.send(std::move(message));
}

void Client::ride(std::uint32_t vehicle) {
    wire::ClientMessage message;
    message.mutable_ride()->set_entity(vehicle);
    state_->session.send(std::move(message));
}

void Client::dismount() {
    wire::ClientMessage message;
    message.mutable_dismount();
    state_->session.send(std::move(message));
}

void Client::interact(std::uint32_t entity) {
    wire::ClientMessage message;
    message.mutable_interact()->set_entity(entity);
    state_->session.send(std::move(message));
}

void Client::grab(std::uint32_t entity) {
    wire::ClientMessage message;
    message.mutable_grab()->set_entity(entity);
    state_->session.send(std::move(message));
}

void Client::release() {
    wire::ClientMessage message;
    message.mutable_release();
    state_->session.send(std::move(message));
}

void Client::use(bool down) {
    wire::ClientMessage message;
    message.mutable_use()->set_down(down);
    state_->session.send(std::move(message));
}

void Client::send(const v1::ClientMessage& message) {
    send_at(0, message);
}

void Client::send_at(Tick tick, const v1::ClientMessage& message) {
    state_->session.send(to_core<wire::ClientMessage>(message), tick);
}

void Client::leave() {
    state_->session.leave();
}

void Client::update(Time now) {
    state_->session.update(now);
    state_->collect_messages();
}

Scene Client::scene() {
    return state_->convert(state_->session.scene());
}

Scene Client::latest() const {
    return state_->convert(state_->session.latest());
}

std::optional<SceneEntity> Client::latest(std::uint32_t id) const {
    const std::optional<CoreSceneEntity> entity = state_->session.latest(id);
    return entity ? std::optional(state_->convert(*entity)) : std::nullopt;
}

std::vector<v1::ServerMessage> Client::take_messages() {
    return std::exchange(state_->messages, {});
}

Status Client::status() const {
    return state_->session.status();
}

const Ending& Client::ending() const {
    return state_->session.ending();
}

const v1::Welcome& Client::welcome() const {
    return state_->welcome;
}

const Terrain& Client::terrain() const {
    return state_->session.world().terrain();
}

bool Client::scenery_complete() const {
    return state_->session.scenery_complete();
}

std::string Client::kept_scenery() const {
    return state_->session.kept_scenery();
}

const google::protobuf::Struct& Client::public_state() const {
    if (std::exchange(state_->public_state_is_old, false))
        state_->public_state = from_core<google::protobuf::Struct>(state_->session.world().public_state());
    return state_->public_state;
}

google::protobuf::Struct Client::shared(std::uint32_t id) const {
    return from_core<google::protobuf::Struct>(state_->session.world().shared(id));
}

std::vector<v1::Joint> Client::joints() const {
    std::vector<v1::Joint> joints;
    for (const wire::Joint& joint : state_->session.world().joints()) joints.push_back(from_core<v1::Joint>(joint));
    return joints;
}

Tick Client::input_tick() const {
    return state_->session.input_tick();
}

ClientStats Client::stats() const {
    return state_->session.stats();
}

}  // namespace helipad::client
