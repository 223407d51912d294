#include <algorithm>
#include <cmath>
#include <limits>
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
            if (const wire::Camera* given = protocol::camera_in(input)) camera = *given;
        }
    }
};

bool flies_as_built_in(const RemoteEntity& vehicle) {
    return vehicle.kind == sim::EntityKind::helicopter && !vehicle.description->scripted();
}

bool is_stopped(const sim::MovementState& state) {
    return state.controller && state.controller->fallback_ticks == sim::ControllerStatus::for_good;
}

// Replays the inputs that the server has not yet applied, on top of the last authoritative state.
class ReplicaPredictor final : public Predictor {
public:
    explicit ReplicaPredictor(sim::ControllerLoader loader) : loader_(std::move(loader)) {}

    void start(const wire::Welcome& welcome, const ReplicatedWorld& world, ViewIndex& view) override {
        world_ = &world;
        sync_ = std::make_unique<ReplicaSync>(welcome, world, view, loader_);
        character_controller_ = welcome.character().controller();
        character_ = sim::EntityId{welcome.entity()};
        max_prediction_ticks_ = max_prediction_seconds * welcome.tick_rate();
        base_tick_ = -1;
        steps_.clear();
        if (welcome.moved()) drop_frames_before(std::numeric_limits<Tick>::max());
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

        sim::MovementState movement = movement_from(state);
        const RemoteEntity* const seat = world_->find(state.vehicle());
        if (state.has_controller())
            movement.controller = status_from(
                state.controller(), seat != nullptr ? seat->description->controller() : character_controller_);
        const Vec3 position = movement.body ? movement.body->pose.position : movement.position;
        // The last prediction tells best how large and how fast the body is.
        gather_nearby(tick, movement, expanded({position, position}, body_reach_));
        if (!restore(tick, movement, held_)) return;
        if (state.has_controller() != (own_body().controller != nullptr)) return;
        const sim::Entity* vehicle = replica().vehicle();
        const bool pilots = seat != nullptr && vehicle != nullptr && movement.vehicle == vehicle->id &&
                            movement.seat == 0 && movement.body;
        if (vehicle == nullptr || (pilots && (state.has_controller() || flies_as_built_in(*seat))))
            steps_.push_back({movement, held_, body()});
    }

    std::optional<PredictedBody> predict(double tick) override {
        if (steps_.empty()) return std::nullopt;
        const double ahead =
            std::clamp(tick - static_cast<double>(base_tick_), 0.0, static_cast<double>(max_prediction_ticks_));
        const auto index = static_cast<std::size_t>(ahead);
        while (steps_.size() < index + 2) {
            if (!step()) return std::nullopt;
        }
        PredictedBody body = interpolate(steps_[index].body, steps_[index + 1].body, ahead - std::floor(ahead));
        body.controller = steps_[index + 1].state.controller;
        const std::optional<sim::VehicleState>& from = steps_[index].state.body;
        const std::optional<sim::VehicleState>& to = steps_[index + 1].state.body;
        if (from && from->tether && to && to->tether && !to->tether->supported) {
            body.load = static_cast<std::uint32_t>(to->tether->load);
            body.load_offset =
                lerp(from->tether->position, to->tether->position, ahead - std::floor(ahead)) - body.in_world.position;
        }
        return body;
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
        const Bounds reach = merged(own_body().bounds, replica().take_ray_bounds().value_or(own_body().bounds));
        const Bounds swept = expanded(merged(last.body.bounds, reach), step_margin);
        body_speed_ = length(own_body().velocity);
        body_reach_ = distance(reach.min, reach.max) / 2;
        if (tick >= nearby_until_ || !encloses(nearby_region_, swept)) {
            try {
                gather_nearby(tick, last.state, swept);
            } catch (const BadMessage&) {
                return false;  // correct() reports it, once the body is there
            }
            held = last.held;
            if (!run_tick(tick, held)) return false;
        }
        const sim::MovementState state = replica().movement_state();
        // The server runs a controller that this client cannot, so any prediction would be wrong.
        if (is_stopped(state) && !is_stopped(last.state)) {
            replica_is_current_ = false;
            return false;
        }
        steps_.push_back({state, std::move(held), body()});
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
                if (const wire::Camera* camera = protocol::camera_in(input))
                    replica().look(protocol::rotation_of(*camera));
                if (input.has_jump()) replica().jump();
                if (input.has_buttons()) replica().hold_buttons(input.buttons().bits());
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

    sim::ControllerLoader loader_;
    wire::Controller character_controller_;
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

std::shared_ptr<Predictor> make_replica_predictor(sim::ControllerLoader loader) {
    return std::make_shared<ReplicaPredictor>(std::move(loader));
}

}  // namespace helipad::client
