#pragma once

#include <bit>
#include <type_traits>

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

#include "core/wire/codec.hpp"

// How each kind of field is written and read. Only the generated code uses this.
namespace helipad::wire {

enum class Encoding : std::uint8_t { varint, zigzag, fixed, text, bytes, message };

using WireType = protozero::pbf_wire_type;

// NOLINTBEGIN(modernize-avoid-c-style-cast): the check takes a substituted enumerator for a cast.
template <Encoding encoding>
inline constexpr bool is_number = encoding < Encoding::text;

template <Encoding encoding, typename Value>
inline constexpr WireType wire_type = !is_number<encoding>          ? WireType::length_delimited
                                      : encoding != Encoding::fixed ? WireType::varint
                                      : sizeof(Value) == 4          ? WireType::fixed32
                                                                    : WireType::fixed64;
// NOLINTEND(modernize-avoid-c-style-cast)

template <typename Number>
using BitsOf = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;

class FieldWriter {
public:
    template <typename Value>
    void write_message(const Value& message) {
        message.write_fields(*this);
        bytes_ += message.unknown_fields();
    }

    template <Encoding encoding, typename Value>
    void write(std::uint32_t number, const Value& value) {
        put_varint(protozero::tag_and_type(number, wire_type<encoding, Value>));
        if constexpr (encoding == Encoding::message) {
            const std::size_t start = bytes_.size();
            write_message(value);
            insert_size(start);
        } else if constexpr (is_number<encoding>) {
            put_number(wire_type<encoding, Value>, bits_of<encoding>(value));
        } else {
            put_sized(value);
        }
    }

    template <Encoding encoding, typename Value>
    void write_unless_zero(std::uint32_t number, const Value& value) {
        if constexpr (is_number<encoding>) {
            if (bits_of<encoding>(value) != 0) write<encoding>(number, value);  // so -0.0 is written
        } else {
            if (!value.empty()) write<encoding>(number, value);
        }
    }

    template <Encoding encoding, typename Value>
    void write_list(std::uint32_t number, const std::vector<Value>& list) {
        if constexpr (is_number<encoding>) {
            if (list.empty()) return;
            const std::size_t start = start_sized(number);
            for (const Value value : list) put_number(wire_type<encoding, Value>, bits_of<encoding>(value));
            insert_size(start);
        } else {
            for (const Value& value : list) write<encoding>(number, value);
        }
    }

    template <Encoding key_encoding, Encoding encoding, typename Key, typename Value>
    void write_map(std::uint32_t number, const std::map<Key, Value>& map) {
        for (const auto& [key, value] : map) {
            const std::size_t start = start_sized(number);
            write<key_encoding>(1, key);
            write<encoding>(2, value);
            insert_size(start);
        }
    }

    std::string take() { return std::move(bytes_); }

private:
    template <Encoding encoding, typename Number>
    static std::uint64_t bits_of(Number value) {
        if constexpr (encoding == Encoding::fixed) {
            return std::bit_cast<BitsOf<Number>>(value);
        } else if constexpr (encoding == Encoding::zigzag) {
            return protozero::encode_zigzag64(value);
        } else {
            return static_cast<std::uint64_t>(value);
        }
    }

    void put_varint(std::uint64_t value);
    void put_number(WireType type, std::uint64_t bits);
    void put_sized(std::string_view bytes);
    // Writes the tag of a field whose size is not known yet. Returns where its content starts.
    std::size_t start_sized(std::uint32_t number);
    // Puts the size of all from `start` on in front of it.
    void insert_size(std::size_t start);

    std::string bytes_;
};

// Throws protozero::exception for bad bytes. It does not use protozero's pbf_reader, which asserts on some of those,
// and whose check of a length can overflow where pointers have 32 bits.
class FieldReader {
public:
    // What is read is taken off `limits`.
    FieldReader(std::string_view bytes, ParseLimits& limits, int depth);

    template <typename Value>
    void read_message(Value& message) {
        while (next()) {
            if (!message.read_field(*this)) message.unknown_fields_ += skip();
        }
    }

    // These concern the current field. Those that return false have left it unread, as it is of another wire type.
    [[nodiscard]] std::uint32_t number() const { return tag_ >> 3U; }

    template <Encoding encoding, typename Value>
    [[nodiscard]] bool holds() const {
        return type() == wire_type<encoding, Value>;
    }

    template <Encoding encoding, typename Value>
    void read(Value& value) {
        count_object(sizeof value);
        if constexpr (encoding == Encoding::message) {
            nested().read_message(value);
        } else if constexpr (is_number<encoding>) {
            value = from_bits<encoding, Value>(take_number(wire_type<encoding, Value>));
        } else {
            value = encoding == Encoding::text ? take_text() : take_sized();
        }
    }

    template <Encoding encoding, typename Value>
    bool read_list(std::vector<Value>& list) {
        const auto append_from = [&](FieldReader& reader) {
            Value value{};
            reader.read<encoding>(value);
            list.push_back(std::move(value));
        };
        if (holds<encoding, Value>()) {
            append_from(*this);
            return true;
        }
        if (type() != WireType::length_delimited) return false;
        for (FieldReader packed(take_sized(), limits_, depth_); !packed.rest_.empty();) append_from(packed);
        return true;
    }

    template <Encoding key_encoding, Encoding encoding, typename Key, typename Value>
    bool read_map(std::map<Key, Value>& map) {
        if (type() != WireType::length_delimited) return false;
        count_object(sizeof(std::pair<Key, Value>));
        Key key{};
        Value value{};
        for (FieldReader entry = nested(); entry.next();) {
            if (entry.number() == 1 && entry.holds<key_encoding, Key>()) {
                entry.read<key_encoding>(key);
            } else if (entry.number() == 2 && entry.holds<encoding, Value>()) {
                entry.read<encoding>(value);
            } else {
                entry.skip();
            }
        }
        map.insert_or_assign(std::move(key), std::move(value));
        return true;
    }

private:
    template <Encoding encoding, typename Number>
    static Number from_bits(std::uint64_t bits) {
        if constexpr (encoding == Encoding::fixed) {
            return std::bit_cast<Number>(static_cast<BitsOf<Number>>(bits));
        } else if constexpr (encoding == Encoding::zigzag) {
            return static_cast<Number>(protozero::decode_zigzag64(static_cast<BitsOf<Number>>(bits)));
        } else {
            return static_cast<Number>(bits);
        }
    }

    [[nodiscard]] WireType type() const { return static_cast<WireType>(tag_ & 7U); }
    bool next();
    // Returns the whole field, with its tag.
    std::string_view skip();
    void skip_group();
    FieldReader nested() { return {take_sized(), limits_, depth_ + 1}; }
    void count_object(std::size_t bytes);

    std::string_view take(std::uint64_t size);
    std::uint64_t take_varint();
    std::uint64_t take_short_varint();
    std::uint64_t take_number(WireType type);
    std::string_view take_sized() { return take(take_short_varint()); }
    std::string_view take_text();

    std::string_view rest_;
    std::string_view from_tag_;  // the current field, and all after it
    std::uint32_t tag_ = 0;
    ParseLimits& limits_;
    int depth_;
};

template <typename Derived>
bool Message<Derived>::ParseFromString(std::string_view bytes, ParseLimits limits) {
    auto& message = static_cast<Derived&>(*this);
    message = Derived();
    try {
        FieldReader(bytes, limits, 0).read_message(message);
        return true;
    } catch (const protozero::exception&) {
        message = Derived();
        return false;
    }
}

template <typename Derived>
std::string Message<Derived>::SerializeAsString() const {
    FieldWriter writer;
    writer.write_message(static_cast<const Derived&>(*this));
    return writer.take();
}

}  // namespace helipad::wire
