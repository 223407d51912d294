#include "server/room/player.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "protocol/limits.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/sight.hpp"
#include "server/room/tile_query.hpp"
#include "server/room/validation.hpp"

namespace helipad::room {
namespace {

// Past this backlog tile queries are refused, so that asking too much is not fatal.
constexpr std::size_t busy_backlog_bytes = std::size_t{256} * 1024;

// Protobuf does it by reflection, which is too slow for every steer.
void discard_unknown_fields(v1::ClientMessage& message) {
    const bool plain = (message.has_steer() || message.has_camera()) && message.unknown_fields().empty() &&
                       message.steer().unknown_fields().empty() && message.camera().unknown_fields().empty();
    if (!plain) message.DiscardUnknownFields();
}

}  // namespace

Commons::Commons(std::unique_ptr<Game> played, const RoomOptions& options)
    : game(std::move(played)), world(game->world()) {
    adopt_world(options);
}

void Commons::adopt_world(const RoomOptions& options) {
    const sim::WorldDef& def = world.def();
    welcome = describe_world(def);
    welcome.set_room(options.name);
    if (options.spectators_only) welcome.set_spectators(true);
    send_to_bucket = {def.limits.room_send_to.rate, def.limits.room_send_to.burst, static_cast<double>(def.tick_rate)};
}

Player::Player(Commons& commons, sim::EntityId character, std::string token, Time now)
    : commons_(commons),
      character_(character),
      last_heard_(now),
      refusals_(commons.world.def().tick_rate),
      inputs_(commons.welcome.limits(), commons.world.def().tick_rate),
      token_(std::move(token)) {
    const std::vector<sim::SpawnPoint>& points = commons.world.def().spawn_points;
    if (!points.empty()) spectator_eye_ = points.front().position;
}

void Player::attach(Connection& connection, const v1::Join& join, Time now) {
    connection_ = &connection;
    connection.predicts = join.predict();
    const bool counted = !join.resume().empty() && join.has_notices_received();
    const std::uint64_t received = counted ? join.notices_received() : notices_when_heard_;
    const std::uint64_t next_notice = std::max(received, notices_.first());
    commons_.counters.lost_notices += next_notice - received;
    welcome(connection, next_notice, next_notice - received);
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

void Player::welcome(Connection& connection, std::uint64_t next_notice, std::uint64_t lost_notices) {
    connection.view.emplace(character_);
    v1::ServerMessage message;
    v1::Welcome& body = *message.mutable_welcome() = commons_.welcome;
    body.set_entity(wire_id(character_));
    body.set_tick(static_cast<std::uint64_t>(commons_.world.tick()));
    body.set_resume_token(token_);
    body.set_notices_sent(next_notice);
    body.set_notices_lost(lost_notices);
    body.set_requests_received(requests_received_);
    body.set_input_tick(static_cast<std::uint64_t>(std::max<Tick>(0, newest_frame_)));
    connection.send(message);
}

Vec3 Player::eye() const {
    return spectates() ? spectator_eye_ : commons_.world.find(character_)->pose.position;
}

void Player::heard(Time now) {
    last_heard_ = std::max(last_heard_, now);
    notices_when_heard_ = notices_.end();
    steer_released_ = false;
}

void Player::excuse(Duration pause, Time now) {
    last_heard_ = std::min(last_heard_ + pause, now);
    notices_.keep_longer(pause);
    if (connection_ != nullptr) connection_->excuse(pause, now);
}

void Player::take(Arrival arrival) {
    const Tick now = commons_.world.tick();
    const Tick tick = arrival.stamp.value_or(now);
    if (arrival.in_frame && tick <= frames_before_packet_) return;

    if (std::optional<Refusal> refusal = admit(arrival)) {
        refusals_.add(arrival.message.body_case(), std::move(*refusal), now);
        return;
    }
    discard_unknown_fields(arrival.message);
    inputs_.push(arrival.message, tick, arrival.in_frame, now, refusals_);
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
    if (spectates() && !protocol::spectator_may_send(message.body_case())) {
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
    if (steer_has_expired(now)) {
        steer_released_ = true;
        inputs_.cancel_waiting(v1::ClientMessage::kSteer);
        v1::ClientMessage stop;
        stop.mutable_steer();
        commons_.game->apply(character_, stop);
    }
}

std::optional<Refusal> Player::apply(const v1::ClientMessage& message, Time now) {
    if (message.has_tile_query()) return answer(message.tile_query(), now);
    if (message.has_leave()) {
        leaving_ = true;
        return std::nullopt;
    }
    if (spectates()) {
        if (const auto& eye = message.camera().position(); !eye.empty()) spectator_eye_ = {eye[0], eye[1], eye[2]};
        return std::nullopt;
    }
    if (const Tick tick = commons_.world.tick(); message.has_send_to() && !commons_.send_to_bucket.take(tick)) {
        return too_often("the room's clients together send too fast", commons_.send_to_bucket.seconds_to_token(tick));
    }
    if (protocol::target_of(message) != 0) {
        const View* const view = connection_ != nullptr && connection_->view ? &*connection_->view : nullptr;
        if (auto unseen = refuse_unseen(*commons_.game, character_, view, message)) return unseen;
    }
    std::optional<Refusal> refusal = commons_.game->apply(character_, message);
    if (message.has_dismount() && !refusal) inputs_.cancel_all_waiting();
    return refusal;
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

void Player::notify(const v1::ServerMessage& notice, Time now) {
    notices_.add(notice, now);
    if (connection_ != nullptr) connection_->send(notice);
}

void Player::send_refusals(Time now, bool even_if_early) {
    for (const auto& refusal : even_if_early ? refusals_.take_all() : refusals_.take_due(commons_.world.tick())) {
        commons_.counters.refusals.at(static_cast<std::size_t>(refusal.refusal().reason())) +=
            refusal.refusal().count();
        notify(refusal, now);
    }
}

}  // namespace helipad::room
