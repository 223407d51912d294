#pragma once

#include <cstddef>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/helipad.pb.h"
#include "server/script/shared_view.hpp"

namespace helipad::room {

// The keys that `viewer` may see.
std::shared_ptr<const script::PublicState> values_for(const script::SharedView& shared, sim::EntityId viewer);

// The changes to entities' shared states, each worked out once for all the viewers who need it.
class SharedChanges {
public:
    struct Change {
        std::optional<v1::SharedChange> message;  // nothing if the viewer sees no difference
        std::size_t json_bytes = 0;
    };

    // Valid until the next call.
    const Change& between(sim::EntityId entity, const script::SharedView& from, const script::SharedView& to,
                          sim::EntityId viewer);
    void clear() { last_.clear(); }

private:
    struct Entry {
        std::shared_ptr<const script::PublicState> from, to;
        Change change;
    };
    boost::unordered_flat_map<sim::EntityId, Entry> last_;
};

}  // namespace helipad::room
