#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/wire/bits.hpp"
#include "core/wire/entity_state.hpp"

// PackedSnapshot.states, as docs/reference/snapshots.md specifies it.
namespace helipad::protocol {

// No entry is longer.
inline constexpr std::size_t max_state_bytes = 112;

struct Baseline {
    std::int64_t age = 0;  // ticks; 0 for none, which makes the entry a whole state
    EntityState state;
};

// An entry without its id. It is the same for every client that holds that baseline.
struct EncodedState {
    std::int64_t age = 0;
    BitWriter bits;
};

EncodedState encode_state(const EntityState& state, const Baseline& baseline, int tick_rate);

class StateEncoder {
public:
    // Ids must rise from call to call.
    void add(std::uint32_t id, const EncodedState& state);
    [[nodiscard]] std::size_t size() const { return bits_.size(); }
    // Returns the bytes, and resets the encoder.
    std::string take();

private:
    BitWriter bits_;
    std::uint32_t last_id_ = 0;
    std::int64_t last_age_ = 0;
};

struct DecodedState {
    std::uint32_t id;
    EntityState state;
    friend bool operator==(const DecodedState&, const DecodedState&) = default;
};

// The state that the client got for an entity `age` ticks before this snapshot, or null.
using BaselineFinder = std::function<const EntityState*(std::uint32_t id, std::int64_t age)>;

// Nothing if the bytes are corrupt, or a baseline is missing.
std::optional<std::vector<DecodedState>> decode_states(std::string_view bytes, int tick_rate,
                                                       const BaselineFinder& find_baseline);

}  // namespace helipad::protocol
