#include "core/wire/stream.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

#include <protozero/varint.hpp>

namespace helipad::protocol {
namespace {

constexpr std::size_t max_varint_bytes = 10;
// A buffer that a burst has grown past this is given back once it is empty.
constexpr std::size_t max_idle_capacity = 2048;

void drop_front(std::string& buffer, std::size_t bytes) {
    buffer.erase(0, bytes);
    if (buffer.empty() && buffer.capacity() > max_idle_capacity) buffer.shrink_to_fit();
}

}  // namespace

void RangeSet::add(ByteRange range) {
    if (range.begin >= range.end) return;
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second >= range.begin) --next;
    while (next != ends_.end() && next->first <= range.end) {
        range = {std::min(range.begin, next->first), std::max(range.end, next->second)};
        next = ends_.erase(next);
    }
    ends_.emplace(range.begin, range.end);
}

void RangeSet::remove(ByteRange range) {
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second > range.begin) --next;
    while (next != ends_.end() && next->first < range.end) {
        const auto [begin, end] = *next;
        next = ends_.erase(next);
        if (begin < range.begin) ends_.emplace(begin, range.begin);
        if (end > range.end) ends_.emplace(range.end, end);
    }
}

std::optional<ByteRange> RangeSet::first() const {
    if (ends_.empty()) return std::nullopt;
    return ByteRange{ends_.begin()->first, ends_.begin()->second};
}

void RangeSet::copy_gaps_into(RangeSet& out, ByteRange range) const {
    for (const auto& [begin, end] : ends_) {
        if (begin >= range.end) break;
        out.add({range.begin, begin});
        range.begin = std::max(range.begin, end);
    }
    out.add(range);
}

void ReceivedRanges::add(ByteRange range) {
    if (range.begin > contiguous_end_) return out_of_order_.add(range);
    contiguous_end_ = std::max(contiguous_end_, range.end);
    for (auto next = out_of_order_.first(); next && next->begin <= contiguous_end_; next = out_of_order_.first()) {
        contiguous_end_ = std::max(contiguous_end_, next->end);
        out_of_order_.remove(*next);
    }
}

void ReceivedRanges::copy_missing_into(RangeSet& out, ByteRange range) const {
    out_of_order_.copy_gaps_into(out, {std::max(range.begin, contiguous_end_), range.end});
}

void OutgoingStream::push(std::string_view message) {
    protozero::write_varint(std::back_inserter(buffer_), message.size());
    buffer_.append(message);
}

ByteRange OutgoingStream::next_range_to_send() const {
    const ByteRange range = lost_.first().value_or(ByteRange{sent_, sent_});
    return {range.begin,
            std::min(range.end == sent_ ? end() : range.end, first_unacknowledged() + stream_window_bytes)};
}

bool OutgoingStream::has_data_to_send() const {
    const ByteRange range = next_range_to_send();
    return range.begin < range.end;
}

ByteRange OutgoingStream::take_range(std::size_t limit) {
    ByteRange range = next_range_to_send();
    range.end = std::min(range.end, range.begin + limit);
    lost_.remove(range);
    sent_ = std::max(sent_, range.end);
    return range;
}

void OutgoingStream::mark_delivered(ByteRange range) {
    lost_.remove(range);
    delivered_.add(range);
    // Waiting until half of the buffer is acknowledged keeps the copying linear.
    if (const std::size_t acknowledged = first_unacknowledged() - start_; acknowledged * 2 >= buffer_.size()) {
        drop_front(buffer_, acknowledged);
        start_ += acknowledged;
    }
}

void OutgoingStream::mark_lost(ByteRange range) {
    delivered_.copy_missing_into(lost_, range);
}

bool IncomingStream::fits_window(std::uint64_t offset, std::size_t size) const {
    const std::uint64_t limit = arrived_.contiguous_end() + stream_window_bytes;
    return offset <= limit && size <= limit - offset;
}

void IncomingStream::add(std::uint64_t offset, std::string_view data) {
    const ByteRange range{std::max(offset, arrived_.contiguous_end()), offset + data.size()};
    if (range.begin >= range.end) return;
    buffer_.resize(std::max<std::size_t>(buffer_.size(), range.end - start_));
    buffer_.replace(range.begin - start_, range.end - range.begin, data, range.begin - offset);
    arrived_.add(range);
}

std::optional<IncomingStream::Message> IncomingStream::next() {
    if (arrived_.contiguous_end() == start_) return std::nullopt;
    const std::uint64_t skipped = std::min(to_skip_, arrived_.contiguous_end() - start_);
    discard(skipped);
    to_skip_ -= skipped;

    const std::size_t available = arrived_.contiguous_end() - start_;
    const std::string_view front(buffer_.data(), std::min(available, max_varint_bytes));
    const bool has_length = std::ranges::any_of(front, [](unsigned char byte) { return byte < 0x80; });
    if (!has_length && available < max_varint_bytes) return std::nullopt;
    const char* body = buffer_.data();
    const std::uint64_t length =
        has_length ? protozero::decode_varint(&body, body + front.size()) : std::numeric_limits<std::uint64_t>::max();
    const auto prefix = static_cast<std::size_t>(body - buffer_.data());
    if (length > max_message_bytes_) {
        discard(prefix);
        to_skip_ = length;
        return Message{.oversized = true};
    }
    if (available < prefix + length) return std::nullopt;
    Message item{.message = buffer_.substr(prefix, length)};
    discard(prefix + length);
    return item;
}

void IncomingStream::discard(std::size_t bytes) {
    drop_front(buffer_, bytes);
    start_ += bytes;
}

}  // namespace helipad::protocol
