#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/client/replication/replicated_world.hpp"

namespace helipad::client {

// Keeps a server from making the replicated world grow without bound. Call admit() with whatever the world is about to
// apply. It throws BadMessage if the world would then take more than about `max_bytes`.
class MemoryLimit {
public:
    explicit MemoryLimit(std::size_t max_bytes) : max_bytes_(max_bytes) {}

    void admit(const wire::Scenery& scenery, const ReplicatedWorld& world);
    void admit(const std::vector<protocol::DecodedState>& states, const ReplicatedWorld& world);

private:
    void admit_bytes(std::uint64_t bytes, const ReplicatedWorld& world);

    std::uint64_t max_bytes_;
    std::uint64_t added_ = 0;  // since the world was last measured
};

}  // namespace helipad::client
