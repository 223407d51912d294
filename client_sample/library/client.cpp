#include "client_sample/library/client.hpp"

#include <algorithm>
#include <utility>

#include "client_sample/library/session/client_session.hpp"

namespace helipad::client {

Client::Client(Dialer dialer, ClientOptions options, Time now)
    : session_(std::make_unique<ClientSession>(std::move(dialer), std::move(options), now)) {}

Client::~Client() = default;

void Client::steer(Vec2 direction, std::optional<double> yaw, double additional_axis) {
    v1::ClientMessage message;
    v1::Steer& steer = *message.mutable_steer();
    steer.set_x(static_cast<float>(direction.x));
    steer.set_y(static_cast<float>(direction.y));
    steer.set_additional_axis(static_cast<float>(additional_axis));
    if (yaw) steer.set_yaw(static_cast<float>(*yaw));
    send(message);
}

void Client::look(Quat camera) {
    v1::ClientMessage message;
    for (const double component : {camera.x, camera.y, camera.z, camera.w}) {
        message.mutable_camera()->add_rotation(static_cast<float>(component));
    }
    send(message);
}

void Client::jump() {
    v1::ClientMessage message;
    message.mutable_jump();
    send(message);
}

void Client::ride(std::uint32_t vehicle) {
    v1::ClientMessage message;
    message.mutable_ride()->set_entity(vehicle);
    send(message);
}

void Client::dismount() {
    v1::ClientMessage message;
    message.mutable_dismount();
    send(message);
}

void Client::interact(std::uint32_t entity) {
    v1::ClientMessage message;
    message.mutable_interact()->set_entity(entity);
    send(message);
}

void Client::grab(std::uint32_t entity) {
    v1::ClientMessage message;
    message.mutable_grab()->set_entity(entity);
    send(message);
}

void Client::release() {
    v1::ClientMessage message;
    message.mutable_release();
    send(message);
}

void Client::use(bool down) {
    v1::ClientMessage message;
    message.mutable_use()->set_down(down);
    send(message);
}

void Client::send(const v1::ClientMessage& message) {
    send_at(0, message);
}

void Client::send_at(Tick tick, const v1::ClientMessage& message) {
    if (status() == Status::ended) return;
    v1::ClientMessage queued = message;
    // The server refuses a second join whatever it holds, and it may hold secrets.
    if (queued.has_join()) queued.mutable_join()->Clear();
    session_->sender.enqueue(std::move(queued), tick);
}

void Client::leave() {
    session_->leave();
}

void Client::update(Time now) {
    session_->update(now);
}

Scene Client::scene() {
    return session_->timeline.scene();
}

Scene Client::latest() const {
    return scene_at(session_->timeline.world(), session_->timeline.newest_time());
}

std::optional<SceneEntity> Client::latest(std::uint32_t id) const {
    const ReplicatedWorld& world = session_->timeline.world();
    const std::optional<Placement> placement = placement_at(world, id, session_->timeline.newest_time());
    return placement ? std::optional(make_scene_entity(*world.find(id), *placement)) : std::nullopt;
}

std::vector<v1::ServerMessage> Client::take_messages() {
    return std::exchange(session_->messages, {});
}

Status Client::status() const {
    return session_->status;
}

const Ending& Client::ending() const {
    return session_->ending;
}

const v1::Welcome& Client::welcome() const {
    return session_->welcome;
}

const Terrain& Client::terrain() const {
    return session_->timeline.world().terrain();
}

const google::protobuf::Struct& Client::public_state() const {
    return session_->timeline.world().public_state();
}

Tick Client::input_tick() const {
    return std::max(session_->sender.open_tick(), static_cast<Tick>(session_->timeline.input_tick()));
}

ClientStats Client::stats() const {
    return session_->stats;
}

}  // namespace helipad::client
