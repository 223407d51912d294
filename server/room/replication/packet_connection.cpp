#include <algorithm>
#include <array>
#include <limits>

#include <fmt/ranges.h>

#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"
#include "protocol/message_kinds.hpp"
#include "protocol/stack_message.hpp"
#include "server/room/replication/bandwidth_budget.hpp"
#include "server/room/replication/connection.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/state_packing.hpp"

namespace helipad::room {
namespace {

// IP, UDP and DTLS, which the path must carry too.
constexpr std::size_t transport_overhead = 65;
// All of a ServerPacket but its states and fragments, with room to spare.
constexpr std::size_t envelope_bytes = 240;
// Less stream data than this waits for the next snapshot's packet.
constexpr std::size_t min_stream_packet_bytes = 800;
// More unwritten bytes than this on a WebSocket mean that new packets would only grow stale.
constexpr std::size_t congested_link_bytes = std::size_t{16} * 1024;
// Few enough for one header to acknowledge them all.
constexpr int max_packets_per_tick = 24;
constexpr int own_states_per_second = 10;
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
    return invalid_argument(detail);
}

void describe_own_state(sim::EntityId viewer, const SnapshotCache& cache, v1::OwnState& own) {
    const sim::MovementState state = cache.world().movement_state(viewer);
    describe(state, own);
    if (cache.hides(sim::EntityId{own.carrier()}, viewer)) own.clear_carrier();
    if (own.has_tether() && cache.hides(state.body->tether->other, viewer)) own.clear_tether();
}

// Protobuf packets over a link that may lose, repeat and reorder them.
class PacketConnection final : public Connection {
public:
    PacketConnection(Link& link, Time now) : Connection(link), budget_(now), acknowledged_at_(now) {}

    std::vector<DecodedMessage> decode_frame(std::string_view frame, Tick tick, Time now,
                                             RoomCounters& counters) override {
        std::vector<DecodedMessage> messages;
        protocol::StackMessage<v1::ClientPacket> packet;
        if (frame.size() > protocol::max_client_message_bytes || !packet->ParseFromString(frame)) {
            ++counters.malformed_packets;
            const bool oversized = frame.size() > protocol::max_client_message_bytes;
            messages.push_back({.error = oversized ? message_too_large() : invalid_argument("it is no ClientPacket")});
        } else if (process_header(packet->header(), tick, now, counters, messages)) {
            const bool current = is_for_this_room(packet->header());
            read_requests(current, messages);  // first, as a join may be among them
            if (current) read_input_frames(*packet, tick, messages);
        }
        return messages;
    }

    void send(const v1::ServerMessage& message) override {
        channel_.send(message);
        urgent_ = urgent_ || message.has_welcome();
        update_needs_flush();
        if (!message.has_welcome()) return;
        // The join may have been read before it had a room, when there was no tick to record.
        if (welcome_end_ == 0 || message.welcome().moved()) newest_arrival_ = to_tick(message.welcome().tick());
        welcome_end_ = channel_.outgoing().end();
    }

    void send_encoded(EncodedMessage& message) override {
        channel_.send_serialized(*message.binary());
        update_needs_flush();
    }

    bool flush(SnapshotCache& cache, const SendSchedule& schedule) override {
        if (link().backlog() > congested_link_bytes) return false;
        channel_.detect_losses(schedule.now);
        budget_.refill(schedule.now, channel_.loss());
        packets_this_tick_ = 0;

        const Tick tick = cache.world().tick();
        // A welcome resets the client, so states that overtook it would be lost.
        const bool snapshot =
            schedule.send_snapshot && view && channel_.outgoing().first_unacknowledged() >= welcome_end_;
        if (snapshot) {
            send_snapshot(*view, cache, schedule.detail, schedule.now);
        } else if (schedule.update_views || urgent_) {
            transmit(tick, schedule.now);
        }
        urgent_ = false;
        while (channel_.outgoing().has_data_to_send() && budget_.available() >= min_stream_packet_bytes &&
               packets_this_tick_ < max_packets_per_tick) {
            transmit(tick, schedule.now);
        }
        update_needs_flush();
        return snapshot;
    }

    void leave_room() override {
        first_sequence_in_room_.reset();
        newest_frame_ = -1;
        next_own_state_ = 0;
        in_flight_ = {};
    }

    void flush_stream(Time now) override {
        channel_.detect_losses(now);
        budget_.refill(now, channel_.loss());
        if (channel_.unacknowledged() > 0 || channel_.outgoing().has_data_to_send()) transmit(0, now);
    }

    void close(const v1::Goodbye& goodbye, Tick tick, Time now) override {
        v1::ServerPacket packet;
        *packet.mutable_goodbye() = goodbye;
        // Nothing will be sent again, so copies are the only defence against loss.
        const std::string bytes = serialize_packet(packet, tick, protocol::max_packet_bytes, now);
        for (int copy = 0; copy < goodbye_copies; ++copy) link().send(bytes);
        link().close(goodbye.detail());
    }

    void discount_pause(Duration pause, Time now) override {
        acknowledged_at_ = std::min(acknowledged_at_ + pause, now);
        channel_.discount_pause(pause, now);
    }

    [[nodiscard]] std::size_t backlog() const override { return channel_.outgoing().backlog(); }
    [[nodiscard]] Time last_read() const override { return acknowledged_at_; }
    [[nodiscard]] std::optional<LinkQuality> quality() const override {
        return LinkQuality{channel_.round_trip(), channel_.loss()};
    }

private:
    void update_needs_flush() { needs_flush = urgent_ || channel_.outgoing().unsent() >= min_stream_packet_bytes; }

    // Until it has the welcome, a client that was moved here stamps its inputs with the ticks of its last room.
    bool is_for_this_room(const v1::Header& header) {
        if (!first_sequence_in_room_ && channel_.outgoing().first_unacknowledged() >= welcome_end_)
            first_sequence_in_room_ = header.sequence();
        return first_sequence_in_room_ && header.sequence() >= *first_sequence_in_room_;
    }

    bool process_header(const v1::Header& header, Tick tick, Time now, RoomCounters& counters,
                        std::vector<DecodedMessage>& messages) {
        switch (channel_.check_header(header)) {
            case protocol::Channel::HeaderStatus::stale:
                ++counters.stale_packets;
                return false;
            case protocol::Channel::HeaderStatus::false_ack:
                ++counters.false_acks;
                messages.push_back({.error = invalid_argument("it acknowledges a packet that was never sent")});
                return false;
            case protocol::Channel::HeaderStatus::malformed:
                ++counters.malformed_packets;
                messages.push_back(
                    {.error = invalid_argument("its sequence is 0, or a fragment lies beyond the window")});
                return false;
            case protocol::Channel::HeaderStatus::fresh:
                break;
        }
        if (header.sequence() > newest_sequence_) {
            newest_sequence_ = header.sequence();
            newest_arrival_ = tick;
        }
        for (const protocol::Channel::AckedPacket& acked : channel_.accept_header(header, now)) {
            acknowledged_at_ = now;
            in_flight_.record_ack(acked.sequence);
        }
        return true;
    }

    // Most input frames are duplicates. The player would drop those too, but only after they had been unpacked.
    void read_input_frames(const v1::ClientPacket& packet, Tick now, std::vector<DecodedMessage>& messages) {
        const Tick taken = newest_frame_;
        for (const v1::InputFrame& frame : packet.frames()) {
            const Tick tick = to_tick(frame.tick());
            if (tick <= taken || frame.inputs().empty()) continue;
            if (view && tick <= now + protocol::least_allowed_lead) newest_frame_ = std::max(newest_frame_, tick);
            if (messages.empty()) messages.reserve(static_cast<std::size_t>(frame.inputs_size()));
            for (const v1::ClientMessage& input : frame.inputs()) {
                DecodedMessage& decoded = messages.emplace_back(input, tick, true);
                if (!protocol::is_input(input.body_case())) decoded.error = not_an_input();
            }
        }
    }

    void read_requests(bool keep_ticks, std::vector<DecodedMessage>& messages) {
        while (const auto item = channel_.next_message()) {
            DecodedMessage& decoded = messages.emplace_back();
            v1::Request request;
            if (item->oversized) {
                decoded.error = message_too_large();
            } else if (!request.ParseFromString(item->message)) {
                decoded.error = invalid_argument("it is no Request");
            } else {
                decoded.message = std::move(*request.mutable_message());
                if (keep_ticks && request.tick() != 0) decoded.target_tick = to_tick(request.tick());
            }
        }
    }

    // They wait while there is a backlog, so a value that changes again meanwhile is sent only once.
    void send_changed_values(ClientView& client_view, SnapshotCache& cache) {
        constexpr std::size_t congested_bytes = std::size_t{32} * 1024;
        if (backlog() > congested_bytes) return;
        send_public_state(client_view, cache);
        if (!cache.world().def().controller_files.empty()) send_controller_updates(client_view, cache);
    }

    void send_controller_updates(ClientView& client_view, SnapshotCache& cache) {
        v1::ServerMessage message;
        for (StreamedEntity& entity : client_view.streamed()) {
            const auto* shared = cache.shared_controller_state(entity.slot);
            if (shared != nullptr && std::exchange(entity.controller_revision, shared->revision) != shared->revision)
                *message.mutable_scenery()->add_controller_updates() = shared->update;
        }
        if (!message.has_scenery()) return;
        message.mutable_scenery()->set_tick(static_cast<std::uint64_t>(cache.world().tick()));
        send(message);
    }

    void send_public_state(ClientView& client_view, SnapshotCache& cache) {
        std::uint64_t& oldest_end = public_state_ends_.at(public_states_sent_ % public_state_ends_.size());
        if (oldest_end > channel_.outgoing().first_unacknowledged()) return;
        const std::string_view message = cache.public_encoder.catch_up(client_view.known_public_state, takes_patches);
        if (message.empty()) return;
        channel_.send_serialized(message);
        oldest_end = channel_.outgoing().end();
        ++public_states_sent_;
        update_needs_flush();
    }

    void send_snapshot(ClientView& client_view, SnapshotCache& cache, SnapshotDetail detail, Time now) {
        const sim::World& world = cache.world();
        send_changed_values(client_view, cache);
        in_flight_.apply_acks(client_view);
        // Neither the states nor the stream may starve the other.
        const std::size_t affordable =
            std::min(budget_.available(), protocol::max_packet_bytes * max_packets_per_tick / 2);
        const std::size_t for_stream = channel_.outgoing().has_data_to_send() ? std::min(backlog(), affordable / 2) : 0;
        protocol::StackMessage<v1::OwnState> own;
        bool own_is_due = predicts && client_view.viewer() != sim::EntityId::none && world.tick() >= next_own_state_;
        if (own_is_due) describe_own_state(client_view.viewer(), cache, *own);
        // The envelope has no room for these two.
        const std::size_t extra = own->controller().ByteSizeLong() + own->tether().ByteSizeLong();
        std::vector<StateBatch> batches = pack_states(client_view, cache, detail, affordable - for_stream,
                                                      protocol::max_packet_bytes - envelope_bytes - extra);

        for (StateBatch& batch : batches) {
            protocol::StackMessage<v1::ServerPacket> packet;
            v1::PackedSnapshot& snapshot = *packet->mutable_snapshot();
            snapshot.set_states(std::move(batch.bytes));
            snapshot.set_partial(&batch != &batches.back());
            if (std::exchange(own_is_due, false)) {
                *snapshot.mutable_own() = *own;
                next_own_state_ = world.tick() + std::max(1, world.def().tick_rate / own_states_per_second);
            }
            in_flight_.record_sent(transmit(*packet, world.tick(), now), world.tick(),
                                   {batch.ids.data(), batch.ids.size()});
        }
    }

    void transmit(Tick tick, Time now) { transmit(*protocol::StackMessage<v1::ServerPacket>(), tick, now); }

    // Returns the packet's sequence.
    std::uint64_t transmit(v1::ServerPacket& packet, Tick tick, Time now) {
        const std::size_t limit = std::clamp(budget_.available(), envelope_bytes, protocol::max_packet_bytes);
        const std::string bytes = serialize_packet(packet, tick, limit, now);
        link().send(bytes);
        budget_.spend(bytes.size() + transport_overhead);
        ++packets_this_tick_;
        return packet.header().sequence();
    }

    std::string serialize_packet(v1::ServerPacket& packet, Tick tick, std::size_t limit, Time now) {
        packet.set_tick(static_cast<std::uint64_t>(tick));
        if (newest_sequence_ != 0) packet.set_arrival(static_cast<std::int32_t>(newest_arrival_ - tick));
        channel_.write_header(packet, limit, now);
        return packet.SerializeAsString();
    }

    protocol::Channel channel_{protocol::max_client_message_bytes};
    BandwidthBudget budget_;
    Time acknowledged_at_;
    std::uint64_t newest_sequence_ = 0;
    std::uint64_t welcome_end_ = 0;  // in the stream
    // A client makes a whole value of each small patch, so only this many may be on their way.
    std::array<std::uint64_t, 16> public_state_ends_{};
    std::size_t public_states_sent_ = 0;
    std::optional<std::uint64_t> first_sequence_in_room_ = 0;
    Tick newest_arrival_ = 0;
    Tick newest_frame_ = -1;  // that the player has certainly accepted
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
