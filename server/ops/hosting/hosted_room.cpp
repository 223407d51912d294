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
                                      const room::RoomOptions& room, const Log& log) {
    options.room = {.name = spec.name, .world = spec.world, .listed = spec.listed, .permanent = spec.permanent};
    options.log = storage_log(log);
    options.script_log = script_log(log);
    options.files_digest = edition.files_digest;
    options.check_memory = room.check_memory;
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
      newest_(edition_),
      keeper_(keeper_options(hosting.keeping, spec, *edition_, options, log_)),
      room_(keeper_.start(edition_->world), with_logs(std::move(options), log_)),
      meter_(hosting.ledger, spec.world, room_) {}

void HostedRoom::after_tick(Time now, Duration took) {
    meter_.ticked(took);
    if (const std::optional<std::string> warning = overload_.ticked(room_, took, now))
        log_.write(Level::warning, *warning);
}

void HostedRoom::maintain(Time now) {
    meter_.report(now);
    follow_catalog(now);
    if (!spec_.permanent && room_.occupancy().empty()) keeper_.save_changes();  // so that it can expire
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

void HostedRoom::follow_catalog(Time now) {
    if (auto newest = hosting_.catalog.edition(spec_.world); newest != newest_) {
        newest_ = std::move(newest);
        pending_reload_.reset();
        // The files may be back as this room has them, after an edit that it refused.
        if (newest_->files_digest != edition_->files_digest)
            pending_reload_ = {keeper_.save_changes(), now + std::chrono::seconds(2)};
    }
    if (!pending_reload_) return;
    if (keeper_.on_disk(pending_reload_->save)) {
        pending_reload_.reset();
        reload(now);
    } else if (now >= pending_reload_->warn_at) {
        pending_reload_->warn_at = Time::max();
        log_.warn("the reload waits until the room has been saved");
    }
}

void HostedRoom::reload(Time now) {
    try {
        const room::Checkpoint checkpoint =
            keeper_.prepare_reload(edition_->world.def, newest_->world, newest_->files_digest);
        room_.reload(newest_->world.def, checkpoint, now);
        edition_ = newest_;
        meter_.reloaded();
    } catch (const std::exception& error) {
        log_.error("not reloaded, and the room runs on as it was: {}", error.what());
    }
}

}  // namespace helipad::ops
