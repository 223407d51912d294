#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/script/callback.hpp"

namespace helipad::script {

inline constexpr std::size_t max_calls_under_way = 64;

// The calls to the backend that wait for their replies.
class BackendCalls {
public:
    struct Pending {
        sim::EntityId script;
        Sendable meta;

        // With the response, or else the error.
        [[nodiscard]] QueuedCall ending(bool answered, std::string_view text) const {
            Packer arguments;
            answered ? arguments.text(text).packed(meta).tag(SendableTag::null)
                     : arguments.tag(SendableTag::null).packed(meta).text(text);
            return {script, Callback::external_call_end, arguments.take()};
        }
    };

    // An id grows with the tick, so that a reply from before a reload matches no later call.
    std::uint64_t add(Pending call, Tick now) {
        constexpr unsigned bits_within_tick = 15;
        last_id_ = std::max(last_id_ + 1, static_cast<std::uint64_t>(now) << bits_within_tick);
        pending_.emplace(last_id_, std::move(call));
        return last_id_;
    }
    std::optional<Pending> take(std::uint64_t id) {
        auto node = pending_.extract(id);
        return node.empty() ? std::nullopt : std::optional(std::move(node.mapped()));
    }
    [[nodiscard]] const std::map<std::uint64_t, Pending>& pending() const { return pending_; }

private:
    std::map<std::uint64_t, Pending> pending_;
    std::uint64_t last_id_ = 0;
};

}  // namespace helipad::script
