#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/client/helipad.h"
#include "protocol/helipad.wire.h"

namespace helipad::client::c {

// The messages of one update, and the events that point into them.
class EventList {
public:
    void assign(std::vector<wire::ServerMessage> messages);

    [[nodiscard]] std::span<const HelipadEvent> events() const { return events_; }
    // Throws CallError if there is none.
    [[nodiscard]] const wire::ServerMessage& message(std::uint32_t index) const;
    [[nodiscard]] bool has_welcome() const;
    [[nodiscard]] bool changes_public_state() const;

private:
    std::vector<wire::ServerMessage> messages_;
    std::vector<std::string> values_;  // each message's, as JSON
    std::vector<HelipadEvent> events_;
};

}  // namespace helipad::client::c
