#include <algorithm>
#include <limits>

#include <fmt/ranges.h>

#include "protocol/channel.hpp"
#include "protocol/limits.hpp"
#include "protocol/messages.hpp"
#include "protocol/scratch.hpp"
#include "server/room/replication/budget.hpp"
#include "server/room/replication/connection.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/state_sender.hpp"

namespace helipad::room {
namespace {

// IP, UDP and DTLS, which the path must carry too.
constexpr std::size_t transport_overhead = 65;
// All of a ServerPacket but its states and fragments, with room to spare.
constexpr std::size_t envelope_bytes = 240;
// Less of the stream than this waits to ride with the next snapshot.
constexpr std::size_t worth_a_packet = 800;
// More unwritten bytes than this on a WebSocket mean that new packets would only grow stale.
constexpr std::size_t congested_link_bytes = std::size_t{16} * 1024;
// Few enough for one header to acknowledge them all.
constexpr int most_packets_a_tick = 24;
constexpr int own_states_a_second = 10;
constexpr int goodbye_copies = 3;

Tick to_tick(std::uint64_t wire) {
    return static_cast<Tick>(std::min<std::uint64_t>(wire, std::numeric_limits<Tick>::max() / 2));
}

Refusal not_an_input() {
    static const std::string detail = [] {
        std::vector<std::string_view> names;
        for (const protocol::MessageKind kind : protocol::message_kinds())
            if (protocol::is_input(kind)) names.push_back(protocol::name_of(kind));
        return fmt::format("an InputFrame holds only {} and {}", fmt::join(names.begin(), names.end() - 1, ", "),
                           names.back());
    }();
    return invalid(detail);
}

// Protobuf packets over a link that may lose, repeat and reorder them.
class PacketConnection final : public Connection {
public:
    PacketConnection(Link& link, Time now) : Connection(link), budget_(now), acknowledged_at_(now) {}

    std::vector<Arrival> read(std::string_view frame, Tick tick, Time now, Counters& counters) override {
        std::vector<Arrival> arrivals;
        protocol::Scratch<v1::ClientPacket> packet;
        if (frame.size() > protocol::max_client_message_bytes || !packet->ParseFromString(frame)) {
            ++counters.malformed_packets;
            const bool oversized = frame.size() > protocol::max_client_message_bytes;
            arrivals.push_back({.fault = oversized ? message_too_large() : invalid("it is no ClientPacket")});
        } else if (take_header(packet->header(), tick, now, counters, arrivals)) {
            read_requests(arrivals);  // first, as a join may be among them
            read_frames(*packet, tick, arrivals);
        }
        return arrivals;
    }

    void send(const v1::ServerMessage& message) override {
        channel_.send(message);
        urgent_ = urgent_ || message.has_welcome();
        note_pressure();
        if (!message.has_welcome()) return;
        // The join may have been read before there was a room, and so a tick to note.
        if (welcome_end_ == 0) newest_arrival_ = to_tick(message.welcome().tick());
        welcome_end_ = channel_.outgoing().end();
    }

    bool flush(Stage& stage, const Beat& beat) override {
        if (link().backlog() > congested_link_bytes) return false;
        channel_.detect_losses(beat.now);
        budget_.refill(beat.now, channel_.loss());
        packets_this_tick_ = 0;

        const Tick tick = stage.world().tick();
        // A welcome starts the client afresh, so states that overtook it would be lost.
        const bool snapshot = beat.snapshot && view && channel_.outgoing().first_unacknowledged() >= welcome_end_;
        if (snapshot) {
            send_snapshot(*view, stage, beat.detail, beat.now);
        } else if (beat.views || urgent_) {
            transmit(tick, beat.now);
        }
        urgent_ = false;
        while (channel_.outgoing().has_due() && budget_.available() >= worth_a_packet &&
               packets_this_tick_ < most_packets_a_tick) {
            transmit(tick, beat.now);
        }
        note_pressure();
        return snapshot;
    }

    void flush_stream(Time now) override {
        channel_.detect_losses(now);
        budget_.refill(now, channel_.loss());
        if (channel_.unacknowledged() > 0 || channel_.outgoing().has_due()) transmit(0, now);
    }

    void close(const v1::Goodbye& goodbye, Tick tick, Time now) override {
        v1::ServerPacket packet;
        *packet.mutable_goodbye() = goodbye;
        // Nothing will be sent again, so copies are the only defence against loss.
        const std::string bytes = stamped(packet, tick, protocol::max_packet_bytes, now);
        for (int copy = 0; copy < goodbye_copies; ++copy) link().send(bytes);
        link().close(goodbye.detail());
    }

    void excuse(Duration pause, Time now) override {
        acknowledged_at_ = std::min(acknowledged_at_ + pause, now);
        channel_.excuse(pause, now);
    }

    [[nodiscard]] std::size_t backlog() const override { return channel_.outgoing().backlog(); }
    [[nodiscard]] Time last_read() const override { return acknowledged_at_; }
    [[nodiscard]] std::optional<LinkQuality> quality() const override {
        return LinkQuality{channel_.round_trip(), channel_.loss()};
    }

private:
    void note_pressure() { pressing = urgent_ || channel_.outgoing().unsent() >= worth_a_packet; }

    bool take_header(const v1::Header& header, Tick tick, Time now, Counters& counters,
                     std::vector<Arrival>& arrivals) {
        switch (channel_.judge(header)) {
            case protocol::Channel::Verdict::stale:
                ++counters.stale_packets;
                return false;
            case protocol::Channel::Verdict::false_ack:
                ++counters.false_acks;
                arrivals.push_back({.fault = invalid("it acknowledges a packet that was never sent")});
                return false;
            case protocol::Channel::Verdict::malformed:
                ++counters.malformed_packets;
                arrivals.push_back({.fault = invalid("its sequence is 0, or a fragment lies beyond the window")});
                return false;
            case protocol::Channel::Verdict::fresh:
                break;
        }
        if (header.sequence() > newest_sequence_) {
            newest_sequence_ = header.sequence();
            newest_arrival_ = tick;
        }
        for (const protocol::Channel::Receipt& receipt : channel_.accept(header, now)) {
            acknowledged_at_ = now;
            in_flight_.acknowledged(receipt.sequence);
        }
        return true;
    }

    // Most frames are copies. The player would drop those too, but only after they had been unpacked.
    void read_frames(const v1::ClientPacket& packet, Tick now, std::vector<Arrival>& arrivals) {
        const Tick taken = newest_frame_;
        for (const v1::InputFrame& frame : packet.frames()) {
            const Tick tick = to_tick(frame.tick());
            if (tick <= taken || frame.inputs().empty()) continue;
            if (view && tick <= now + protocol::max_input_lead(1)) newest_frame_ = std::max(newest_frame_, tick);
            if (arrivals.empty()) arrivals.reserve(static_cast<std::size_t>(frame.inputs_size()));
            for (const v1::ClientMessage& input : frame.inputs()) {
                Arrival& arrival = arrivals.emplace_back(input, tick, true);
                if (!protocol::is_input(input.body_case())) arrival.fault = not_an_input();
            }
        }
    }

    void read_requests(std::vector<Arrival>& arrivals) {
        while (const auto item = channel_.next_message()) {
            Arrival& arrival = arrivals.emplace_back();
            v1::Request request;
            if (item->oversized) {
                arrival.fault = message_too_large();
            } else if (!request.ParseFromString(item->message)) {
                arrival.fault = invalid("it is no Request");
            } else {
                arrival.message = std::move(*request.mutable_message());
                if (request.tick() != 0) arrival.stamp = to_tick(request.tick());
            }
        }
    }

    // Behind a backlog it waits, and what changes again meanwhile is sent only once.
    void send_public_state(View& seen, Stage& stage) {
        constexpr std::size_t congested_bytes = std::size_t{32} * 1024;
        if (backlog() > congested_bytes) return;
        const std::string& changes = stage.public_feed.catch_up(seen.public_knowledge);
        if (changes.empty()) return;
        v1::ServerMessage message;
        message.mutable_scenery()->set_tick(static_cast<std::uint64_t>(stage.world().tick()));
        if (!protocol::parse_json(changes, *message.mutable_scenery()->mutable_public_state())) send(message);
    }

    void send_snapshot(View& seen, Stage& stage, Detail detail, Time now) {
        const sim::World& world = stage.world();
        send_public_state(seen, stage);
        in_flight_.settle(seen);
        // Neither the states nor the stream may starve the other.
        const std::size_t affordable =
            std::min(budget_.available(), protocol::max_packet_bytes * most_packets_a_tick / 2);
        const std::size_t for_stream = channel_.outgoing().has_due() ? std::min(backlog(), affordable / 2) : 0;
        std::vector<StateBatch> batches =
            pack_states(seen, stage, detail, affordable - for_stream, protocol::max_packet_bytes - envelope_bytes);

        for (StateBatch& batch : batches) {
            protocol::Scratch<v1::ServerPacket> packet;
            v1::PackedSnapshot& snapshot = *packet->mutable_snapshot();
            snapshot.set_states(std::move(batch.bytes));
            snapshot.set_partial(&batch != &batches.back());
            if (predicts && seen.viewer() != sim::EntityId::none && world.tick() >= next_own_state_) {
                describe(world.movement_state(seen.viewer()), *snapshot.mutable_own());
                if (stage.hides(sim::EntityId{snapshot.own().carrier()}, seen.viewer()))
                    snapshot.mutable_own()->clear_carrier();
                next_own_state_ = world.tick() + std::max(1, world.def().tick_rate / own_states_a_second);
            }
            in_flight_.sent(transmit(*packet, world.tick(), now), world.tick(), {batch.ids.data(), batch.ids.size()});
        }
    }

    void transmit(Tick tick, Time now) { transmit(*protocol::Scratch<v1::ServerPacket>(), tick, now); }

    // Returns the packet's sequence.
    std::uint64_t transmit(v1::ServerPacket& packet, Tick tick, Time now) {
        const std::size_t limit = std::clamp(budget_.available(), envelope_bytes, protocol::max_packet_bytes);
        const std::string bytes = stamped(packet, tick, limit, now);
        link().send(bytes);
        budget_.spend(bytes.size() + transport_overhead);
        ++packets_this_tick_;
        return packet.header().sequence();
    }

    std::string stamped(v1::ServerPacket& packet, Tick tick, std::size_t limit, Time now) {
        packet.set_tick(static_cast<std::uint64_t>(tick));
        if (newest_sequence_ != 0) packet.set_arrival(static_cast<std::int32_t>(newest_arrival_ - tick));
        channel_.stamp(packet, limit, now);
        return packet.SerializeAsString();
    }

    protocol::Channel channel_{protocol::max_client_message_bytes};
    Budget budget_;
    Time acknowledged_at_;
    std::uint64_t newest_sequence_ = 0;
    std::uint64_t welcome_end_ = 0;  // in the stream
    Tick newest_arrival_ = 0;
    Tick newest_frame_ = -1;  // that the player has surely taken
    Tick next_own_state_ = 0;
    int packets_this_tick_ = 0;
    bool urgent_ = false;
    StatesInFlight in_flight_;
};

}  // namespace

std::unique_ptr<Connection> make_packet_connection(Link& link, Time now) {
    return std::make_unique<PacketConnection>(link, now);
}

}  // namespace helipad::room
