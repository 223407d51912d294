#include "core/wire/channel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/wire/limits.hpp"

namespace helipad::protocol {
namespace {

constexpr std::size_t max_tracked_packets = 512;

// Each end sends at least ten packets a second, so an acknowledgement is never delayed for longer than this.
constexpr double max_ack_delay = 0.11;
constexpr double initial_timeout = 0.25;
constexpr double loss_smoothing = 1.0 / 32;
constexpr double heavy_loss = 0.02;
// This many consecutive losses are an outage, which is left out of the loss estimate.
constexpr int outage_losses = 8;

}  // namespace

bool Channel::HeaderNumbers::acknowledges(std::uint64_t packet) const {
    if (packet >= ack) return packet == ack;
    const std::uint64_t bit = ack - 1 - packet;
    return bit < ack_window && ((missing >> bit) & 1U) == 0;
}

Channel::Channel(std::size_t max_incoming_message_bytes, std::uint64_t first_sequence)
    : incoming_(max_incoming_message_bytes), first_sequence_(first_sequence), next_sequence_(first_sequence) {}

Channel::HeaderStatus Channel::check_numbers(const HeaderNumbers& header) const {
    if (header.sequence == 0) return HeaderStatus::malformed;
    if (header.ack >= next_sequence_ || (header.ack != 0 && header.ack < first_sequence_)) {
        return HeaderStatus::false_ack;
    }
    if (header.sequence <= newest_received_) {
        const std::uint64_t behind = newest_received_ - header.sequence;
        if (behind == 0 || behind > ack_window || ((missing_ >> (behind - 1)) & 1U) == 0) return HeaderStatus::stale;
    }
    return HeaderStatus::fresh;
}

std::span<const Channel::AckedPacket> Channel::accept_numbers(const HeaderNumbers& header, Time now) {
    record_received(header.sequence, now);

    newly_acked_.clear();
    for (SentPacket& packet : sent_) {
        if (packet.sequence > header.ack) break;
        if (packet.acknowledged || !header.acknowledges(packet.sequence)) continue;
        if (packet.sequence == header.ack) {
            measure_round_trip(std::max(0.0, to_seconds(now - packet.sent_at) - header.ack_delay_ms / 1000.0));
        }
        resolve_packet(packet, true);
        newly_acked_.push_back({packet.sequence, packet.sent_at});
    }
    // A packet presumed lost is kept while it can still be acknowledged, or a slower path would never be measured.
    const auto is_done = [&](const SentPacket& packet) {
        return packet.acknowledged || (packet.presumed_lost && packet.sequence + ack_window < header.ack);
    };
    sent_.erase(sent_.begin(), std::ranges::find_if_not(sent_, is_done));
    return {newly_acked_.data(), newly_acked_.size()};
}

void Channel::detect_losses(Time now) {
    const double timeout = round_trip_ ? *round_trip_ + 4 * round_trip_deviation_ + max_ack_delay : initial_timeout;
    for (SentPacket& packet : sent_) {
        const double age = to_seconds(now - packet.sent_at);
        if (age < max_ack_delay) break;
        if (packet.acknowledged || packet.presumed_lost) continue;
        if (age >= timeout) {
            resolve_packet(packet, false);
        } else if (loss_ > heavy_loss && !std::exchange(packet.resent, true)) {
            resend_if_small(packet);
        }
    }
}

void Channel::discount_pause(Duration pause, Time now) {
    for (SentPacket& packet : sent_) packet.sent_at = std::min(packet.sent_at + pause, now);
}

// On a lossy path, a copy of an event costs less than the wait to learn that it was lost.
void Channel::resend_if_small(const SentPacket& packet) {
    constexpr std::uint64_t small_bytes = 200;
    std::uint64_t bytes = 0;
    for (const ByteRange range : packet.ranges) bytes += range.end - range.begin;
    if (bytes > small_bytes) return;
    for (const ByteRange range : packet.ranges) outgoing_.mark_lost(range);
}

Channel::HeaderNumbers Channel::start_packet(Time now) {
    HeaderNumbers header{.sequence = next_sequence_};
    if (newest_received_ != 0) {
        header.ack = newest_received_;
        header.missing = missing_;
        header.ack_delay_ms = static_cast<std::uint32_t>((now - newest_received_at_) / std::chrono::milliseconds(1));
    }
    unacknowledged_ = 0;

    if (sent_.size() == max_tracked_packets) {
        if (!sent_.front().acknowledged && !sent_.front().presumed_lost) resolve_packet(sent_.front(), false);
        sent_.erase(sent_.begin());
    }
    sent_.push_back({.sequence = next_sequence_++, .sent_at = now});
    return header;
}

void Channel::record_received(std::uint64_t sequence, Time now) {
    ++unacknowledged_;
    if (sequence < newest_received_) {
        missing_ &= ~(1U << (newest_received_ - sequence - 1));
        return;
    }
    const std::uint64_t ahead = std::min(sequence - newest_received_, ack_window + 1);
    const std::uint64_t skipped = (std::uint64_t{1} << (ahead - 1)) - 1;
    missing_ = static_cast<std::uint32_t>((std::uint64_t{missing_} << ahead) | skipped);
    newest_received_ = sequence;
    newest_received_at_ = now;
}

void Channel::resolve_packet(SentPacket& packet, bool delivered) {
    consecutive_losses_ = delivered ? 0 : std::min(consecutive_losses_ + 1, outage_losses);
    if (!packet.presumed_lost && consecutive_losses_ < outage_losses)
        loss_ += ((delivered ? 0 : 1) - loss_) * loss_smoothing;
    (delivered ? packet.acknowledged : packet.presumed_lost) = true;
    for (const ByteRange range : packet.ranges) {
        if (delivered) {
            outgoing_.mark_delivered(range);
        } else {
            outgoing_.mark_lost(range);
        }
    }
}

// The estimator of RFC 6298.
void Channel::measure_round_trip(double seconds) {
    if (!round_trip_) {
        round_trip_ = seconds;
        round_trip_deviation_ = seconds / 2;
        return;
    }
    round_trip_deviation_ += (std::abs(seconds - *round_trip_) - round_trip_deviation_) / 4;
    *round_trip_ += (seconds - *round_trip_) / 8;
}

}  // namespace helipad::protocol
