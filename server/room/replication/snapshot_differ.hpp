#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace helipad::room {

// Remembers what a JSON client was last told of each entity, so that its snapshots can leave out the rest.
class SnapshotDiffer {
public:
    // Call for each entity in view, with its part of a full snapshot. True if the client lacks that text.
    bool update(std::uint32_t id, std::string_view json);
    // Ends a snapshot. Returns, in order, the ids that the last snapshot had and this one has not.
    std::vector<std::uint32_t> take_left();

private:
    struct SentEntity {
        std::size_t hash;  // of its text
        bool in_view;
    };

    boost::unordered_flat_map<std::uint32_t, SentEntity> sent_;
};

}  // namespace helipad::room
