#include "server/room/player.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "protocol/limits.hpp"
#include "protocol/text.hpp"
#include "server/room/describe.hpp"
#include "server/room/tile_query.hpp"
#include "server/room/validation.hpp"

namespace helipad::room {
namespace {

// Past this backlog tile queries are refused, so that asking too much is not fatal.
constexpr std::size_t busy_backlog_bytes = std::size_t{256} * 1024;

sim::Steer steer_of(const v1::Steer& message) {
    const auto [x, y] = protocol::direction_of(message);
    return {{x, y},
            message.has_yaw() ? std::optional<double>(message.yaw()) : std::nullopt,
            std::clamp(message.additional_axis(), -1.0F, 1.0F)};
}

// Left out, it stands for the nearest.
std::optional<sim::EntityId> named_entity(std::uint32_t id) {
    return id != 0 ? std::optional(sim::EntityId{id}) : std::nullopt;
}

}  // namespace

Commons::Commons(sim::World first, script::Log log) : world(std::move(first)), script_log_(std::move(log)) {
    adopt_world();
}

void Commons::replace_world(sim::World next) {
    scripts.reset();
    world = std::move(next);
    adopt_world();
}

void Commons::adopt_world() {
    scripts = std::make_unique<script::Scripts>(world, [this](script::Severity severity, std::string_view line) {
        if (script_log_) script_log_(severity, protocol::printable(line));
    });
    const sim::WorldDef& def = world.def();
    welcome = describe_world(def);
    send_to_bucket = {def.limits.room_send_to.rate, def.limits.room_send_to.burst, static_cast<double>(def.tick_rate)};
}

Player::Player(Commons& commons, sim::EntityId character, std::string token, Time now)
    : commons_(commons),
      character_(character),
      token_(std::move(token)),
      inputs_(commons.welcome.limits(), commons.world.def().tick_rate),
      refusals_(commons.world.def().tick_rate),
      last_heard_(now) {
    const std::vector<sim::SpawnPoint>& points = commons.world.def().spawn_points;
    if (!points.empty()) spectator_eye_ = points.front().position;
}

void Player::attach(Connection& connection, const v1::Join& join, Time now) {
    connection_ = &connection;
    connection.predicts = join.predict();
    const bool counted = !join.resume().empty() && join.has_notices_received();
    const std::uint64_t next_notice =
        std::max(counted ? join.notices_received() : notices_when_heard_, notices_.first());
    welcome(connection, next_notice);
    for (const v1::ServerMessage& notice : notices_.from(next_notice)) connection.send(notice);
    heard(now);
}

void Player::change_world(Time now) {
    const int tick_rate = commons_.world.def().tick_rate;
    if (!spectates()) character_ = commons_.world.successor_of(character_);
    inputs_.set_limits(commons_.welcome.limits(), tick_rate);
    send_refusals(now, true);
    refusals_ = RefusalLedger(tick_rate);
    if (connection_ != nullptr) welcome(*connection_, notices_.end());
}

void Player::welcome(Connection& connection, std::uint64_t next_notice) {
    connection.view.emplace(character_);
    v1::ServerMessage message;
    v1::Welcome& body = *message.mutable_welcome() = commons_.welcome;
    body.set_entity(wire_id(character_));
    body.set_tick(static_cast<std::uint64_t>(commons_.world.tick()));
    body.set_resume_token(token_);
    body.set_notices_sent(next_notice);
    body.set_requests_received(requests_received_);
    body.set_input_tick(static_cast<std::uint64_t>(std::max<Tick>(0, newest_frame_)));
    connection.send(message);
}

Vec3 Player::eye() const {
    return spectates() ? spectator_eye_ : commons_.world.find(character_)->pose.position;
}

void Player::heard(Time now) {
    last_heard_ = now;
    notices_when_heard_ = notices_.end();
    steer_released_ = false;
}

void Player::take(Arrival arrival) {
    const Tick now = commons_.world.tick();
    const Tick tick = arrival.stamp.value_or(now);
    if (arrival.in_frame && tick <= frames_before_packet_) return;

    if (std::optional<Refusal> refusal = admit(arrival)) {
        refusals_.add(arrival.message.body_case(), std::move(*refusal), now);
        return;
    }
    arrival.message.DiscardUnknownFields();
    inputs_.push(std::move(arrival.message), tick, arrival.in_frame, now, refusals_);
}

std::optional<Refusal> Player::admit(const Arrival& arrival) {
    if (protocol::is_counted_request(arrival.message.body_case())) ++requests_received_;

    const Tick now = commons_.world.tick();
    const Tick tick = arrival.stamp.value_or(now);
    if (const Tick most = protocol::max_input_lead(commons_.world.def().tick_rate); tick > now + most) {
        ++commons_.counters.early_frames;
        return invalid(fmt::format("tick {} is more than {} ahead of the server's {}", tick, most, now));
    }
    if (arrival.in_frame && tick > newest_frame_) {
        newest_frame_ = tick;
        if (tick < now) ++commons_.counters.late_frames;
    }
    if (arrival.fault) return arrival.fault;
    if (arrival.message.has_join()) return not_allowed("this connection has joined already");
    const v1::ClientMessage& message = arrival.message;
    if (spectates() && !message.has_camera() && !message.has_tile_query() && !message.has_leave()) {
        return not_allowed("a spectator has no character");
    }
    return validate(message);
}

void Player::apply_due(Time now) {
    frames_before_packet_ = newest_frame_;
    const Tick tick = commons_.world.tick();
    while (!leaving_) {
        const std::optional<v1::ClientMessage> message = inputs_.pop(tick, refusals_);
        if (!message) break;
        if (auto refusal = apply(*message, now)) refusals_.add(message->body_case(), std::move(*refusal), tick);
    }
    if (!steer_released_ && now - last_heard_ >= protocol::steer_timeout) {
        steer_released_ = true;
        inputs_.cancel_waiting(v1::ClientMessage::kSteer);
        commons_.world.steer(character_, {});
    }
}

std::optional<Refusal> Player::apply(const v1::ClientMessage& message, Time now) {
    switch (message.body_case()) {
        case v1::ClientMessage::kSteer:
            commons_.world.steer(character_, steer_of(message.steer()));
            break;
        case v1::ClientMessage::kCamera:
            look(message.camera());
            break;
        case v1::ClientMessage::kJump:
            commons_.world.jump(character_);
            break;
        case v1::ClientMessage::kRide:
            return ride(message.ride());
        case v1::ClientMessage::kDismount:
            return dismount();
        case v1::ClientMessage::kInteract:
            return interact(message.interact());
        case v1::ClientMessage::kGrab:
            return grab(message.grab());
        case v1::ClientMessage::kRelease:
            if (!commons_.world.release(character_)) return not_allowed("not holding anything");
            break;
        case v1::ClientMessage::kUse:
            if (commons_.world.use(character_, message.use().down())) break;
            return not_allowed(message.use().down() ? "not holding anything, or using it already"
                                                    : "not using anything");
        case v1::ClientMessage::kTileQuery:
            return answer(message.tile_query(), now);
        case v1::ClientMessage::kSendTo:
            return send_to(message.send_to());
        case v1::ClientMessage::kLeave:
            leaving_ = true;
            break;
        case v1::ClientMessage::kJoin:
        case v1::ClientMessage::BODY_NOT_SET:
            break;  // refused on arrival
    }
    return std::nullopt;
}

void Player::look(const v1::Camera& camera) {
    if (!spectates()) {
        const auto& q = camera.rotation();
        commons_.world.look(character_, q.empty() ? Quat{} : normalized(Quat{q[0], q[1], q[2], q[3]}));
    } else if (const auto& eye = camera.position(); !eye.empty()) {
        spectator_eye_ = {eye[0], eye[1], eye[2]};
    }
}

std::optional<Refusal> Player::ride(const v1::Ride& message) {
    const bool named = message.entity() != 0;
    switch (commons_.world.ride(character_, named_entity(message.entity()))) {
        case sim::RideResult::boarded:
            break;
        case sim::RideResult::already_seated:
            return not_allowed("already seated; dismount first");
        case sim::RideResult::not_a_vehicle:
            return not_allowed(fmt::format("entity {} is no vehicle", message.entity()));
        case sim::RideResult::out_of_reach:
            return not_allowed(fmt::format("{} within {} m", named ? "the vehicle is not" : "there is no vehicle",
                                           commons_.world.def().character.ride_reach));
        case sim::RideResult::no_free_seat:
            return not_allowed("every seat is taken");
    }
    return std::nullopt;
}

std::optional<Refusal> Player::dismount() {
    if (!commons_.world.dismount(character_)) return not_allowed("not seated");
    inputs_.cancel_waiting(v1::ClientMessage::kSteer);
    inputs_.cancel_waiting(v1::ClientMessage::kCamera);
    return std::nullopt;
}

std::optional<Refusal> Player::interact(const v1::Interact& message) {
    switch (commons_.scripts->interact(character_, named_entity(message.entity()))) {
        case script::InteractResult::queued:
            break;
        case script::InteractResult::not_interactive:
            return not_allowed(fmt::format("entity {} has no script with an onInteract", message.entity()));
        case script::InteractResult::out_of_reach:
            return not_allowed(fmt::format("{} within {} m",
                                           message.entity() != 0 ? "it is not" : "there is nothing to interact with",
                                           commons_.world.def().character.ride_reach));
    }
    return std::nullopt;
}

std::optional<Refusal> Player::grab(const v1::Grab& message) {
    switch (commons_.world.grab(character_, named_entity(message.entity()))) {
        case sim::GrabResult::grabbed:
            break;
        case sim::GrabResult::hands_full:
            return not_allowed("already holding something; release it first");
        case sim::GrabResult::not_grabbable:
            return not_allowed(fmt::format("entity {} is not grabbable", message.entity()));
        case sim::GrabResult::out_of_reach:
            return not_allowed(fmt::format("{} within {} m",
                                           message.entity() != 0 ? "it is not" : "there is nothing to grab",
                                           commons_.world.def().character.ride_reach));
        case sim::GrabResult::taken:
            return not_allowed("someone holds it, or sits in it");
    }
    return std::nullopt;
}

std::optional<Refusal> Player::answer(const v1::TileQuery& query, Time now) {
    if (connection_ != nullptr && connection_->backlog() > busy_backlog_bytes) {
        return too_often("earlier answers are still on their way", 1);
    }
    auto result = answer_query(query, commons_.world);
    if (auto* refusal = std::get_if<Refusal>(&result)) return std::move(*refusal);
    v1::ServerMessage message;
    *message.mutable_tile_answer() = std::get<v1::TileAnswer>(std::move(result));
    notify(message, now);
    return std::nullopt;
}

std::optional<Refusal> Player::send_to(const v1::SendTo& message) {
    const Tick tick = commons_.world.tick();
    if (!commons_.send_to_bucket.take(tick)) {
        return too_often("the room's clients together send too fast", commons_.send_to_bucket.seconds_to_token(tick));
    }
    const sim::EntityId target{message.entity()};
    const std::string json = message.has_arg() ? protocol::compact_json(message.arg()) : "";
    const script::SendResult result = commons_.scripts->send(character_, target, message.type(), json);
    if (result == script::SendResult::queued) return std::nullopt;
    if (result == script::SendResult::disabled) return not_allowed("that script has been disabled");
    if (target == sim::EntityId::none) return invalid("it names no entity, and the world has no script of its own");
    if (commons_.world.find(target) == nullptr) return invalid(fmt::format("there is no entity {}", message.entity()));
    return not_allowed(fmt::format("entity {} has no script to receive it", message.entity()));
}

void Player::notify(const v1::ServerMessage& notice, Time now) {
    notices_.add(notice, now);
    if (connection_ != nullptr) connection_->send(notice);
}

void Player::send_refusals(Time now, bool even_if_early) {
    for (const auto& refusal : even_if_early ? refusals_.take_all() : refusals_.take_due(commons_.world.tick())) {
        notify(refusal, now);
    }
}

}  // namespace helipad::room
