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

void RangeSet::copy_into(RangeSet& out, ByteRange range) const {
    for (const auto& [begin, end] : ends_) {
        if (begin >= range.end) break;
        out.add({std::max(begin, range.begin), std::min(end, range.end)});
    }
}

void OutgoingStream::push(std::string_view message) {
    const std::uint64_t begin = end();
    std::array<std::uint8_t, longest_varint> length{};
    buffer_.append(length.data(),
                   google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(message.size(), length.data()));
    buffer_.append(message);
    due_.add({begin, end()});
    unacknowledged_.add({begin, end()});
}

bool OutgoingStream::has_due() const {
    const std::optional<ByteRange> range = due_.first();
    return range && range->begin < first_unacknowledged() + stream_window_bytes;
}

ByteRange OutgoingStream::take(std::size_t limit, v1::Fragment& fragment) {
    ByteRange range = due_.first().value_or(ByteRange{end(), end()});
    range.end = std::min({range.end, range.begin + limit, first_unacknowledged() + stream_window_bytes});
    due_.remove(range);
    sent_ = std::max(sent_, range.end);
    fragment.set_offset(range.begin);
    fragment.set_data(std::string_view(buffer_).substr(range.begin - start_, range.end - range.begin));
    return range;
}

void OutgoingStream::delivered(ByteRange range) {
    due_.remove(range);
    unacknowledged_.remove(range);
    // Waiting until half is dead keeps the copying linear.
    if (const std::size_t dead = first_unacknowledged() - start_; dead * 2 >= buffer_.size()) {
        drop_front(buffer_, dead);
        start_ += dead;
    }
}

void OutgoingStream::lost(ByteRange range) {
    unacknowledged_.copy_into(due_, range);
}

std::uint64_t OutgoingStream::first_unacknowledged() const {
    return unacknowledged_.first().value_or(ByteRange{end(), end()}).begin;
}

bool IncomingStream::fits(const v1::Fragment& fragment) const {
    const std::uint64_t limit = complete_ + stream_window_bytes;
    return fragment.offset() <= limit && fragment.data().size() <= limit - fragment.offset();
}

void IncomingStream::add(const v1::Fragment& fragment) {
    const ByteRange range{std::max(fragment.offset(), complete_), fragment.offset() + fragment.data().size()};
    if (range.begin >= range.end) return;
    buffer_.resize(std::max<std::size_t>(buffer_.size(), range.end - start_));
    buffer_.replace(range.begin - start_, range.end - range.begin, fragment.data(), range.begin - fragment.offset());
    arrived_.add(range);
    if (const std::optional<ByteRange> head = arrived_.first(); head && head->begin == 0) complete_ = head->end;
}

std::optional<IncomingStream::Item> IncomingStream::next() {
    const std::uint64_t skipped = std::min(to_skip_, complete_ - start_);
    discard(skipped);
    to_skip_ -= skipped;

    const std::size_t available = complete_ - start_;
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
