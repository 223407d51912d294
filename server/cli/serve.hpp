#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/base/time.hpp"
#include "server/base/log.hpp"
#include "server/hosting/server.hpp"
#include "server/ops/access/access_control.hpp"
#include "server/ops/backend/backend.hpp"
#include "server/ops/services/world_catalog.hpp"
#include "server/storage/room_persistence.hpp"

namespace helipad::cli {

// An empty path is one that was not given.
struct ServeOptions {
    ops::WorldCatalogOptions worlds;
    hosting::ServerOptions server;  // without its worlds, rooms and callbacks
    // Both or neither.
    std::filesystem::path certificate;
    std::filesystem::path key;
    ops::AccessOptions access;
    ops::BackendOptions backend;
    std::filesystem::path data;
    storage::PersistenceOptions persistence;  // the save interval, and recording
    std::uint64_t recording_total_bytes = storage::default_recording_total_bytes;
    Duration drain{};
    std::optional<std::uint16_t> agones_port;
};

// Returns after a signal, when everything is saved.
void serve(const ServeOptions& options, const Log& log);

// For any command that serves: until its server takes signals over, SIGTERM and SIGINT end the process at once.
void prepare_to_serve();

}  // namespace helipad::cli
