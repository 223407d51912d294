#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <boost/endian/conversion.hpp>

namespace helipad::formats::godot {

// Reads the numbers and strings of a binary Godot file. Throws InputError where it ends too soon.
class BinaryReader {
public:
    // Both must outlive it.
    BinaryReader(std::string_view bytes, const std::filesystem::path& file) : bytes_(bytes), file_(file) {}

    std::string_view take(std::size_t count);
    // Only forwards, so that nothing is read twice.
    void seek(std::uint64_t offset);

    template <typename Number>
    Number read() {
        namespace endian = boost::endian;
        const auto* const data = reinterpret_cast<const unsigned char*>(take(sizeof(Number)).data());
        return is_big_endian ? endian::endian_load<Number, sizeof(Number), endian::order::big>(data)
                             : endian::endian_load<Number, sizeof(Number), endian::order::little>(data);
    }
    std::uint32_t word() { return read<std::uint32_t>(); }
    // The length of a list, if the rest of the file can hold that many items of at least this size.
    std::size_t checked_length(std::size_t length, std::size_t item_bytes) const;
    // UTF-8 up to the first zero, of `length` bytes in all.
    std::string text(std::size_t length);
    std::string text() { return text(word()); }

    [[noreturn]] void fail_corrupt(std::string_view why) const;

    bool is_big_endian = false;

private:
    std::string_view bytes_;
    const std::filesystem::path& file_;
    std::size_t at_ = 0;
};

bool is_binary_resource(std::string_view bytes);
// Of what a compressed resource holds, or else of the file.
std::size_t inflated_size(std::string_view bytes, const std::filesystem::path& file);
// The first `max_bytes` or a little more of a compressed resource. Throws InputError.
std::string inflate_resource(std::string_view bytes, const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace helipad::formats::godot
