#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <boost/endian/conversion.hpp>

namespace helipad {

// The four bytes must be there.
inline std::uint32_t uint32_at(std::string_view bytes, std::size_t offset) {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(bytes.data() + offset));
}

inline std::string uint32_bytes(std::uint32_t value) {
    std::string bytes(sizeof value, '\0');
    boost::endian::store_little_u32(reinterpret_cast<unsigned char*>(bytes.data()), value);
    return bytes;
}

}  // namespace helipad
