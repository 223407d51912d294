#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/wire/scenery_file.hpp"
#include "protocol/helipad.wire.h"

namespace helipad::client {

// The pieces of a world's fixed scenery that the client has, so that no server need send them again. It drops none
// while the hash stays the same, because the server may refer to any piece that a join has listed.
class KeptScenery {
public:
    // `bytes` are from bytes(), and are ignored if they are damaged. It keeps no more than about `max_bytes`.
    KeptScenery(std::string_view bytes, std::size_t max_bytes);

    // Call last, since it lists only as much as the join has room for.
    void list_in(wire::Join& join) const;
    void handle_welcome(const wire::Welcome& welcome);
    // Replaces the message's references with their pieces. Throws BadMessage.
    void expand(wire::Scenery& scenery) const;
    // Call with a message that has proved valid.
    void keep(const wire::Scenery& scenery);

    // Empty if it has no piece.
    [[nodiscard]] std::string bytes() const;

private:
    using Kind = protocol::SceneryPiece::Kind;

    template <typename Piece>
    void keep_all(Kind kind, const std::vector<Piece>& pieces);
    void add(std::uint32_t number, protocol::SceneryPiece piece);
    [[nodiscard]] const protocol::SceneryPiece& find(std::uint32_t number) const;

    std::size_t max_bytes_;
    std::size_t used_bytes_ = 0;
    protocol::SceneryFile file_;
    bool matches_world_ = false;
};

}  // namespace helipad::client
