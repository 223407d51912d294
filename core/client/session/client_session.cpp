#include "core/client/session/client_session.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/client/replication/from_wire.hpp"
#include "core/client/replication/value_patches.hpp"
#include "core/client/session/stall.hpp"
#include "core/wire/messages.hpp"
#include "core/wire/space_used.hpp"

namespace helipad::client {
namespace {

using namespace std::chrono_literals;

constexpr auto silence_before_resume = 1s;
constexpr auto welcome_timeout = protocol::max_join_delay + 4s;
constexpr auto leave_timeout = 1s;
constexpr auto keep_alive_interval = 100ms;
constexpr std::size_t header_allowance = 160;  // includes a stream fragment
constexpr double loss_threshold = 0.002;
constexpr std::uint32_t max_tick_rate = 240;

// For a goodbye that has no detail.
std::string_view default_goodbye_text(wire::Goodbye::Reason reason) {
    switch (reason) {
        case wire::Goodbye::NO_SUCH_ROOM:
            return "the server has no such room";
        case wire::Goodbye::ACCESS_DENIED:
            return "the server needs a valid password or token";
        case wire::Goodbye::REMOVED:
            return "the server's operator removed this player";
        case wire::Goodbye::ROOM_CLOSED:
            return "the room was closed";
        default:
            return "the server ended the session";
    }
}

}  // namespace

ClientSession::ClientSession(Dialer dialer, SessionOptions options, Time now)
    : sender_(options.thin_inputs, [this](const wire::InputFrame& frame) { timeline_.set_inputs(frame); }),
      timeline_(options.predictor),
      options_(std::move(options)),
      reconnector_(std::move(dialer)),
      updated_at_(now),
      last_ack_at_(now) {}

void ClientSession::update(Time now) {
    if (status_ == Status::ended) return;
    constexpr double max_frame_seconds = 0.1;
    connection_.stalled += stall_within(now - updated_at_);
    const double elapsed = to_seconds(now - std::exchange(updated_at_, now));
    update_interval_ += (std::min(elapsed, max_frame_seconds) - update_interval_) / 8;

    try {
        // If the game itself has stalled, the server may have cleared the held steer.
        if (elapsed > to_seconds(silence_before_resume)) sender_.pause();
        receive(now);
        check_connection(now);
        if (status_ == Status::joining || status_ == Status::ended) {
            send_due(now);
            return;
        }
        // A predicting client keeps each tick's frame open, so that an input shows at once whenever it comes.
        const bool keeps_open = options_.predictor != nullptr;
        const double send_interval = std::max(update_interval_, 1 / options_.send_rate);
        // With packet loss, allow time for two resends.
        const double send_attempts = stats_.loss > loss_threshold ? 3 : 1;
        timeline_.advance(now, send_attempts * send_interval + (keeps_open ? update_interval_ : 0), stats_);
        // The server may have been paused, and would refuse what the clock alone suggests.
        const Tick latest = timeline_.newest_tick() + protocol::max_input_lead(welcome_.tick_rate());
        if (status_ == Status::playing)
            sender_.advance(std::min(static_cast<Tick>(timeline_.input_tick()), latest), keeps_open);
        send_due(now);
    } catch (const BadMessage& error) {
        fail(std::string("the server sent ") + error.what());
    }
}

void ClientSession::fail(std::string_view reason) {
    // The prediction may be what has failed, and would fail again in each later scene.
    timeline_.stop_predicting();
    end(true, reason);
}

void ClientSession::send(wire::ClientMessage message, Tick tick) {
    if (status_ == Status::ended) return;
    // The server refuses a second join whatever it holds, and it may hold secrets.
    if (message.has_join()) *message.mutable_join() = wire::Join();
    if (message.has_camera() && !protocol::find_input_error(message)) camera_ = message.camera();
    if (message.has_dismount()) camera_.reset();
    // An item's script may rewind too, so it needs to know what the player sees now.
    if (message.use().down() && !std::exchange(using_item_, true)) send_buttons();
    if (message.has_use()) using_item_ = message.use().down();
    sender_.enqueue(std::move(message), tick);
}

bool ClientSession::hold(std::string_view button, bool down) {
    if (!buttons_.has(button)) return false;
    if (buttons_.set(button, down)) send_buttons();
    return true;
}

void ClientSession::send_buttons() {
    if (welcome_.buttons().empty() || welcome_.entity() == 0) return;
    wire::ClientMessage message;
    message.mutable_buttons()->set_bits(buttons_.bits());
    if (status_ == Status::playing) message.mutable_buttons()->set_view_tick(timeline_.view_tick());
    if (camera_) *message.mutable_buttons()->mutable_camera() = *camera_;
    send(std::move(message));
}

std::uint32_t ClientSession::predicted_body() {
    const std::optional<PredictedBody> body = timeline_.predicted_body();
    return body ? body->id : 0;
}

std::optional<ControllerView> ClientSession::controller_of(std::uint32_t id) {
    const RemoteEntity* const entity = world().find(id);
    if (entity == nullptr) return std::nullopt;
    const wire::Controller& controller = entity->kind == sim::EntityKind::character ? welcome_.character().controller()
                                                                                    : entity->description->controller();
    const std::optional<PredictedBody> own = timeline_.predicted_body();
    if (own && own->id == id && own->controller) return view_of(controller, *own->controller);
    return controller_states_.at(id, timeline_.view_tick(), controller);
}

std::vector<wire::ServerMessage> ClientSession::take_messages() {
    message_bytes_ = 0;
    return std::exchange(messages_, {});
}

std::optional<CoreSceneEntity> ClientSession::latest(std::uint32_t id) const {
    const std::optional<Placement> placement = placement_at(world(), id, timeline_.newest_time());
    return placement ? std::optional(make_scene_entity(*world().find(id), *placement)) : std::nullopt;
}

Tick ClientSession::input_tick() const {
    return std::max(sender_.open_tick(), static_cast<Tick>(timeline_.input_tick()));
}

void ClientSession::leave() {
    if (status_ == Status::ended || std::exchange(is_leaving_, true)) return;
    wire::ClientMessage message;
    message.mutable_leave();
    sender_.enqueue(std::move(message), 0);
}

void ClientSession::receive(Time now) {
    while (status_ != Status::ended) {
        const std::optional<std::string> packet = reconnector_.transport().receive(now);
        if (!packet) break;
        stats_.bytes_received += packet->size();
        handle_packet(*packet, now);
        // Acknowledge before the ack window overflows.
        if (std::cmp_greater_equal(connection_.channel.unacknowledged(), protocol::ack_window / 2)) send_packet(now);
    }
    stats_.round_trip = connection_.channel.round_trip();
    stats_.loss = connection_.channel.loss();
}

void ClientSession::handle_packet(std::string_view bytes, Time now) {
    using Verdict = protocol::Channel::HeaderStatus;
    wire::ServerPacket packet;
    const bool parsed = packet.ParseFromString(bytes) && packet.tick() < max_tick;
    const Verdict verdict = parsed ? connection_.channel.check_header(packet.header()) : Verdict::malformed;
    if (verdict == Verdict::stale) return;

    // The server uses acknowledged states as baselines, so a packet that cannot be decoded is not acknowledged.
    const auto tick = static_cast<Tick>(packet.tick());
    const auto states = timeline_.world().decode(tick, packet.snapshot().states());
    if (verdict != Verdict::fresh || !states) {
        ++(verdict == Verdict::false_ack ? stats_.false_acks : stats_.corrupt_packets);
        return;
    }

    std::optional<Time> acknowledged_was_sent;
    for (const protocol::Channel::AckedPacket& receipt : connection_.channel.accept_header(packet.header(), now)) {
        last_ack_at_ = now;  // only an ack shows that packets get through both ways
        connection_.stalled = {};
        sender_.on_packet_acked(receipt.sequence);
        if (receipt.sequence == packet.header().ack()) acknowledged_was_sent = receipt.sent_at;
    }
    const std::uint64_t sequence = packet.header().sequence();
    connection_.newest_sequence = std::max(connection_.newest_sequence, sequence);
    read_stream(now);
    const bool of_this_room = sequence > connection_.moved_at;
    if (acknowledged_was_sent && of_this_room)
        timeline_.observe_arrival(*acknowledged_was_sent, tick + packet.arrival());
    if (packet.has_goodbye()) {
        handle_goodbye(packet.goodbye());
    } else if (connection_.welcomed) {
        if (last_ack_at_ == now || status_ == Status::joining) {
            status_ = Status::playing;
            reconnector_.stop_reconnecting();
        }
        if (!of_this_room) return;
        memory_limit_.admit(*states, world());
        timeline_.apply_snapshot(tick, *states, packet.snapshot(), now);
        if (packet.has_snapshot() && !packet.snapshot().partial()) report_snapshot(tick);
    }
}

void ClientSession::read_stream(Time now) {
    while (const auto item = connection_.channel.next_message()) {
        wire::ServerMessage message;
        if (item->oversized || !message.ParseFromString(item->message))
            throw BadMessage("a message that cannot be read");
        if (message.has_scenery()) {
            kept_scenery_.expand(*message.mutable_scenery());
            expand_patches(*message.mutable_scenery(), world().public_state());
        }
        message_bytes_ += wire::space_used(message);
        if (message_bytes_ > options_.max_bytes / 4) throw BadMessage("more messages than the game has read");
        if (message.has_welcome()) handle_welcome(message.welcome(), now);
        if (message.has_scenery()) handle_scenery(message.scenery());
        if (const wire::Event& event = message.event();
            event.has_dismounted() && event.dismounted().player() == welcome_.entity()) {
            sender_.clear_held();
            camera_.reset();
        }
        // Whatever a later server adds to the stream is a notice too.
        if (connection_.welcomed && !message.has_welcome() && !message.has_scenery()) ++notices_received_;
        const std::vector<wire::SharedChange> changes = message.scenery().shared();
        const std::uint64_t tick = message.scenery().tick();
        messages_.push_back(std::move(message));
        for (const wire::SharedChange& change : changes) {
            wire::Event& event = *messages_.emplace_back().mutable_event();
            event.set_tick(tick);
            *event.mutable_shared_changed() = change;
        }
    }
}

void ClientSession::handle_scenery(const wire::Scenery& scenery) {
    memory_limit_.admit(scenery, world());
    timeline_.world().apply(scenery);
    kept_scenery_.keep(scenery);
    controller_states_.apply(scenery, world());
    if (scenery.has_complete()) scenery_complete_ = scenery.complete();
}

void ClientSession::handle_welcome(const wire::Welcome& message, Time now) {
    if (message.tick_rate() > max_tick_rate || message.snapshot_rate() == 0 ||
        message.snapshot_rate() > message.tick_rate() || std::max(message.tick(), message.input_tick()) >= max_tick) {
        throw BadMessage("a welcome with impossible rates");
    }
    welcome_ = message;
    if (welcome_.moved()) {
        connection_.moved_at = connection_.newest_sequence;
        stats_.snapshot_tick = 0;
        sender_.change_room();
    }
    scenery_complete_ = false;
    kept_scenery_.handle_welcome(welcome_);
    notices_received_ = welcome_.notices_sent();
    stats_.notices_lost += welcome_.notices_lost();
    timeline_.start(welcome_, now, connection_.channel.round_trip());
    sender_.set_limits(welcome_);
    controller_states_ = {};
    buttons_.set_world_buttons(welcome_.buttons());
    // The server may hold others, or these under other numbers.
    if (buttons_.bits() != 0 || !options_.join.resume().empty() || status_ != Status::joining) send_buttons();
    if (std::exchange(connection_.welcomed, true)) return;  // the world was reloaded
    sender_.start(welcome_);
    if (status_ == Status::resuming) ++stats_.resumes;
}

void ClientSession::handle_goodbye(const wire::Goodbye& goodbye) {
    *messages_.emplace_back().mutable_goodbye() = goodbye;
    const wire::Goodbye::Reason reason = goodbye.reason();
    if (status_ != Status::joining && (reason == wire::Goodbye::TIMED_OUT || reason == wire::Goodbye::TOO_SLOW)) {
        connection_.closed = true;
    } else {
        const bool orderly = reason == wire::Goodbye::LEFT || reason == wire::Goodbye::SHUTTING_DOWN ||
                             reason == wire::Goodbye::ROOM_CLOSED;
        end(!orderly, goodbye.detail().empty() ? default_goodbye_text(reason) : std::string_view(goodbye.detail()),
            reason);
    }
}

void ClientSession::report_snapshot(Tick tick) {
    if (tick <= stats_.snapshot_tick) return;
    stats_.snapshot_tick = tick;
    ++stats_.snapshots;
    if (options_.on_snapshot) options_.on_snapshot(tick);
}

void ClientSession::check_connection(Time now) {
    if (status_ == Status::ended) return;
    const Transport::State state = reconnector_.transport().state();
    const bool broken = state == Transport::State::lost || state == Transport::State::rejected || connection_.closed;
    // The wait starts here, because the game may have stalled since the last update.
    if (is_leaving_ && !leaving_since_) leaving_since_ = now;
    if (leaving_since_ && (broken || !connection_.opened_at ||
                           now - *leaving_since_ > leave_timeout + from_seconds(timeline_.round_trip()))) {
        end(false, "left", wire::Goodbye::LEFT);
        return;
    }
    if (status_ == Status::joining) {
        if (state == Transport::State::open && !connection_.opened_at) open_connection(now);
        if (broken) end(true, reconnector_.transport().problem());
        if (connection_.opened_at && now - *connection_.opened_at - connection_.stalled > welcome_timeout) {
            end(true, "the server did not answer the join");
        }
        return;
    }

    // A new connection is given time for its join to be answered.
    const Time expecting_since =
        std::max(last_ack_at_, connection_.opened_at.value_or(last_ack_at_) + from_seconds(timeline_.round_trip()));
    const Duration three_ticks = from_seconds(3.0 / welcome_.tick_rate());
    const Duration silence = now - expecting_since - connection_.stalled;
    if (!broken && silence <= std::max<Duration>(silence_before_resume, three_ticks)) return;
    if (std::exchange(status_, Status::resuming) == Status::playing) sender_.pause();
    if (reconnector_.reconnect(now)) open_connection(now);
    if (const auto& rejection = reconnector_.rejection()) end(true, *rejection);
    if (now - last_ack_at_ > protocol::resume_retry_limit)
        end(true, "the connection was lost, and the server did not come back");
}

void ClientSession::open_connection(Time now) {
    // The resume token needs no check here: a dialer reconnects only to the server that issued it.
    const wire::Join& given = options_.join;
    if (!given.password().empty() || !given.token().empty() || !given.resume().empty()) {
        if (const auto reason = reconnector_.transport().why_no_secrets()) {
            reconnector_.close();
            return end(true, *reason);
        }
    }
    connection_ = {.opened_at = now};
    wire::Request request;
    wire::Join& join = *request.mutable_message()->mutable_join() = options_.join;
    if (join.protocol() == 0) join.set_protocol(protocol::version);
    if (options_.predictor) join.set_predict(true);
    join.set_patches(true);
    if (status_ == Status::resuming) {
        join.clear_create();
        join.set_room(welcome_.room());
        join.set_resume(welcome_.resume_token());
        join.set_notices_received(notices_received_);
    }
    kept_scenery_.list_in(join);
    connection_.channel.send(request);
}

void ClientSession::send_due(Time now) {
    if (status_ == Status::ended || !connection_.opened_at) return;
    protocol::Channel& channel = connection_.channel;
    if (connection_.welcomed) sender_.send_requests(channel);
    channel.detect_losses(now);

    // The slack keeps a caller that runs at the send rate from missing every other turn.
    constexpr double slack = 0.75;
    const bool has_data = sender_.has_frames() || channel.outgoing().has_data_to_send() || channel.unacknowledged() > 0;
    const Duration wait = has_data ? from_seconds(slack / options_.send_rate) : Duration(keep_alive_interval);
    if (now - sent_at_ >= wait) send_packet(now);
}

void ClientSession::send_packet(Time now) {
    if (reconnector_.transport().state() != Transport::State::open) return;
    wire::ClientPacket packet;
    if (connection_.welcomed) sender_.write_frames(packet, protocol::max_packet_bytes - header_allowance);
    connection_.channel.write_header(packet, protocol::max_packet_bytes, now);
    sender_.on_packet_sent(packet);
    reconnector_.transport().send(packet.SerializeAsString(), now);
    sent_at_ = now;
}

void ClientSession::end(bool failed, std::string_view reason, wire::Goodbye::Reason goodbye) {
    if (std::exchange(status_, Status::ended) != Status::ended)
        ending_ = {failed, printable(reason), static_cast<std::uint32_t>(goodbye)};
}

}  // namespace helipad::client
