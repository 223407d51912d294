#include "server/room/session/player.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/describe_controller.hpp"
#include "server/room/replication/visibility_checks.hpp"
#include "server/room/session/tile_query.hpp"
#include "server/room/session/validation.hpp"

namespace helipad::room {
namespace {

// Past this backlog, tile queries are refused, so that asking for too much does not disconnect the client.
constexpr std::size_t busy_backlog_bytes = std::size_t{256} * 1024;

// What a message may take beyond the round trip, in seconds: jitter and resends until it arrives, and then its wait for
// the tick that it is stamped with.
constexpr double slack_at_arrival = 0.12;
constexpr double slack_when_applied = 0.22;

// Protobuf discards them by reflection, which is too slow for every steer.
void discard_unknown_fields(v1::ClientMessage& message) {
    const bool plain = (message.has_steer() || message.has_camera()) && message.unknown_fields().empty() &&
                       message.steer().unknown_fields().empty() && message.camera().unknown_fields().empty();
    if (!plain) message.DiscardUnknownFields();
}

}  // namespace

RoomContext::RoomContext(std::unique_ptr<Game> new_game, const RoomOptions& options)
    : game(std::move(new_game)), world(game->world()), log(options.log) {
    on_world_changed(options);
}

void RoomContext::on_world_changed(const RoomOptions& options) {
    const sim::WorldDef& def = world.def();
    welcome = describe_world(def);
    welcome.set_room(options.name);
    fixed_scenery = options.fixed_scenery;
    if (fixed_scenery) welcome.set_scenery_hash(fixed_scenery->hash());
    if (options.spectators_only) welcome.set_spectators(true);
    send_to_bucket = {def.limits.room_send_to.rate, def.limits.room_send_to.burst, static_cast<double>(def.tick_rate)};
}

Player::Player(RoomContext& context, sim::EntityId character, std::string token, Time now)
    : context_(context),
      character_(character),
      last_heard_(now),
      refusals_(context.world.def().tick_rate),
      inputs_(context.welcome.limits(), context.world.def().tick_rate),
      resume_token_(std::move(token)) {
    const std::vector<sim::SpawnPoint>& points = context.world.def().spawn_points;
    if (!points.empty()) spectator_viewpoint_ = points.front().position;
}

void Player::attach(Connection& connection, const v1::Join& join, Time now) {
    connection_ = &connection;
    connection.predicts = join.predict();
    connection.wants_room_info = join.room_info();
    connection.takes_patches = join.patches();
    requests_received_ += connection.requests_before_move.value_or(0);
    if (join.has_changes_only()) changes_only_ = join.changes_only();
    connection.changes_only = changes_only_;
    if (join.has_kept_scenery()) connection.kept = std::make_unique<KeptPieces>(join.kept_scenery());
    const bool counted = !join.resume().empty() && join.has_notices_received();
    const std::uint64_t received = counted ? join.notices_received() : notices_when_heard_;
    const std::uint64_t next_notice = std::max(received, notices_.first());
    context_.counters.lost_notices += next_notice - received;
    send_welcome(connection, next_notice, next_notice - received);
    for (const v1::ServerMessage& notice : notices_.notices_from(next_notice)) connection.send(notice);
    mark_heard(now);
}

void Player::change_world(Time now) {
    const int tick_rate = context_.world.def().tick_rate;
    if (!is_spectator()) character_ = context_.world.successor_of(character_);
    inputs_.set_limits(context_.welcome.limits(), tick_rate);
    send_refusals(now, true);
    refusals_ = RefusalQueue(tick_rate);
    if (connection_ != nullptr) send_welcome(*connection_, notices_.end());
}

void Player::send_welcome(Connection& connection, std::uint64_t next_notice, std::uint64_t lost_notices) {
    if (!context_.fixed_scenery) connection.kept.reset();
    if (connection.kept) connection.kept->set_scenery(context_.fixed_scenery);
    connection.view.emplace(character_, connection.kept.get());
    room_info_revision_ = 0;
    v1::ServerMessage message;
    v1::Welcome& body = *message.mutable_welcome() = context_.welcome;
    body.set_entity(wire_id(character_));
    body.set_tick(static_cast<std::uint64_t>(context_.world.tick()));
    body.set_resume_token(resume_token_);
    body.set_notices_sent(next_notice);
    body.set_notices_lost(lost_notices);
    body.set_requests_received(requests_received_);
    body.set_input_tick(static_cast<std::uint64_t>(std::max<Tick>(0, newest_frame_)));
    if (std::exchange(connection.requests_before_move, std::nullopt)) body.set_moved(true);
    if (connection.predicts) describe_controller_files(context_.world.def(), body);
    connection.send(message);
}

void Player::rename(const std::string& name) {
    v1::ClientMessage message;
    message.mutable_rename()->set_name(name);
    std::optional<Refusal> refusal = validate_message(message);
    if (!refusal) refusal = apply_rename(message);
    if (refusal) refusals_.add(message.body_case(), std::move(*refusal), context_.world.tick());
}

std::optional<Refusal> Player::apply_rename(const v1::ClientMessage& message) {
    const std::shared_ptr<const sim::EntityDef> before = context_.world.find(character_)->def;
    std::optional<Refusal> refusal = context_.game->apply(character_, message);
    const std::string& name = message.rename().name();
    if (!refusal && name != before->shown_name() && context_.log) {
        context_.log(printable(fmt::format("player {} is now shown as {}", protocol::quoted_json(before->name),
                                           protocol::quoted_json(name))));
    }
    return refusal;
}

void Player::send_room_info(const v1::ServerMessage& info, std::uint64_t revision) {
    if (wants_room_info() && std::exchange(room_info_revision_, revision) != revision) connection_->send(info);
}

Vec3 Player::viewpoint() const {
    return is_spectator() ? spectator_viewpoint_ : context_.world.find(character_)->pose.position;
}

void Player::mark_heard(Time now) {
    last_heard_ = std::max(last_heard_, now);
    notices_when_heard_ = notices_.end();
    steer_timed_out_ = false;
}

void Player::discount_pause(Duration pause, Time now) {
    last_heard_ = std::min(last_heard_ + pause, now);
    notices_.discount_pause(pause);
    if (connection_ != nullptr) connection_->discount_pause(pause, now);
}

void Player::queue_message(DecodedMessage decoded) {
    const Tick now = context_.world.tick();
    const Tick tick = decoded.target_tick.value_or(now);
    if (decoded.in_input_frame && tick <= frames_before_packet_) return;

    if (std::optional<Refusal> refusal = check_message(decoded)) {
        refusals_.add(decoded.message.body_case(), std::move(*refusal), now);
        return;
    }
    discard_unknown_fields(decoded.message);
    limit_view_tick(decoded.message, slack_at_arrival);
    inputs_.push(decoded.message, tick, decoded.in_input_frame, now, refusals_);
}

// What a client draws is older than its message by the interpolation delay, and the message arrives a round trip after
// the snapshot left. It cannot have seen anything older.
void Player::limit_view_tick(v1::ClientMessage& message, double slack_seconds) const {
    const std::optional<double> round_trip = connection_ != nullptr ? connection_->round_trip() : 0.0;
    if (!round_trip || !message.buttons().has_view_tick()) return;
    v1::Buttons& buttons = *message.mutable_buttons();
    const sim::WorldDef& def = context_.world.def();
    const double delay =
        (*round_trip + slack_seconds) * def.tick_rate + protocol::interpolation_delay(def.tick_rate, def.snapshot_rate);
    buttons.set_view_tick(std::max(buttons.view_tick(), static_cast<double>(context_.world.tick()) - delay));
}

std::optional<Refusal> Player::check_message(const DecodedMessage& decoded) {
    if (protocol::is_counted_request(decoded.message.body_case())) ++requests_received_;

    const Tick now = context_.world.tick();
    const Tick tick = decoded.target_tick.value_or(now);
    if (const Tick limit = protocol::max_input_lead(context_.world.def().tick_rate); tick > now + limit) {
        ++context_.counters.early_frames;
        return invalid_argument(fmt::format("tick {} is more than {} ahead of the server's {}", tick, limit, now));
    }
    if (decoded.in_input_frame && tick > newest_frame_) {
        newest_frame_ = tick;
        if (tick < now) ++context_.counters.late_frames;
    }
    if (decoded.error) return decoded.error;
    if (decoded.message.has_join()) return not_allowed("this connection has joined already");
    const v1::ClientMessage& message = decoded.message;
    if (is_spectator() && !protocol::spectator_may_send(message.body_case())) {
        return not_allowed("a spectator has no character");
    }
    return validate_message(message);
}

void Player::apply_due_inputs(Time now) {
    frames_before_packet_ = newest_frame_;
    const Tick tick = context_.world.tick();
    while (!leaving_) {
        std::optional<v1::ClientMessage> message = inputs_.pop(tick, refusals_);
        if (!message) break;
        limit_view_tick(*message, slack_when_applied);
        if (auto refusal = apply(*message, now)) refusals_.add(message->body_case(), std::move(*refusal), tick);
    }
    if (steer_has_expired(now)) {
        steer_timed_out_ = true;
        inputs_.cancel_deferred(v1::ClientMessage::kSteer);
        v1::ClientMessage stop;
        stop.mutable_steer();
        context_.game->apply(character_, stop);
        inputs_.cancel_deferred(v1::ClientMessage::kButtons);
        stop.mutable_buttons();
        if (context_.world.movement_state(character_).buttons != 0) context_.game->apply(character_, stop);
    }
}

std::optional<Refusal> Player::apply(const v1::ClientMessage& message, Time now) {
    if (message.has_tile_query()) return handle_tile_query(message.tile_query(), now);
    if (message.has_leave()) {
        leaving_ = true;
        return std::nullopt;
    }
    if (is_spectator()) {
        if (const auto& viewpoint = message.camera().position(); !viewpoint.empty())
            spectator_viewpoint_ = {viewpoint[0], viewpoint[1], viewpoint[2]};
        return std::nullopt;
    }
    if (message.has_rename()) return apply_rename(message);
    if (const Tick tick = context_.world.tick(); message.has_send_to() && !context_.send_to_bucket.take(tick)) {
        return rate_limited("the room's clients together send too fast",
                            context_.send_to_bucket.seconds_to_token(tick));
    }
    if (protocol::target_of(message) != 0) {
        const ClientView* const view = connection_ != nullptr && connection_->view ? &*connection_->view : nullptr;
        if (auto not_visible = refuse_if_not_visible(*context_.game, character_, view, message)) return not_visible;
    }
    std::optional<Refusal> refusal = context_.game->apply(character_, message);
    if (message.buttons().has_camera() && !refusal) inputs_.cancel_deferred(v1::ClientMessage::kCamera);
    if (message.has_dismount() && !refusal) {
        for (const auto kind : {v1::ClientMessage::kSteer, v1::ClientMessage::kCamera}) inputs_.cancel_deferred(kind);
    }
    return refusal;
}

std::optional<Refusal> Player::handle_tile_query(const v1::TileQuery& query, Time now) {
    if (connection_ != nullptr && connection_->backlog() > busy_backlog_bytes) {
        return rate_limited("earlier answers are still on their way", 1);
    }
    auto result = answer_tile_query(query, context_.world);
    if (auto* refusal = std::get_if<Refusal>(&result)) return std::move(*refusal);
    v1::ServerMessage message;
    *message.mutable_tile_answer() = std::get<v1::TileAnswer>(std::move(result));
    EncodedMessage encoded(std::move(message));
    send_notice(encoded, now);
    return std::nullopt;
}

void Player::send_notice(EncodedMessage& notice, Time now) {
    notices_.add(notice.binary(), now);
    if (connection_ != nullptr) connection_->send_encoded(notice);
}

void Player::send_refusals(Time now, bool even_if_early) {
    for (const auto& refusal : even_if_early ? refusals_.take_all() : refusals_.take_due(context_.world.tick())) {
        context_.counters.refusals.at(static_cast<std::size_t>(refusal.refusal().reason())) +=
            refusal.refusal().count();
        EncodedMessage encoded(refusal);
        send_notice(encoded, now);
    }
}

}  // namespace helipad::room
