#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <boost/container/small_vector.hpp>

#include "core/base/time.hpp"
#include "core/wire/stream.hpp"

namespace helipad::protocol {

// One end of a packet connection. It numbers and acknowledges packets, measures round trip and loss, and carries a
// reliable stream in each direction. Its templates take libprotobuf's messages on the server, and those of
// core/wire/codec.hpp in a client.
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
    template <typename Header>
    [[nodiscard]] HeaderStatus check_header(const Header& header) const {
        const HeaderStatus status = check_numbers(numbers_of(header));
        if (status != HeaderStatus::fresh) return status;
        for (const auto& fragment : header.fragments()) {
            if (!incoming_.fits_window(fragment.offset(), fragment.data().size())) return HeaderStatus::malformed;
        }
        return status;
    }

    struct AckedPacket {
        std::uint64_t sequence;
        Time sent_at;
    };
    // Processes a fresh header. Returns our packets that it newly acknowledges, oldest first.
    template <typename Header>
    std::span<const AckedPacket> accept_header(const Header& header, Time now) {
        for (const auto& fragment : header.fragments()) incoming_.add(fragment.offset(), fragment.data());
        return accept_numbers(numbers_of(header), now);
    }

    // Fills in the next packet's header, and adds as much of the stream as keeps `packet` within `limit` bytes.
    template <typename Packet>
    void write_header(Packet& packet, std::size_t limit, Time now) {
        auto& header = *packet.mutable_header();
        const HeaderNumbers numbers = start_packet(now);
        header.set_sequence(numbers.sequence);
        header.set_ack(numbers.ack);
        header.set_missing(numbers.missing);
        header.set_ack_delay_ms(numbers.ack_delay_ms);
        std::size_t used = packet.ByteSizeLong();
        while (used + fragment_overhead < limit && outgoing_.has_data_to_send()) {
            const ByteRange range = outgoing_.take(limit - used - fragment_overhead, *header.add_fragments());
            sent_.back().ranges.push_back(range);
            used += fragment_overhead + (range.end - range.begin);
        }
    }

    // Treats packets whose acknowledgement is overdue as lost, so that their stream data is sent again.
    void detect_losses(Time now);
    // This end was paused for `pause`, up to `now`. That time does not count towards any round trip.
    void discount_pause(Duration pause, Time now);

    template <typename Message>
    void send(const Message& message) {
        outgoing_.push(message.SerializeAsString());
    }
    void send_serialized(std::string_view message) { outgoing_.push(message); }
    std::optional<IncomingStream::Message> next_message() { return incoming_.next(); }

    [[nodiscard]] const OutgoingStream& outgoing() const { return outgoing_; }
    [[nodiscard]] double round_trip() const { return round_trip_.value_or(0); }  // seconds
    [[nodiscard]] double loss() const { return loss_; }                          // the recent share of our packets
    // Packets received since we last sent one.
    [[nodiscard]] int unacknowledged() const { return unacknowledged_; }

private:
    // Tags, lengths and the offset of a fragment, and the header's own length growing by a byte.
    static constexpr std::size_t fragment_overhead = 18;

    // A header without its fragments.
    struct HeaderNumbers {
        std::uint64_t sequence = 0;
        std::uint64_t ack = 0;
        std::uint32_t missing = 0;
        std::uint32_t ack_delay_ms = 0;

        [[nodiscard]] bool acknowledges(std::uint64_t packet) const;
    };

    struct SentPacket {
        std::uint64_t sequence;
        Time sent_at;
        boost::container::small_vector<ByteRange, 1> ranges;
        bool acknowledged = false;
        bool presumed_lost = false;
        bool resent = false;
    };

    template <typename Header>
    static HeaderNumbers numbers_of(const Header& header) {
        return {header.sequence(), header.ack(), header.missing(), header.ack_delay_ms()};
    }

    [[nodiscard]] HeaderStatus check_numbers(const HeaderNumbers& header) const;
    std::span<const AckedPacket> accept_numbers(const HeaderNumbers& header, Time now);
    HeaderNumbers start_packet(Time now);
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
