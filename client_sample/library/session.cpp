#include "client_sample/library/session.hpp"

#include <algorithm>
#include <utility>

#include "client_sample/library/from_wire.hpp"
#include "protocol/scratch.hpp"
#include "protocol/text.hpp"

namespace helipad::client {
namespace {

using namespace std::chrono_literals;

constexpr auto silence_before_resume = 1s;
constexpr auto welcome_timeout = 4s;
constexpr auto leave_timeout = 1s;
constexpr auto keep_alive_interval = 100ms;
constexpr std::size_t header_allowance = 160;  // with a piece of the stream
constexpr double noticeable_loss = 0.002;
constexpr std::uint32_t highest_tick_rate = 240;
constexpr std::uint64_t highest_tick = std::uint64_t{1} << 53U;

// For a goodbye that comes without words of its own.
std::string_view meaning_of(v1::Goodbye::Reason reason) {
    switch (reason) {
        case v1::Goodbye::NO_SUCH_ROOM:
            return "the server has no such room";
        case v1::Goodbye::ACCESS_DENIED:
            return "the server needs a valid password or token";
        case v1::Goodbye::REMOVED:
            return "the server's operator removed this player";
        case v1::Goodbye::ROOM_CLOSED:
            return "the room was closed";
        default:
            return "the server ended the session";
    }
}

}  // namespace

Session::Session(Dialer dialer, ClientOptions options, Time now)
    : outbox(options.thin_inputs, [this](const v1::InputFrame& frame) { picture.set_inputs(frame); }),
      picture(options.predictor),
      options_(std::move(options)),
      line_(std::move(dialer)),
      updated_at_(now),
      heard_at_(now) {}

void Session::update(Time now) {
    if (status == Status::ended) return;
    constexpr double longest_counted_frame = 0.1;
    const double elapsed = to_seconds(now - std::exchange(updated_at_, now));
    update_interval_ += (std::min(elapsed, longest_counted_frame) - update_interval_) / 8;

    try {
        // After a stall of the game's own, the server may have let go of the steer.
        if (elapsed > to_seconds(silence_before_resume)) outbox.pause();
        receive(now);
        watch_line(now);
        if (status == Status::joining || status == Status::ended) {
            send_due(now);
            return;
        }
        // A predicting client keeps each tick's frame open, so that an input shows at once whenever it comes.
        const bool keeps_open = options_.predictor != nullptr;
        const double send_interval = std::max(update_interval_, 1 / options_.send_rate);
        // Under loss there is time for two more tries.
        const double turns = stats.loss > noticeable_loss ? 3 : 1;
        picture.advance(now, turns * send_interval + (keeps_open ? update_interval_ : 0), stats);
        // The server may have been paused, and would refuse what the clock alone suggests.
        const Tick latest = picture.newest_tick() + protocol::max_input_lead(welcome.tick_rate());
        if (status == Status::playing)
            outbox.advance(std::min(static_cast<Tick>(picture.input_tick()), latest), keeps_open);
        send_due(now);
    } catch (const BadMessage& error) {
        end(true, std::string("the server sent ") + error.what());
    }
}

void Session::leave() {
    if (leaving_since_) return;
    leaving_since_ = updated_at_;
    v1::ClientMessage message;
    message.mutable_leave();
    outbox.post(std::move(message), 0);
}

void Session::receive(Time now) {
    while (status != Status::ended) {
        const std::optional<std::string> packet = line_.transport().receive(now);
        if (!packet) break;
        stats.bytes_received += packet->size();
        read_packet(*packet, now);
        // One header can acknowledge only so many.
        if (std::cmp_greater_equal(connection_.channel.unacknowledged(), protocol::ack_window / 2)) send_packet(now);
    }
    stats.round_trip = connection_.channel.round_trip();
    stats.loss = connection_.channel.loss();
}

void Session::read_packet(std::string_view bytes, Time now) {
    using Verdict = protocol::Channel::Verdict;
    protocol::Scratch<v1::ServerPacket> scratch;
    v1::ServerPacket& packet = *scratch;
    const bool parsed = packet.ParseFromString(bytes) && packet.tick() < highest_tick;
    const Verdict verdict = parsed ? connection_.channel.judge(packet.header()) : Verdict::malformed;
    if (verdict == Verdict::stale) return;

    // An acknowledgement promises that the states are held, so a packet whose states are not gets none.
    const auto tick = static_cast<Tick>(packet.tick());
    const auto states = picture.mirror().decode(tick, packet.snapshot().states());
    if (verdict != Verdict::fresh || !states) {
        ++(verdict == Verdict::false_ack ? stats.false_acks : stats.corrupt_packets);
        return;
    }

    std::optional<Time> acknowledged_was_sent;
    for (const protocol::Channel::Receipt& receipt : connection_.channel.accept(packet.header(), now)) {
        heard_at_ = now;  // a server that talks but cannot hear is no better than a silent one
        outbox.acknowledged(receipt.sequence);
        if (receipt.sequence == packet.header().ack()) acknowledged_was_sent = receipt.sent_at;
    }
    read_stream(now);
    if (acknowledged_was_sent) picture.observe_arrival(*acknowledged_was_sent, tick + packet.arrival());
    if (packet.has_goodbye()) {
        read_goodbye(packet.goodbye());
    } else if (connection_.welcomed) {
        if (heard_at_ == now || status == Status::joining) {
            status = Status::playing;
            line_.stop_redialling();
        }
        picture.take_snapshot(tick, *states, packet.snapshot(), now);
        if (packet.has_snapshot() && !packet.snapshot().partial()) report_snapshot(tick);
    }
}

void Session::read_stream(Time now) {
    while (const auto item = connection_.channel.next_message()) {
        v1::ServerMessage message;
        if (item->oversized || !message.ParseFromString(item->message))
            throw BadMessage("a message that cannot be read");
        if (message.has_welcome()) read_welcome(message.welcome(), now);
        if (message.has_scenery()) picture.mirror().apply(message.scenery());
        if (options_.report_snapshots) unreported_state_.MergeFrom(message.scenery().public_state());
        if (const v1::Event& event = message.event();
            event.has_dismounted() && event.dismounted().player() == welcome.entity())
            outbox.release_held();
        // Whatever a later server adds to the stream is a notice too.
        if (connection_.welcomed && !message.has_welcome() && !message.has_scenery()) ++notices_received_;
        messages.push_back(std::move(message));
    }
}

void Session::read_welcome(const v1::Welcome& message, Time now) {
    if (message.tick_rate() > highest_tick_rate || message.snapshot_rate() == 0 ||
        message.snapshot_rate() > message.tick_rate() || message.input_tick() >= highest_tick) {
        throw BadMessage("a welcome with impossible rates");
    }
    welcome = message;
    notices_received_ = welcome.notices_sent();
    stats.notices_lost += welcome.notices_lost();
    picture.start(welcome, now, connection_.channel.round_trip());
    outbox.adopt_limits(welcome);
    if (std::exchange(connection_.welcomed, true)) return;  // the world was reloaded
    outbox.start(welcome);
    if (status == Status::resuming) ++stats.resumes;
}

void Session::read_goodbye(const v1::Goodbye& goodbye) {
    *messages.emplace_back().mutable_goodbye() = goodbye;
    const v1::Goodbye::Reason reason = goodbye.reason();
    if (status != Status::joining && (reason == v1::Goodbye::TIMED_OUT || reason == v1::Goodbye::TOO_SLOW)) {
        connection_.closed = true;
    } else {
        const bool orderly =
            reason == v1::Goodbye::LEFT || reason == v1::Goodbye::SHUTTING_DOWN || reason == v1::Goodbye::ROOM_CLOSED;
        end(!orderly, goodbye.detail().empty() ? meaning_of(reason) : std::string_view(goodbye.detail()));
    }
}

void Session::report_snapshot(Tick tick) {
    if (tick <= stats.snapshot_tick) return;
    stats.snapshot_tick = tick;
    ++stats.snapshots;
    if (!options_.report_snapshots) return;
    Scene scene = scene_at(picture.mirror(), {.tick = static_cast<double>(tick)});
    v1::Snapshot& snapshot = *messages.emplace_back().mutable_snapshot() = whole_snapshot(scene, last_reported_);
    if (!unreported_state_.fields().empty()) *snapshot.mutable_public_state() = std::exchange(unreported_state_, {});
    last_reported_ = std::move(scene);
}

void Session::watch_line(Time now) {
    if (status == Status::ended) return;
    const Transport::State state = line_.transport().state();
    const bool broken = state == Transport::State::lost || state == Transport::State::rejected || connection_.closed;
    if (leaving_since_ && (broken || !connection_.opened_at ||
                           now - *leaving_since_ > leave_timeout + from_seconds(picture.round_trip()))) {
        end(false, "left");
        return;
    }
    if (status == Status::joining) {
        if (state == Transport::State::open && !connection_.opened_at) open_connection(now);
        if (broken) end(true, line_.transport().problem());
        if (connection_.opened_at && now - *connection_.opened_at > welcome_timeout) {
            end(true, "the server did not answer the join");
        }
        return;
    }

    // A new connection is given time for its join to be answered.
    const Time expecting_since =
        std::max(heard_at_, connection_.opened_at.value_or(heard_at_) + from_seconds(picture.round_trip()));
    const Duration three_ticks = from_seconds(3.0 / welcome.tick_rate());
    if (!broken && now - expecting_since <= std::max<Duration>(silence_before_resume, three_ticks)) return;
    if (std::exchange(status, Status::resuming) == Status::playing) outbox.pause();
    if (line_.redial(now)) open_connection(now);
    if (const auto& rejection = line_.rejection()) end(true, *rejection);
    if (now - heard_at_ > protocol::resume_patience)
        end(true, "the connection was lost, and the server did not come back");
}

void Session::open_connection(Time now) {
    // The welcome's resume token is no concern here: a dialer goes back only to the server that gave it.
    const v1::Join& given = options_.join;
    if (!given.password().empty() || !given.token().empty() || !given.resume().empty()) {
        if (const auto reason = line_.transport().why_no_secrets()) {
            line_.close();
            return end(true, *reason);
        }
    }
    connection_ = {.opened_at = now};
    v1::Request request;
    v1::Join& join = *request.mutable_message()->mutable_join() = options_.join;
    if (join.protocol() == 0) join.set_protocol(protocol::version);
    if (options_.predictor) join.set_predict(true);
    if (status == Status::resuming) {
        join.clear_create();
        join.set_room(welcome.room());
        join.set_resume(welcome.resume_token());
        join.set_notices_received(notices_received_);
    }
    connection_.channel.send(request);
}

void Session::send_due(Time now) {
    if (status == Status::ended || !connection_.opened_at) return;
    protocol::Channel& channel = connection_.channel;
    if (connection_.welcomed) outbox.send_requests(channel);
    channel.detect_losses(now);

    // The slack keeps a caller that runs at the send rate from missing every other turn.
    constexpr double slack = 0.75;
    const bool has_news = outbox.has_frames() || channel.outgoing().has_due() || channel.unacknowledged() > 0;
    const Duration wait = has_news ? from_seconds(slack / options_.send_rate) : Duration(keep_alive_interval);
    if (now - sent_at_ >= wait) send_packet(now);
}

void Session::send_packet(Time now) {
    if (line_.transport().state() != Transport::State::open) return;
    protocol::Scratch<v1::ClientPacket> scratch;
    v1::ClientPacket& packet = *scratch;
    if (connection_.welcomed) outbox.fill(packet, protocol::max_packet_bytes - header_allowance);
    connection_.channel.stamp(packet, protocol::max_packet_bytes, now);
    outbox.sent(packet);
    line_.transport().send(packet.SerializeAsString(), now);
    sent_at_ = now;
}

void Session::end(bool failed, std::string_view reason) {
    if (std::exchange(status, Status::ended) != Status::ended) ending = {failed, protocol::printable(reason)};
}

}  // namespace helipad::client
