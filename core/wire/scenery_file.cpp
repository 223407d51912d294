#include "core/wire/scenery_file.hpp"

#include <boost/crc.hpp>

#include "core/base/little_endian.hpp"

// The file has a signature, the hash, the pieces, and a CRC-32 of all that. A piece has a number, a byte for its kind,
// and its message. The hash and each message follow their length. Numbers are four bytes, little-endian.
namespace helipad::protocol {
namespace {

// It ends in the format's version.
constexpr std::string_view scenery_signature = "helipad scenery 1\n";
constexpr std::size_t number_bytes = sizeof(std::uint32_t);

std::uint32_t checksum_of(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

void append_with_length(std::string& out, std::string_view text) {
    out.append(uint32_bytes(static_cast<std::uint32_t>(text.size()))).append(text);
}

bool take_with_length(std::string_view& rest, std::string& text) {
    if (rest.size() < number_bytes || uint32_at(rest, 0) > rest.size() - number_bytes) return false;
    text = rest.substr(number_bytes, uint32_at(rest, 0));
    rest.remove_prefix(number_bytes + text.size());
    return true;
}

}  // namespace

std::string write_scenery_file(const SceneryFile& file) {
    std::string out(scenery_signature);
    append_with_length(out, file.hash);
    for (const auto& [number, piece] : file.pieces) {
        out.append(uint32_bytes(number)).push_back(static_cast<char>(piece.kind));
        append_with_length(out, piece.message);
    }
    out += uint32_bytes(checksum_of(out));
    return out;
}

std::optional<SceneryFile> read_scenery_file(std::string_view bytes) {
    if (!bytes.starts_with(scenery_signature) || bytes.size() < scenery_signature.size() + number_bytes)
        return std::nullopt;
    std::string_view rest = bytes.substr(0, bytes.size() - number_bytes);
    if (checksum_of(rest) != uint32_at(bytes, rest.size())) return std::nullopt;
    rest.remove_prefix(scenery_signature.size());

    SceneryFile file;
    if (!take_with_length(rest, file.hash)) return std::nullopt;
    while (!rest.empty()) {
        if (rest.size() <= number_bytes) return std::nullopt;
        SceneryPiece& piece = file.pieces[uint32_at(rest, 0)];
        piece.kind = static_cast<SceneryPiece::Kind>(rest[number_bytes]);
        rest.remove_prefix(number_bytes + 1);
        if (!take_with_length(rest, piece.message)) return std::nullopt;
    }
    return file;
}

}  // namespace helipad::protocol
