#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/helipad.pb.h"
#include "server/room/replication/stage.hpp"

namespace helipad::room {

// An announced entity whose state goes in packed snapshots.
struct Streamed {
    sim::EntityId id;
    Slot slot;
    Tick announced_at = 0;
    Tick sent_at = -1;       // its state's last snapshot
    Tick acknowledged = -1;  // the newest of those that arrived
    bool detached = false;   // its carrier is hidden from this client
};

// What one client can see, and what it has been told of that.
class View {
public:
    // A spectator is none.
    explicit View(sim::EntityId viewer) : viewer_(viewer) {}

    // Finds what is in view from `eye`. Puts in `scenery` what has left, and up to about `bytes` of what the client
    // lacks, nearest first. False if there is nothing to tell.
    bool update(Stage& stage, Vec3 eye, std::size_t bytes, v1::Scenery& scenery);
    // The last scenery had to leave some out.
    [[nodiscard]] bool loading() const { return loading_; }

    [[nodiscard]] sim::EntityId viewer() const { return viewer_; }
    [[nodiscard]] Vec3 eye() const { return eye_; }
    // Both in order of id.
    [[nodiscard]] std::span<const Watched> watched() const { return watched_; }
    [[nodiscard]] std::span<Streamed> streamed() { return streamed_; }

    PublicKnowledge public_knowledge;

private:
    struct Remembered {
        std::uint32_t revision;
        std::uint32_t left_in;  // a round of forgetting
    };
    // An entity or a piece of terrain that the client lacks.
    struct Errand {
        double distance;
        Watched* watched;
        std::uint32_t piece;
    };
    // From here the client lacked no terrain.
    struct Outlook {
        Vec3 eye;
        std::uint64_t terrain_edits;
    };

    [[nodiscard]] Watched* find(sim::EntityId id);
    void see_off(std::span<const Watched> departed, Stage& stage, v1::Scenery& scenery);
    void forget_old(const sim::World& world, v1::Scenery& scenery);
    std::vector<Errand> find_errands(std::span<const sim::EntityId> lacking, Stage& stage);
    void find_terrain_errands(Stage& stage, std::vector<Errand>& errands);
    std::size_t announce(Watched& watched, Stage& stage, v1::Scenery& scenery);
    void set_streamed(const Watched& watched, bool streamed, Tick tick);
    [[nodiscard]] bool has_terrain(std::uint32_t piece, const Stage& stage) const;
    std::size_t add_terrain(std::uint32_t piece, const Stage& stage, v1::Scenery& scenery);

    sim::EntityId viewer_;
    Vec3 eye_;
    std::vector<Watched> watched_;
    std::vector<Streamed> streamed_;
    // Out of view, but the client keeps their descriptions, so that coming back costs two bytes.
    boost::unordered_flat_map<sim::EntityId, Remembered> remembered_;
    Tick next_forgetting_ = 0;
    std::uint32_t round_ = 0;
    boost::unordered_flat_map<std::uint32_t, std::uint32_t> terrain_sent_;  // each piece's revision
    std::uint32_t placeless_sent_ = 0;
    std::optional<Outlook> outlook_;
    bool loading_ = true;
};

}  // namespace helipad::room
