#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/client/prediction/predictor.hpp"
#include "core/client/prediction/replica_sync.hpp"
#include "core/client/replication/from_wire.hpp"
#include "core/client/replication/interpolation.hpp"
#include "core/wire/messages.hpp"

namespace helipad::client {
namespace {

// Prediction stops this far ahead of the last authoritative state.
constexpr Tick max_prediction_seconds = 2;
constexpr std::size_t max_kept_frames = 1024;
// The replica holds what the body is likely to meet in this time, and is filled again if the body gets beyond that.
constexpr double nearby_seconds = 0.5;
constexpr double nearby_margin = 4;  // metres
// Nothing further than this from a body affects its step.
constexpr double step_margin = 1;

// The newest steer and camera.
struct HeldInputs {
    std::optional<wire::Steer> steer;
    std::optional<wire::Camera> camera;

    void apply(const wire::InputFrame& frame) {
        for (const wire::ClientMessage& input : frame.inputs()) {
            if (input.has_steer()) steer = input.steer();
            if (input.has_camera()) camera = input.camera();
        }
    }
};

// Replays the inputs that the server has not yet applied, on top of the last authoritative state.
class ReplicaPredictor final : public Predictor {
public:
    void start(const wire::Welcome& welcome, const ReplicatedWorld& world, ViewIndex& view) override {
        world_ = &world;
        sync_ = std::make_unique<ReplicaSync>(welcome, world, view);
        character_ = sim::EntityId{welcome.entity()};
        max_prediction_ticks_ = max_prediction_seconds * welcome.tick_rate();
        base_tick_ = -1;
        steps_.clear();
    }

    void set_inputs(const wire::InputFrame& frame) override {
        const auto tick = static_cast<Tick>(frame.tick());
        wire::InputFrame& stored = frames_[tick];
        if (stored.SerializeAsString() == frame.SerializeAsString()) return;
        stored = frame;
        // A spectator gets no corrections, which would otherwise do this.
        if (frames_.size() > max_kept_frames) drop_frames_before(frames_.begin()->first + 1);
        const auto valid_steps = static_cast<std::size_t>(std::max<Tick>(0, tick - base_tick_) + 1);
        if (steps_.size() > valid_steps) {
            steps_.resize(valid_steps);
            replica_is_current_ = false;
        }
    }

    void correct(Tick tick, const wire::OwnState& state) override {
        if (tick <= base_tick_) return;
        base_tick_ = tick;
        drop_frames_before(tick);
        steps_.clear();

        const sim::MovementState movement = movement_from(state);
        const Vec3 position = movement.body ? movement.body->pose.position : movement.position;
        // The last prediction tells best how large and how fast the body is.
        gather_nearby(tick, movement, expanded({position, position}, body_reach_));
        if (!restore(tick, movement, held_)) return;
        const sim::Entity* vehicle = replica().vehicle();
        const RemoteEntity* remote =
            vehicle != nullptr ? world_->find(static_cast<std::uint32_t>(vehicle->id)) : nullptr;
        const bool pilots = remote != nullptr && vehicle->def->kind == sim::EntityKind::helicopter &&
                            !remote->description->scripted() && movement.vehicle == vehicle->id && movement.seat == 0;
        if (vehicle == nullptr || pilots) steps_.push_back({movement, held_, body()});
    }

    std::optional<PredictedBody> predict(double tick) override {
        if (steps_.empty()) return std::nullopt;
        const double ahead =
            std::clamp(tick - static_cast<double>(base_tick_), 0.0, static_cast<double>(max_prediction_ticks_));
        const auto index = static_cast<std::size_t>(ahead);
        while (steps_.size() < index + 2) {
            if (!step()) return std::nullopt;
        }
        return interpolate(steps_[index].body, steps_[index + 1].body, ahead - std::floor(ahead));
    }

private:
    struct BodySample {
        std::uint32_t id;
        Placement local, in_world;
        Bounds bounds;
    };
    struct PredictedStep {
        sim::MovementState state;
        HeldInputs held;
        BodySample body;
    };

    static PredictedBody interpolate(const BodySample& from, const BodySample& to, double fraction) {
        Placement in_world = blend(from.in_world, to.in_world, fraction);
        in_world.stance = to.in_world.stance;
        if (from.local.carrier != to.local.carrier) return {to.id, in_world, in_world.pose};
        Placement local = blend(from.local, to.local, fraction);
        local.stance = to.local.stance;
        return {to.id, local, in_world.pose};
    }

    void drop_frames_before(Tick tick) {
        for (; !frames_.empty() && frames_.begin()->first < tick; frames_.erase(frames_.begin()))
            held_.apply(frames_.begin()->second);
    }

    sim::Replica& replica() { return sync_->replica(); }

    bool restore(Tick tick, const sim::MovementState& state, const HeldInputs& held) {
        replica_is_current_ = replica().restore(tick, character_, state);
        if (state.steering && held.steer) replica().steer(steer_from(*held.steer));
        if (state.looking && held.camera) replica().look(protocol::rotation_of(*held.camera));
        return replica_is_current_;
    }

    // Fills the replica for steps from `tick` on, which start within `bounds`.
    void gather_nearby(Tick tick, const sim::MovementState& state, const Bounds& bounds) {
        const Bounds region = expanded(bounds, nearby_margin + body_speed_ * nearby_seconds);
        const Tick until = tick + 1 + static_cast<Tick>(nearby_seconds * world_->tick_rate());
        replica_is_current_ = false;
        sync_->update(base_tick_, state, region, until);
        nearby_region_ = region;
        nearby_until_ = until;
    }

    bool step() {
        const Tick tick = base_tick_ + static_cast<Tick>(steps_.size()) - 1;
        const PredictedStep& last = steps_.back();
        HeldInputs held = last.held;
        if (!run_tick(tick, held)) return false;
        const Bounds swept = expanded(merged(last.body.bounds, own_body().bounds), step_margin);
        body_speed_ = length(own_body().velocity);
        body_reach_ = distance(own_body().bounds.min, own_body().bounds.max) / 2;
        if (tick >= nearby_until_ || !encloses(nearby_region_, swept)) {
            try {
                gather_nearby(tick, last.state, swept);
            } catch (const BadMessage&) {
                return false;  // correct() reports it, once the body is there
            }
            held = last.held;
            if (!run_tick(tick, held)) return false;
        }
        steps_.push_back({replica().movement_state(), std::move(held), body()});
        return true;
    }

    // Steps the replica on from the last step, which is at `tick`.
    bool run_tick(Tick tick, HeldInputs& held) {
        if (!replica_is_current_ && !restore(tick, steps_.back().state, held)) return false;
        if (const auto frame = frames_.find(tick); frame != frames_.end()) {
            held.apply(frame->second);
            // Boarding and leaving depend on the other players, so they wait for the server.
            for (const wire::ClientMessage& input : frame->second.inputs()) {
                if (input.has_steer()) replica().steer(steer_from(input.steer()));
                if (input.has_camera()) replica().look(protocol::rotation_of(input.camera()));
                if (input.has_jump()) replica().jump();
            }
        }
        replica().step();
        return true;
    }

    const sim::Entity& own_body() {
        return replica().vehicle() != nullptr ? *replica().vehicle() : *replica().character();
    }

    BodySample body() {
        const sim::Entity& entity = own_body();
        const Placement in_world{
            .pose = entity.pose, .velocity = entity.velocity, .stance = static_cast<Stance>(entity.stance)};
        Placement local = in_world;
        if (const sim::Entity* carrier = replica().find(entity.carrier)) {
            const Pose frame = inverse(carrier->pose);
            local.pose = frame * entity.pose;
            local.velocity = frame.rotation * entity.own_velocity;
            local.carrier = static_cast<std::uint32_t>(carrier->id);
        }
        return {static_cast<std::uint32_t>(entity.id), local, in_world, entity.bounds};
    }

    const ReplicatedWorld* world_ = nullptr;
    std::unique_ptr<ReplicaSync> sync_;
    sim::EntityId character_ = sim::EntityId::none;
    Tick max_prediction_ticks_ = 0;

    Tick base_tick_ = -1;                      // of the last authoritative state
    HeldInputs held_;                          // at that tick
    std::map<Tick, wire::InputFrame> frames_;  // from then on
    std::vector<PredictedStep> steps_;         // one for each tick from then on
    bool replica_is_current_ = false;          // the replica is at the last step

    Bounds nearby_region_;   // the replica holds all that is in here,
    Tick nearby_until_ = 0;  // up to this tick
    double body_reach_ = 0, body_speed_ = 0;
};

}  // namespace

std::shared_ptr<Predictor> make_replica_predictor() {
    return std::make_shared<ReplicaPredictor>();
}

}  // namespace helipad::client
