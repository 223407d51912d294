#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

// The two halves of an ordered stream of messages whose fragments may be lost, repeated or reordered.
namespace helipad::protocol {

// No fragment reaches further than this past the first byte that has not arrived.
inline constexpr std::uint64_t stream_window_bytes = std::uint64_t{64} * 1024;

struct ByteRange {
    std::uint64_t begin = 0, end = 0;
};

// Disjoint ranges, kept merged.
class RangeSet {
public:
    void add(ByteRange range);
    void remove(ByteRange range);
    [[nodiscard]] std::optional<ByteRange> first() const;
    // Adds to `out` the parts of `range` that are not in this set.
    void copy_gaps_into(RangeSet& out, ByteRange range) const;

private:
    std::map<std::uint64_t, std::uint64_t> ends_;  // by begin
};

// Which bytes of a stream have been received. While they come in order, that is one number.
class ReceivedRanges {
public:
    void add(ByteRange range);
    // Every byte before this offset has been received.
    [[nodiscard]] std::uint64_t contiguous_end() const { return contiguous_end_; }
    void copy_missing_into(RangeSet& out, ByteRange range) const;

private:
    std::uint64_t contiguous_end_ = 0;
    RangeSet out_of_order_;
};

class OutgoingStream {
public:
    void push(std::string_view message);

    // Fills `fragment` with up to `limit` of the earliest bytes that need sending. has_data_to_send() must be true.
    template <typename Fragment>
    ByteRange take(std::size_t limit, Fragment& fragment) {
        const ByteRange range = take_range(limit);
        fragment.set_offset(range.begin);
        fragment.set_data(std::string_view(buffer_).substr(range.begin - start_, range.end - range.begin));
        return range;
    }
    void mark_delivered(ByteRange range);
    void mark_lost(ByteRange range);

    [[nodiscard]] bool has_data_to_send() const;
    // Bytes that have not been sent even once.
    [[nodiscard]] std::size_t unsent() const { return end() - sent_; }
    // Bytes from the first that is not known to have arrived.
    [[nodiscard]] std::size_t backlog() const { return end() - first_unacknowledged(); }

    // Offsets in the stream.
    [[nodiscard]] std::uint64_t end() const { return start_ + buffer_.size(); }
    [[nodiscard]] std::uint64_t first_unacknowledged() const { return delivered_.contiguous_end(); }

private:
    [[nodiscard]] ByteRange next_range_to_send() const;
    ByteRange take_range(std::size_t limit);

    std::string buffer_;
    std::uint64_t start_ = 0;  // the offset of buffer_[0]
    std::uint64_t sent_ = 0;
    RangeSet lost_;
    ReceivedRanges delivered_;
};

class IncomingStream {
public:
    explicit IncomingStream(std::size_t max_message_bytes) : max_message_bytes_(max_message_bytes) {}

    // False for a fragment beyond the window, which no honest sender makes.
    [[nodiscard]] bool fits_window(std::uint64_t offset, std::size_t size) const;
    void add(std::uint64_t offset, std::string_view data);

    struct Message {
        std::string message;
        bool oversized = false;  // it is skipped, unread, as it arrives
    };
    std::optional<Message> next();

private:
    void discard(std::size_t bytes);

    std::size_t max_message_bytes_;
    std::string buffer_;
    std::uint64_t start_ = 0;  // the offset of buffer_[0]
    std::uint64_t to_skip_ = 0;
    ReceivedRanges arrived_;
};

}  // namespace helipad::protocol
