#include "server/ops/hosting/hosted_room.hpp"

#include <exception>
#include <string_view>
#include <utility>

namespace helipad::ops {
namespace {

script::Log script_log(const Log& log) {
    return [log](script::Severity severity, std::string_view line) {
        log.write(severity == script::Severity::info ? Level::info : Level::warning, line);
    };
}

storage::KeeperOptions keeper_options(storage::KeeperOptions options, const net::RoomSpec& spec, const Edition& edition,
                                      const Log& log) {
    options.room = {.name = spec.name, .world = spec.world, .listed = spec.listed, .permanent = spec.permanent};
    options.log = storage_log(log);
    options.script_log = script_log(log);
    options.files = edition.files;
    return options;
}

room::RoomOptions with_logs(room::RoomOptions options, const Log& log) {
    options.log = [log](std::string_view line) { log.write(Level::info, line); };
    options.script_log = script_log(log);
    return options;
}

}  // namespace

storage::Log storage_log(Log log) {
    return [log = std::move(log)](storage::Severity severity, std::string_view line) {
        if (severity == storage::Severity::error) {
            log.write(Level::error, line);
        } else {
            log.write(severity == storage::Severity::info ? Level::info : Level::warning, line);
        }
    };
}

HostedRoom::HostedRoom(const Hosting& hosting, const net::RoomSpec& spec, room::RoomOptions options)
    : hosting_(hosting),
      spec_(spec),
      log_(hosting.log.in_room(spec.name)),
      edition_(hosting.catalog.edition(spec.world)),
      keeper_(keeper_options(hosting.keeping, spec, *edition_, log_)),
      room_(keeper_.start(edition_->world), with_logs(std::move(options), log_)),
      meter_(hosting.ledger, spec.world, room_) {}

void HostedRoom::maintain(Time now) {
    meter_.report(now);
    if (auto newest = hosting_.catalog.edition(spec_.world); newest != edition_) {
        edition_ = std::move(newest);
        reload(now);
    }
    keeper_.maintain(now);
}

void HostedRoom::closing(Time now) {
    meter_.report(now);
    // A server that stops by a fault is still serving, and must not lose the rooms that were in use.
    const bool expired = hosting_.serving && !spec_.permanent && room_.players().empty();
    keeper_.closing(retired_ || expired ? storage::Keeper::End::for_good : storage::Keeper::End::until_restart);
    const room::Counters& seen = room_.counters();
    log_.info(
        "packets dropped: {} malformed, {} stale, {} with a false acknowledgement; inputs: {} frames late, {} too "
        "early; {} failed resumes; {} slow clients; {} steps short of room for contacts",
        seen.malformed_packets, seen.stale_packets, seen.false_acks, seen.late_frames, seen.early_frames,
        seen.failed_resumes, seen.slow_clients, room_.world().contact_overflows());
}

void HostedRoom::reload(Time now) {
    try {
        keeper_.reloading(edition_->world, edition_->files);
        room_.reload(edition_->world.def, now);
        meter_.reloaded();
    } catch (const std::exception& error) {
        log_.error("not reloaded, and the room runs on as it was: {}", error.what());
    }
}

}  // namespace helipad::ops
