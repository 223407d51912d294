#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include <boost/endian/conversion.hpp>

// Bits, most significant first, and Exp-Golomb codes of any order.
namespace helipad::protocol {

class BitWriter {
public:
    // `value` must fit in `count` bits, which are at most 56.
    void write(std::uint64_t value, int count) {
        if (pending_count_ + count > 63) flush_whole_bytes();
        pending_ = pending_ << count | value;
        pending_count_ += count;
    }

    void write_flag(bool flag) { write(flag ? 1 : 0, 1); }

    void write_unsigned(std::uint64_t value, int order) {
        value += std::uint64_t{1} << order;
        const auto width = static_cast<int>(std::bit_width(value));
        write(0, width - order - 1);
        write(value, width);
    }

    void write_signed(std::int64_t value, int order) {
        write_unsigned(static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value), order);
    }

    void append(const BitWriter& other) {
        for (const char byte : other.bytes_) write(static_cast<unsigned char>(byte), 8);
        const int low = std::min(other.pending_count_, 32);
        write(other.pending_ >> low & mask(other.pending_count_ - low), other.pending_count_ - low);
        write(other.pending_ & mask(low), low);
    }

    [[nodiscard]] std::size_t size() const { return bytes_.size() + static_cast<std::size_t>(pending_count_ + 7) / 8; }
    // Returns the bytes, with the last one padded with zeros, and resets the writer.
    std::string take() {
        write(0, (8 - pending_count_ % 8) % 8);
        flush_whole_bytes();
        return std::exchange(bytes_, {});
    }

private:
    static std::uint64_t mask(int count) { return (std::uint64_t{1} << count) - 1; }

    void flush_whole_bytes() {
        std::array<char, 8> whole{};
        std::size_t count = 0;
        for (; pending_count_ >= 8; pending_count_ -= 8)
            whole[count++] = static_cast<char>(pending_ >> (pending_count_ - 8));
        bytes_.append(whole.data(), count);
    }

    std::string bytes_;
    std::uint64_t pending_ = 0;  // its lowest bits follow `bytes_`
    int pending_count_ = 0;
};

// Reading past the end, or reading a code that is too long, gives zeros and sets failed().
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

    bool read_flag() { return read(1) != 0; }

    // At most 56 bits.
    std::uint64_t read(int count) {
        const std::uint64_t value = peek() >> 1U >> (63 - count);
        position_ += static_cast<std::size_t>(count);
        if (position_ <= bytes_.size() * 8) return value;
        position_ = bytes_.size() * 8;
        failed_ = true;
        return 0;
    }

    std::uint64_t read_unsigned(int order) {
        const int zeros = std::countl_zero(peek());
        if (order + zeros > max_code_bits) {
            failed_ = true;
            return 0;
        }
        position_ += static_cast<std::size_t>(zeros);
        const std::uint64_t value = read(order + zeros + 1);
        return failed_ ? 0 : value - (std::uint64_t{1} << order);
    }

    std::int64_t read_signed(int order) {
        const auto folded = static_cast<std::int64_t>(read_unsigned(order));
        return folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2;
    }

    // Only the padding of the last byte is left.
    [[nodiscard]] bool finished() const {
        const std::size_t left = bytes_.size() * 8 - position_;
        return left == 0 || (left < 8 && (static_cast<unsigned char>(bytes_.back()) & ((1U << left) - 1)) == 0);
    }

    [[nodiscard]] bool failed() const { return failed_; }

private:
    static constexpr int max_code_bits = 40;

    // The next 57 bits or more, from the top down.
    [[nodiscard]] std::uint64_t peek() const {
        std::uint64_t word = 0;
        const std::size_t first = position_ / 8;
        if (first + sizeof word <= bytes_.size()) {
            std::memcpy(&word, bytes_.data() + first, sizeof word);
        } else {
            bytes_.copy(reinterpret_cast<char*>(&word), sizeof word, first);
        }
        return boost::endian::big_to_native(word) << position_ % 8;
    }

    std::string_view bytes_;
    std::size_t position_ = 0;
    bool failed_ = false;
};

}  // namespace helipad::protocol
