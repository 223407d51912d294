#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "server/base/log.hpp"
#include "server/hosting/server.hpp"
#include "server/ops/backend/backend.hpp"
#include "server/ops/metrics/room_metrics.hpp"
#include "server/ops/services/overload_warning.hpp"
#include "server/ops/services/world_catalog.hpp"
#include "server/storage/room_persistence.hpp"

namespace helipad::ops {

storage::StorageLog storage_log(Log log);

// What all of a server's rooms share. It must outlive them.
struct RoomServices {
    const WorldCatalog& catalog;
    MetricsRegistry& metrics;
    Log log;
    storage::PersistenceOptions persistence;  // each room adds its own name, logs and files
    Backend* backend = nullptr;
    std::atomic<bool> serving = false;  // neither starting nor told to stop
};

// A room with its saves, its recording and its metrics. It follows its world through reloads.
class HostedRoom final : public hosting::RoomHost {
public:
    // Throws InputError if the room must not start.
    HostedRoom(const RoomServices& services, const room::RoomSpec& spec, room::RoomOptions options);

    room::Room& room() override { return room_; }
    void before_tick(Time now) override;
    void after_tick(Time now, Duration took) override;
    void maintain(Time now) override;
    void before_close(Time now) override;
    [[nodiscard]] bool saved() const override { return persistence_.is_saved(); }

    // It is about to be closed on purpose, so a restart must not open it again.
    void mark_closed_for_good() { closed_for_good_ = true; }

    storage::RoomPersistence& persistence() { return persistence_; }
    [[nodiscard]] const Log& log() const { return log_; }

private:
    // A reload can drop things, so it waits until a save from before the reload is on the disk.
    struct PendingReload {
        std::uint64_t save;
        Time warn_at;
    };

    // The backend's thread adds to it, and may do so after the room has closed.
    struct BackendReplies {
        std::mutex mutex;
        std::vector<script::ExternalEvent> waiting;
    };

    room::RoomOptions with_backend(room::RoomOptions options);
    void deliver_replies();
    void check_for_new_version(Time now);
    void reload(Time now);

    const RoomServices& services_;
    room::RoomSpec spec_;
    bool closed_for_good_ = false;
    Log log_;
    std::shared_ptr<const WorldVersion> version_;  // that is running
    std::shared_ptr<const WorldVersion> newest_;   // that the room has seen in the catalog
    std::optional<PendingReload> pending_reload_;
    std::string refused_reload_;  // why the room could not take `newest_`
    std::shared_ptr<BackendReplies> replies_ = std::make_shared<BackendReplies>();
    storage::RoomPersistence persistence_;
    room::Room room_;
    RoomMetrics metrics_;
    OverloadWarning overload_;
};

}  // namespace helipad::ops
