#include "server/ops/services/overload_warning.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>

namespace helipad::ops {

std::optional<std::string> OverloadWarning::on_tick(room::Room& room, Duration took, Time now) {
    constexpr std::chrono::seconds window{1};
    constexpr double notable_share = 0.25;
    ++ticks_;
    busy_ += took;
    if (now < window_ends_) return std::nullopt;
    window_ends_ = now + window;

    const int ticks = std::exchange(ticks_, 0);
    const auto milliseconds_a_tick = [&](Duration total) { return 1000 * to_seconds(total) / ticks; };
    const double tick = milliseconds_a_tick(std::exchange(busy_, {}));
    const std::optional<script::ScriptFileTime> slowest = room.game().take_slowest_script();
    const std::uint64_t shed = room.counters().shed_snapshots;
    if (std::exchange(shed_before_, shed) == shed || now < quiet_until_) return std::nullopt;
    quiet_until_ = now + std::chrono::minutes(1);

    std::string line = fmt::format(
        "the room's thread is overloaded, so the room sends fewer snapshots; it takes "
        "{:.1f} ms for each tick of {:.1f} ms",
        tick, 1000.0 / room.world().def().tick_rate);
    if (slowest && milliseconds_a_tick(slowest->time) > notable_share * tick)
        line += fmt::format(", and {:.1f} ms of that in {}", milliseconds_a_tick(slowest->time), slowest->file);
    return line;
}

}  // namespace helipad::ops
