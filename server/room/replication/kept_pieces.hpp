#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "protocol/helipad.pb.h"
#include "server/room/replication/fixed_scenery.hpp"

namespace helipad::room {

// Which pieces of the fixed scenery a client has, by its own account.
class KeptPieces {
public:
    // A malformed list counts as an empty one.
    explicit KeptPieces(const v1::KeptScenery& listed);

    // Call for each welcome. A client discards its pieces when it is told another hash.
    void set_scenery(std::shared_ptr<const FixedScenery> scenery);

    [[nodiscard]] const FixedScenery& scenery() const { return *scenery_; }
    [[nodiscard]] bool contains(std::uint32_t piece) const;

private:
    std::shared_ptr<const FixedScenery> scenery_;
    std::string hash_;
    std::vector<std::uint64_t> edges_;  // ascending: the start of each range, and then its end
};

}  // namespace helipad::room
