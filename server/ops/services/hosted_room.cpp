#include "server/ops/services/hosted_room.hpp"

#include <exception>
#include <string_view>
#include <utility>

namespace helipad::ops {
namespace {

script::LogCallback script_log(const Log& log) {
    return [log](script::Severity severity, std::string_view line) {
        log.write(severity == script::Severity::info ? LogLevel::info : LogLevel::warning, line);
    };
}

storage::PersistenceOptions persistence_options(storage::PersistenceOptions options, const room::RoomSpec& spec,
                                                const WorldVersion& version, const room::RoomOptions& room,
                                                const Log& log) {
    options.room = {.name = spec.name, .world = spec.world, .listed = spec.listed, .permanent = spec.permanent};
    options.log = storage_log(log);
    options.script_log = script_log(log);
    options.files_digest = version.files_digest;
    options.check_memory = room.check_memory;
    return options;
}

room::RoomOptions room_options(room::RoomOptions options, const room::RoomSpec& spec, const WorldVersion& version,
                               const Log& log) {
    options.world = spec.world;
    options.listed = spec.listed;
    options.fixed_scenery = version.fixed_scenery;
    options.log = [log](std::string_view line) { log.write(LogLevel::info, line); };
    options.script_log = script_log(log);
    return options;
}

}  // namespace

storage::StorageLog storage_log(Log log) {
    return [log = std::move(log)](storage::StorageLogLevel severity, std::string_view line) {
        if (severity == storage::StorageLogLevel::error) {
            log.write(LogLevel::error, line);
        } else {
            log.write(severity == storage::StorageLogLevel::info ? LogLevel::info : LogLevel::warning, line);
        }
    };
}

HostedRoom::HostedRoom(const RoomServices& services, const room::RoomSpec& spec, room::RoomOptions options)
    : services_(services),
      spec_(spec),
      log_(services.log.in_room(spec.name)),
      version_(services.catalog.current_version(spec.world)),
      newest_(version_),
      persistence_(persistence_options(services.persistence, spec, *version_, options, log_)),
      room_(persistence_.start(version_->world), with_backend(room_options(std::move(options), spec, *version_, log_))),
      metrics_(services.metrics, spec.world, room_) {}

room::RoomOptions HostedRoom::with_backend(room::RoomOptions options) {
    if (services_.backend == nullptr) return options;
    options.call_backend = [this](script::BackendCall call) {
        services_.backend->call(
            std::move(call.request), [replies = replies_, id = call.id](bool answered, std::string text) {
                using enum script::ExternalEvent::Kind;
                const std::scoped_lock lock(replies->mutex);
                replies->waiting.push_back({answered ? backend_reply : backend_error, id, std::move(text)});
            });
    };
    return options;
}

void HostedRoom::deliver_replies() {
    std::unique_lock lock(replies_->mutex);
    const std::vector<script::ExternalEvent> replies = std::exchange(replies_->waiting, {});
    lock.unlock();
    for (const script::ExternalEvent& reply : replies) room_.game().deliver(reply);
}

void HostedRoom::before_tick(Time /*now*/) {
    deliver_replies();
}

void HostedRoom::after_tick(Time now, Duration took) {
    metrics_.on_tick(took);
    if (const std::optional<std::string> warning = overload_.on_tick(room_, took, now))
        log_.write(LogLevel::warning, *warning);
}

void HostedRoom::maintain(Time now) {
    deliver_replies();
    metrics_.report(now);
    check_for_new_version(now);
    room_.set_reload_error(services_.catalog.reload_error(spec_.world, refused_reload_));
    if (!spec_.permanent && room_.occupancy().empty()) persistence_.save_if_changed();  // so that it can expire
    persistence_.update(now);
}

void HostedRoom::before_close(Time now) {
    metrics_.report(now);
    // A server that stops by a fault is still serving, and must not lose the rooms that were in use.
    const bool expired = services_.serving && !spec_.permanent && room_.players().empty();
    persistence_.close(closed_for_good_ || expired ? storage::RoomPersistence::CloseMode::permanent
                                                   : storage::RoomPersistence::CloseMode::until_restart);
    const room::RoomCounters& counters = room_.counters();
    log_.info(
        "packets dropped: {} malformed, {} stale, {} with a false acknowledgement; inputs: {} frames late, {} too "
        "early; {} failed resumes; {} slow clients; {} steps short of room for contacts",
        counters.malformed_packets, counters.stale_packets, counters.false_acks, counters.late_frames,
        counters.early_frames, counters.failed_resumes, counters.slow_clients, room_.world().contact_overflows());
}

void HostedRoom::check_for_new_version(Time now) {
    if (auto newest = services_.catalog.current_version(spec_.world); newest != newest_) {
        newest_ = std::move(newest);
        pending_reload_.reset();
        refused_reload_.clear();
        // The files may be back as this room has them, after an edit that it refused.
        if (newest_->files_digest != version_->files_digest)
            pending_reload_ = {persistence_.save_if_changed(), now + std::chrono::seconds(2)};
    }
    if (!pending_reload_) return;
    if (persistence_.is_on_disk(pending_reload_->save)) {
        pending_reload_.reset();
        reload(now);
    } else if (now >= pending_reload_->warn_at) {
        pending_reload_->warn_at = Time::max();
        log_.warn("the reload waits until the room has been saved");
    }
}

void HostedRoom::reload(Time now) {
    try {
        const room::GameCheckpoint checkpoint =
            persistence_.prepare_reload(version_->world.def, newest_->world, newest_->files_digest);
        room_.reload(newest_->world.def, checkpoint, now, newest_->fixed_scenery);
        version_ = newest_;
        metrics_.on_reload();
    } catch (const std::exception& error) {
        log_.error("not reloaded, and the room runs on as it was: {}", error.what());
        refused_reload_ = error.what();
    }
}

}  // namespace helipad::ops
