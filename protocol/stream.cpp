#include "protocol/stream.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include <google/protobuf/io/coded_stream.h>

namespace helipad::protocol {
namespace {

constexpr std::size_t longest_varint = 10;
// A buffer that a burst has grown past this is given back once it is empty.
constexpr std::size_t resting_capacity = 2048;

void drop_front(std::string& buffer, std::size_t bytes) {
    buffer.erase(0, bytes);
    if (buffer.empty() && buffer.capacity() > resting_capacity) buffer.shrink_to_fit();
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

void Arrivals::add(ByteRange range) {
    if (range.begin > complete_) return beyond_.add(range);
    complete_ = std::max(complete_, range.end);
    for (auto next = beyond_.first(); next && next->begin <= complete_; next = beyond_.first()) {
        complete_ = std::max(complete_, next->end);
        beyond_.remove(*next);
    }
}

void Arrivals::copy_missing_into(RangeSet& out, ByteRange range) const {
    beyond_.copy_gaps_into(out, {std::max(range.begin, complete_), range.end});
}

void OutgoingStream::push(std::string_view message) {
    std::array<std::uint8_t, longest_varint> length{};
    buffer_.append(length.data(),
                   google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(message.size(), length.data()));
    buffer_.append(message);
}

ByteRange OutgoingStream::first_due() const {
    const ByteRange range = lost_.first().value_or(ByteRange{sent_, sent_});
    return {range.begin,
            std::min(range.end == sent_ ? end() : range.end, first_unacknowledged() + stream_window_bytes)};
}

bool OutgoingStream::has_due() const {
    const ByteRange range = first_due();
    return range.begin < range.end;
}

ByteRange OutgoingStream::take(std::size_t limit, v1::Fragment& fragment) {
    ByteRange range = first_due();
    range.end = std::min(range.end, range.begin + limit);
    lost_.remove(range);
    sent_ = std::max(sent_, range.end);
    fragment.set_offset(range.begin);
    fragment.set_data(std::string_view(buffer_).substr(range.begin - start_, range.end - range.begin));
    return range;
}

void OutgoingStream::delivered(ByteRange range) {
    lost_.remove(range);
    delivered_.add(range);
    // Waiting until half is dead keeps the copying linear.
    if (const std::size_t dead = first_unacknowledged() - start_; dead * 2 >= buffer_.size()) {
        drop_front(buffer_, dead);
        start_ += dead;
    }
}

void OutgoingStream::lost(ByteRange range) {
    delivered_.copy_missing_into(lost_, range);
}

bool IncomingStream::fits(const v1::Fragment& fragment) const {
    const std::uint64_t limit = arrived_.complete() + stream_window_bytes;
    return fragment.offset() <= limit && fragment.data().size() <= limit - fragment.offset();
}

void IncomingStream::add(const v1::Fragment& fragment) {
    const ByteRange range{std::max(fragment.offset(), arrived_.complete()), fragment.offset() + fragment.data().size()};
    if (range.begin >= range.end) return;
    buffer_.resize(std::max<std::size_t>(buffer_.size(), range.end - start_));
    buffer_.replace(range.begin - start_, range.end - range.begin, fragment.data(), range.begin - fragment.offset());
    arrived_.add(range);
}

std::optional<IncomingStream::Item> IncomingStream::next() {
    if (arrived_.complete() == start_) return std::nullopt;
    const std::uint64_t skipped = std::min(to_skip_, arrived_.complete() - start_);
    discard(skipped);
    to_skip_ -= skipped;

    const std::size_t available = arrived_.complete() - start_;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): protobuf reads bytes as unsigned.
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(buffer_.data()),
                                                 static_cast<int>(std::min(available, longest_varint)));
    std::uint64_t length = 0;
    if (!input.ReadVarint64(&length)) {
        if (available < longest_varint) return std::nullopt;
        length = std::numeric_limits<std::uint64_t>::max();
    }
    const auto prefix = static_cast<std::size_t>(input.CurrentPosition());
    if (length > max_message_bytes_) {
        discard(prefix);
        to_skip_ = length;
        return Item{.oversized = true};
    }
    if (available < prefix + length) return std::nullopt;
    Item item{.message = buffer_.substr(prefix, length)};
    discard(prefix + length);
    return item;
}

void IncomingStream::discard(std::size_t bytes) {
    drop_front(buffer_, bytes);
    start_ += bytes;
}

}  // namespace helipad::protocol
