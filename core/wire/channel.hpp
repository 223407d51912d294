#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <boost/container/small_vector.hpp>

#include "core/base/time.hpp"
#include "core/wire/stream.hpp"
#include "protocol/helipad.pb.h"

namespace helipad::protocol {

// One end of a packet connection. It numbers and acknowledges packets, measures round trip and loss, and carries a
// reliable stream in each direction.
class Channel {
public:
    explicit Channel(std::size_t max_incoming_message_bytes, std::uint64_t first_sequence = 1);

    enum class HeaderStatus : std::uint8_t {
        fresh,
        stale,      // a duplicate, or too old to acknowledge
        false_ack,  // it acknowledges a packet that was never sent
        malformed,
    };
    // Changes nothing, so that a packet whose body proves unreadable can still be dropped unacknowledged.
    [[nodiscard]] HeaderStatus check_header(const v1::Header& header) const;

    struct AckedPacket {
        std::uint64_t sequence;
        Time sent_at;
    };
    // Processes a fresh header. Returns our packets that it newly acknowledges, oldest first.
    std::span<const AckedPacket> accept_header(const v1::Header& header, Time now);

    // Fills in the next packet's header, and adds as much of the stream as keeps `packet` within `limit` bytes.
    template <typename Packet>
    void write_header(Packet& packet, std::size_t limit, Time now) {
        write_sequence_and_acks(*packet.mutable_header(), now);
        const std::size_t used = packet.ByteSizeLong();
        if (used < limit) add_fragments(*packet.mutable_header(), limit - used);
    }

    // Treats packets whose acknowledgement is overdue as lost, so that their stream data is sent again.
    void detect_losses(Time now);
    // This end was paused for `pause`, up to `now`. That time does not count towards any round trip.
    void discount_pause(Duration pause, Time now);

    void send(const google::protobuf::MessageLite& message) { outgoing_.push(message.SerializeAsString()); }
    std::optional<IncomingStream::Message> next_message() { return incoming_.next(); }

    [[nodiscard]] const OutgoingStream& outgoing() const { return outgoing_; }
    [[nodiscard]] double round_trip() const { return round_trip_.value_or(0); }  // seconds
    [[nodiscard]] double loss() const { return loss_; }                          // the recent share of our packets
    // Packets received since we last sent one.
    [[nodiscard]] int unacknowledged() const { return unacknowledged_; }

private:
    struct SentPacket {
        std::uint64_t sequence;
        Time sent_at;
        boost::container::small_vector<ByteRange, 1> ranges;
        bool acknowledged = false;
        bool presumed_lost = false;
        bool resent = false;
    };

    void write_sequence_and_acks(v1::Header& header, Time now);
    void add_fragments(v1::Header& header, std::size_t space);
    void record_received(std::uint64_t sequence, Time now);
    void resend_if_small(const SentPacket& packet);
    void resolve_packet(SentPacket& packet, bool delivered);
    void measure_round_trip(double seconds);

    OutgoingStream outgoing_;
    IncomingStream incoming_;

    std::uint64_t first_sequence_;
    std::uint64_t next_sequence_;
    boost::container::small_vector<SentPacket, 4> sent_;
    boost::container::small_vector<AckedPacket, 4> newly_acked_;

    std::uint64_t newest_received_ = 0;  // the highest sequence received
    std::uint32_t missing_ = 0;
    Time newest_received_at_;
    int unacknowledged_ = 0;

    std::optional<double> round_trip_;
    double round_trip_deviation_ = 0;
    double loss_ = 0;
    int consecutive_losses_ = 0;
};

}  // namespace helipad::protocol
