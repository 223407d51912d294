#include "client_sample/library/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "client_sample/library/interpolation.hpp"
#include "client_sample/library/predictor.hpp"
#include "client_sample/library/replica_feed.hpp"

namespace helipad::client {
namespace {

// Further ahead of the server's word than this, the body waits.
constexpr Tick longest_guess_seconds = 2;

// The newest steer and camera.
struct Held {
    std::optional<v1::Steer> steer;
    std::optional<v1::Camera> camera;

    void take(const v1::InputFrame& frame) {
        for (const v1::ClientMessage& input : frame.inputs()) {
            if (input.has_steer()) steer = input.steer();
            if (input.has_camera()) camera = input.camera();
        }
    }
};

// Replays the inputs that the server has not yet answered on top of its last word.
class ReplicaPredictor final : public Predictor {
public:
    void start(const v1::Welcome& welcome) override {
        feed_ = std::make_unique<ReplicaFeed>(welcome, sim::make_jolt_physics);
        character_ = sim::EntityId{welcome.entity()};
        longest_guess_ = longest_guess_seconds * welcome.tick_rate();
        base_ = -1;
        steps_.clear();
    }

    void set_inputs(const v1::InputFrame& frame) override {
        const auto tick = static_cast<Tick>(frame.tick());
        v1::InputFrame& known = frames_[tick];
        if (known.SerializeAsString() == frame.SerializeAsString()) return;
        known = frame;
        const auto still_right = static_cast<std::size_t>(std::max<Tick>(0, tick - base_) + 1);
        if (steps_.size() > still_right) {
            steps_.resize(still_right);
            replica_is_current_ = false;
        }
    }

    void correct(Tick tick, const v1::OwnState& state, const Mirror& mirror) override {
        if (tick <= base_) return;
        base_ = tick;
        for (; !frames_.empty() && frames_.begin()->first < tick; frames_.erase(frames_.begin())) {
            held_.take(frames_.begin()->second);
        }
        feed_->update(mirror, tick);
        steps_.clear();

        const sim::MovementState movement = movement_from(state);
        if (!restore(tick, movement, held_)) return;
        const sim::Entity* vehicle = replica().vehicle();
        const Known* known = vehicle != nullptr ? mirror.find(static_cast<std::uint32_t>(vehicle->id)) : nullptr;
        const bool pilots = known != nullptr && vehicle->def->kind == sim::Kind::helicopter &&
                            !known->description->scripted() && movement.vehicle == vehicle->id && movement.seat == 0;
        if (vehicle == nullptr || pilots) steps_.push_back({movement, held_, body()});
    }

    std::optional<PredictedBody> predict(double tick) override {
        if (steps_.empty()) return std::nullopt;
        const double ahead = std::clamp(tick - static_cast<double>(base_), 0.0, static_cast<double>(longest_guess_));
        const auto index = static_cast<std::size_t>(ahead);
        while (steps_.size() < index + 2) {
            if (!step()) return std::nullopt;
        }
        return between(steps_[index].body, steps_[index + 1].body, ahead - std::floor(ahead));
    }

private:
    struct Body {
        std::uint32_t id;
        Placement local, in_world;
    };
    struct Step {
        sim::MovementState state;
        Held held;
        Body body;
    };

    static PredictedBody between(const Body& from, const Body& to, double fraction) {
        Placement in_world = blend(from.in_world, to.in_world, fraction);
        in_world.stance = to.in_world.stance;
        if (from.local.carrier != to.local.carrier) return {to.id, in_world, in_world.pose};
        Placement local = blend(from.local, to.local, fraction);
        local.stance = to.local.stance;
        return {to.id, local, in_world.pose};
    }

    sim::Replica& replica() { return feed_->replica(); }

    bool restore(Tick tick, const sim::MovementState& state, const Held& held) {
        replica_is_current_ = replica().restore(tick, character_, state);
        if (state.steering && held.steer) replica().steer(steer_from(*held.steer));
        if (state.looking && held.camera) replica().look(camera_from(*held.camera));
        return replica_is_current_;
    }

    bool step() {
        const Tick tick = base_ + static_cast<Tick>(steps_.size()) - 1;
        Held held = steps_.back().held;
        if (!replica_is_current_ && !restore(tick, steps_.back().state, held)) return false;
        if (const auto frame = frames_.find(tick); frame != frames_.end()) {
            held.take(frame->second);
            // Boarding and leaving depend on the other players, so they wait for the server.
            for (const v1::ClientMessage& input : frame->second.inputs()) {
                if (input.has_steer()) replica().steer(steer_from(input.steer()));
                if (input.has_camera()) replica().look(camera_from(input.camera()));
                if (input.has_jump()) replica().jump();
            }
        }
        replica().step();
        steps_.push_back({replica().movement_state(), std::move(held), body()});
        return true;
    }

    Body body() {
        const sim::Entity& entity = replica().vehicle() != nullptr ? *replica().vehicle() : *replica().character();
        const Placement in_world{
            .pose = entity.pose, .velocity = entity.velocity, .stance = static_cast<Stance>(entity.stance)};
        Placement local = in_world;
        if (const sim::Entity* carrier = replica().find(entity.carrier)) {
            const Pose frame = inverse(carrier->pose);
            local.pose = frame * entity.pose;
            local.velocity = frame.rotation * entity.own_velocity;
            local.carrier = static_cast<std::uint32_t>(carrier->id);
        }
        return {static_cast<std::uint32_t>(entity.id), local, in_world};
    }

    std::unique_ptr<ReplicaFeed> feed_;
    sim::EntityId character_ = sim::EntityId::none;
    Tick longest_guess_ = 0;

    Tick base_ = -1;                         // the tick of the server's last word
    Held held_;                              // as of then
    std::map<Tick, v1::InputFrame> frames_;  // from then on
    std::vector<Step> steps_;                // one for each tick from then on
    bool replica_is_current_ = false;        // it stands at the last step
};

}  // namespace

std::shared_ptr<Predictor> make_predictor() {
    return std::make_shared<ReplicaPredictor>();
}

}  // namespace helipad::client
