#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/client/replication/interpolation.hpp"
#include "core/client/replication/view_index.hpp"
#include "core/math/spatial_index.hpp"
#include "core/movement/collision/convex.hpp"
#include "core/movement/collision/tile_colliders.hpp"

namespace helipad::client {

// Finds the deck that a body is above, or is about to be above, by lowering the body's shape onto what lies beneath it.
// Here a deck is anything solid that is drawn at another time than the body. All else that is solid is ground.
class DeckFinder {
public:
    // How long an answer is good for.
    static constexpr double interval_seconds = 0.05;

    DeckFinder() { tiles_.limit_memory(); }

    struct Body {
        const ViewIndex::Entry* entry = nullptr;
        Placement placement;
        std::uint32_t deck = 0;  // the last answer
        bool takes_off = false;  // it is known to leave the ground shortly
    };

    // Notes where all that moves is at the sampler's time. The world and the view must not change until the last
    // deck_under().
    void prepare(const ReplicatedWorld& world, const ViewIndex& view, Sampler& sampler,
                 const std::function<bool(const ViewIndex::Entry& root)>& is_deck);
    // The id of the deck, which is never a part, or 0.
    std::uint32_t deck_under(const Body& body);

private:
    // Seconds from now. The last gives a fade the time to end before the body arrives.
    static constexpr std::array<double, 3> look_ahead{0, 0.2, 0.45};
    using Course = std::array<Pose, look_ahead.size()>;

    struct Mover {
        const ViewIndex::Entry* entry;
        bool is_deck;
        Course course;
    };
    // A body's shape, about to be lowered.
    struct Probe {
        sim::Convex convex;
        Bounds bounds;
    };
    struct Hit {
        const Mover* mover = nullptr;
        double distance = 0;
    };

    std::optional<Course> course_of(const ViewIndex::Entry& root, Sampler& sampler) const;
    std::optional<double> distance_down(const Probe& probe, double limit, const Shape& shape, const Pose& pose);
    Hit first_mover(const Probe& probe, double limit, std::size_t moment);
    bool has_fixed_within(const Probe& probe, double limit);
    bool rests_on_ground(const Probe& probe);
    void update_fixed();

    const ReplicatedWorld* world_ = nullptr;
    const ViewIndex* view_ = nullptr;
    std::vector<Mover> movers_;
    SpatialIndex mover_index_{8};
    bool has_decks_ = false;

    // These are brought up to date only when a body is found over a deck.
    std::vector<const ViewIndex::Entry*> fixed_;
    SpatialIndex fixed_index_{8};
    std::uint64_t fixed_revision_ = 0;
    sim::TileColliders tiles_;
    std::uint64_t tile_changes_seen_ = 0;
    std::uint32_t preparations_ = 0;

    // Scratch space.
    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> near_movers_, near_fixed_;
    std::vector<sim::Obstacle> near_tiles_, pieces_;
    int casts_left_ = 0;
};

}  // namespace helipad::client
