#include "core/wire/field_codec.hpp"

#include <iterator>

#include "core/base/little_endian.hpp"
#include "core/base/text.hpp"

namespace helipad::wire {
namespace {

// The schema has no groups, but a parser must be able to skip one.
constexpr std::uint32_t group_start = 3;
constexpr std::uint32_t group_end = 4;

void require(bool condition) {
    if (!condition) throw protozero::exception();
}

}  // namespace

void FieldWriter::put_varint(std::uint64_t value) {
    protozero::write_varint(std::back_inserter(bytes_), value);
}

void FieldWriter::put_number(WireType type, std::uint64_t bits) {
    if (type == WireType::varint) return put_varint(bits);
    bytes_ += uint32_bytes(static_cast<std::uint32_t>(bits));
    if (type == WireType::fixed64) bytes_ += uint32_bytes(static_cast<std::uint32_t>(bits >> 32U));
}

void FieldWriter::put_sized(std::string_view bytes) {
    put_varint(bytes.size());
    bytes_ += bytes;
}

std::size_t FieldWriter::start_sized(std::uint32_t number) {
    put_varint(protozero::tag_and_type(number, WireType::length_delimited));
    return bytes_.size();
}

void FieldWriter::insert_size(std::size_t start) {
    std::string size;
    protozero::write_varint(std::back_inserter(size), bytes_.size() - start);
    bytes_.insert(start, size);
}

FieldReader::FieldReader(std::string_view bytes, ParseLimits& limits, int depth)
    : rest_(bytes), limits_(limits), depth_(depth) {
    require(depth <= limits.max_depth);
}

bool FieldReader::next() {
    if (rest_.empty()) return false;
    from_tag_ = rest_;
    tag_ = static_cast<std::uint32_t>(take_short_varint());
    require(number() != 0);
    return true;
}

std::string_view FieldReader::skip() {
    if (type() == WireType::length_delimited) {
        take_sized();
    } else if (type() == static_cast<WireType>(group_start)) {
        skip_group();
    } else {
        take_number(type());
    }
    return from_tag_.substr(0, from_tag_.size() - rest_.size());
}

void FieldReader::skip_group() {
    FieldReader group(rest_, limits_, depth_ + 1);
    for (require(group.next()); group.tag_ != tag_ - group_start + group_end; require(group.next())) group.skip();
    rest_ = group.rest_;
}

void FieldReader::count_object(std::size_t bytes) {
    require(bytes <= limits_.max_object_bytes);
    limits_.max_object_bytes -= bytes;
}

std::string_view FieldReader::take(std::uint64_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
}

std::uint64_t FieldReader::take_varint() {
    const char* next_byte = std::to_address(rest_.begin());
    const std::uint64_t value = protozero::decode_varint(&next_byte, std::to_address(rest_.end()));
    rest_.remove_prefix(static_cast<std::size_t>(next_byte - rest_.data()));
    return value;
}

// A tag or a length, for which libprotobuf allows five bytes.
std::uint64_t FieldReader::take_short_varint() {
    const std::size_t before = rest_.size();
    const std::uint64_t value = take_varint();
    require(before - rest_.size() <= 5);
    return value;
}

std::uint64_t FieldReader::take_number(WireType type) {
    if (type == WireType::varint) return take_varint();
    require(type == WireType::fixed32 || type == WireType::fixed64);
    const std::uint64_t low = uint32_at(take(4), 0);
    return type == WireType::fixed32 ? low : low | std::uint64_t{uint32_at(take(4), 0)} << 32U;
}

std::string_view FieldReader::take_text() {
    const std::string_view text = take_sized();
    require(!limits_.require_utf8 || is_utf8(text));
    return text;
}

}  // namespace helipad::wire
