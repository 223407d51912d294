#include "server/room/game/controller_log.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/script/script_log.hpp"

namespace helipad::room {

void ControllerLog::report(const sim::ControllerFailure& failure, const script::LogCallback& log) {
    const std::string& message = failure.error.message;
    const std::uint64_t count = ++counts_[message.substr(0, message.find(": "))];
    if (!log || (!failure.stopped && !script::is_power_of_ten(count))) return;
    const std::string outcome = failure.stopped
                                    ? "The controller is disabled, and the built-in movement stands in"
                                    : fmt::format("The built-in movement stands in for a second{}",
                                                  count > 1 ? fmt::format(" ({} times so far)", count) : "");
    log(script::Severity::warning, printable(fmt::format("{} (moving \"{}\"). {}", message, failure.body, outcome)));
}

}  // namespace helipad::room
