#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/helipad.pb.h"
#include "server/room/replication/kept_pieces.hpp"
#include "server/room/replication/sent_joints.hpp"
#include "server/room/replication/sent_shared_states.hpp"
#include "server/room/replication/snapshot_cache.hpp"

namespace helipad::room {

// An announced entity whose state goes in packed snapshots.
struct StreamedEntity {
    sim::EntityId id;
    InterestSlot slot;
    Tick announced_at = 0;
    Tick sent_at = -1;                      // the last snapshot that held its state
    Tick acknowledged = -1;                 // the newest of those snapshots that the client has acknowledged
    std::uint32_t controller_revision = 0;  // of the shared state that it was last sent
    bool detached = false;                  // its carrier is hidden from this client
};

// What one client can see, and how much of that it has been sent.
class ClientView {
public:
    // For a spectator, `viewer` is EntityId::none. `kept` is null unless the client keeps the fixed scenery.
    explicit ClientView(sim::EntityId viewer, const KeptPieces* kept = nullptr) : viewer_(viewer), kept_(kept) {}

    // Finds what is visible from `viewpoint`. Adds to `scenery` what has left the view, and up to about `bytes` of what
    // the client lacks, nearest first. False if there is nothing to send.
    bool update(SnapshotCache& cache, Vec3 viewpoint, std::size_t bytes, v1::Scenery& scenery);
    // Call after update(), with the same `bytes` and `scenery`. Adds the level's removed entities, and whether the
    // scenery has become complete or incomplete. False if it has added nothing.
    bool report_progress(SnapshotCache& cache, std::size_t bytes, v1::Scenery& scenery);
    // True if the last scenery message could not hold all that the client lacks.
    [[nodiscard]] bool loading() const { return loading_; }

    [[nodiscard]] sim::EntityId viewer() const { return viewer_; }
    [[nodiscard]] Vec3 viewpoint() const { return viewpoint_; }
    // Both in order of id.
    [[nodiscard]] std::span<const VisibleEntity> visible() const { return visible_.entities; }
    [[nodiscard]] std::span<StreamedEntity> streamed() { return streamed_; }

    PublicStatePtr known_public_state;

private:
    struct RememberedEntity {
        std::uint32_t revision;
        std::uint32_t left_in;  // the prune round in which it left the view
    };
    // An entity or a piece of terrain that the client lacks.
    struct PendingUpdate {
        double distance;
        VisibleEntity* entity;
        std::uint32_t piece;
    };
    // The last viewpoint at which the client had all nearby terrain.
    struct TerrainCheck {
        Vec3 viewpoint;
        std::uint64_t terrain_edits;
    };

    [[nodiscard]] VisibleEntity* find(sim::EntityId id);
    void remove_departed(std::span<const VisibleEntity> departed, SnapshotCache& cache, v1::Scenery& scenery);
    void prune_remembered(const sim::World& world, v1::Scenery& scenery);
    std::vector<PendingUpdate> find_pending_updates(std::span<const sim::EntityId> undescribed, SnapshotCache& cache);
    void find_pending_terrain(SnapshotCache& cache, std::vector<PendingUpdate>& updates);
    std::size_t announce(VisibleEntity& visible, SnapshotCache& cache, v1::Scenery& scenery);
    std::size_t add_description(const sim::Entity& entity, v1::Scenery& scenery) const;
    template <typename Source>
    [[nodiscard]] std::optional<std::uint32_t> fixed_piece(const Source& source) const {
        return kept_ != nullptr ? kept_->scenery().find(source) : std::nullopt;
    }
    void set_streamed(const VisibleEntity& visible, bool streamed, Tick tick);
    [[nodiscard]] bool has_terrain(std::uint32_t piece, const SnapshotCache& cache) const;
    std::size_t add_terrain(std::uint32_t piece, const SnapshotCache& cache, v1::Scenery& scenery);
    void list_removed(SnapshotCache& cache, std::size_t bytes, v1::Scenery& scenery);

    sim::EntityId viewer_;
    const KeptPieces* kept_;
    Vec3 viewpoint_;
    VisibleSet visible_;
    std::vector<StreamedEntity> streamed_;
    // Out of view, but the client keeps their descriptions, so that coming back costs two bytes.
    boost::unordered_flat_map<sim::EntityId, RememberedEntity> remembered_;
    Tick next_prune_ = 0;
    std::uint32_t prune_round_ = 0;
    boost::unordered_flat_map<std::uint32_t, std::uint32_t> terrain_sent_;  // each piece's revision
    std::uint32_t global_pieces_sent_ = 0;
    std::optional<TerrainCheck> last_terrain_check_;
    SentSharedStates shared_;
    SentJoints joints_;
    bool loading_ = true;
    bool reported_loading_ = true;
    std::optional<std::uint32_t> next_removal_ = 0;  // in the level's removals; nothing once all have been listed
};

}  // namespace helipad::room
