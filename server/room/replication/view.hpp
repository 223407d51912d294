#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/helipad.pb.h"
#include "server/room/replication/stage.hpp"

namespace helipad::room {

// An entity in one client's view.
struct Watched {
    sim::EntityId id;
    const sim::Entity* entity;  // valid during the tick of the last update
    bool streamed = false;
    bool announced = false;      // the client has been told that it is in view
    std::uint32_t revision = 0;  // of the description that the client has
    Tick announced_at = 0;
    Tick sent_at = -1;       // its state's last snapshot
    Tick acknowledged = -1;  // the newest of those that arrived
};

// What one client can see, and what it has been told of that.
class View {
public:
    // A spectator is none.
    explicit View(sim::EntityId viewer) : viewer_(viewer) {}

    // Finds what is in view from `eye`. Returns what has left, and up to about `bytes` of what the client lacks,
    // nearest first.
    std::optional<v1::ServerMessage> update(Stage& stage, Vec3 eye, std::size_t bytes);
    // The last scenery had to leave some out.
    [[nodiscard]] bool loading() const { return loading_; }

    [[nodiscard]] sim::EntityId viewer() const { return viewer_; }
    [[nodiscard]] Vec3 eye() const { return eye_; }
    // In order of id.
    [[nodiscard]] std::span<Watched> watched() { return watched_; }
    [[nodiscard]] Watched* find(sim::EntityId id);

    PublicKnowledge public_knowledge;

private:
    struct Remembered {
        std::uint32_t revision;
        Tick left_at;
    };
    struct Errand;

    void look_around(Stage& stage);
    std::vector<Watched> in_range(Stage& stage);
    void depart(const Watched& watched, const sim::World& world);
    void forget_old(const sim::World& world);
    std::vector<Errand> errands(Stage& stage);
    std::size_t announce(Watched& watched, Stage& stage, v1::Scenery& scenery);
    [[nodiscard]] bool has_terrain(std::uint32_t piece, const Stage& stage) const;
    std::size_t add_terrain(std::uint32_t piece, const Stage& stage, v1::Scenery& scenery);

    sim::EntityId viewer_;
    Vec3 eye_;
    std::vector<Watched> watched_;
    // Out of view, but the client keeps their descriptions, so that coming back costs two bytes.
    std::unordered_map<sim::EntityId, Remembered> remembered_;
    Tick next_forgetting_ = 0;
    std::vector<std::uint32_t> left_, forgotten_;
    std::unordered_map<std::uint32_t, std::uint32_t> terrain_sent_;  // each piece's revision
    std::uint32_t placeless_sent_ = 0;
    bool loading_ = true;
};

// How far past the interest radius something in view may go before it leaves.
double interest_margin(double interest_radius);

}  // namespace helipad::room
