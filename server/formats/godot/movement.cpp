#include "server/formats/godot/movement.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/godot/pieces.hpp"
#include "server/formats/godot/track_baker.hpp"

namespace helipad::formats::godot {
namespace {

// Uneven, so that they fall on no keys.
constexpr int probes = 23;
double probe_time(int index, double period) {
    return period * (index + 0.37) / probes;
}

double period_of(const Follow& follow) {
    return (follow.path->curve.length() / std::abs(follow.speed) + follow.wait) * (follow.ping_pong ? 2 : 1);
}

// The follower's own rule, or one that does just what an animation does with its progress.
std::optional<Follow> steady_follow(const Joint& joint) {
    if (joint.drives.empty()) return joint.follow;
    if (joint.drives.size() > 1 || joint.drives[0].property != Drive::Property::progress) return std::nullopt;
    const double period = joint.drives[0].channel.period();
    const double length = joint.follow->path->curve.length();
    for (const double laps : {1.0, -1.0, 2.0, -2.0}) {
        Follow follow = *joint.follow;
        follow.speed = laps * length / period;
        follow.progress = joint.progress_at(period * 1e-12);
        follow.loop = true;
        follow.ping_pong = std::abs(laps) == 2;
        follow.wait = 0;
        bool agrees = true;
        for (int i = 0; i < probes && agrees; ++i) {
            const double seconds = probe_time(i, period);
            agrees = std::abs(*sample(Motion{.follow = follow}, seconds).progress - joint.progress_at(seconds)) <
                     1e-3 * length;
        }
        if (agrees) return follow;
    }
    return std::nullopt;
}

class Mover {
public:
    Mover(Context& context, Rig& rig, const Node& node, sim::EntityDef& def)
        : context_(context),
          rig_(rig),
          node_(node),
          def_(def),
          joint_(rig.joint(node)),
          to_world_(context.to_world(node)),
          from_rest_(inverted(to_world_ * joint_.at(0))) {}

    Pose run() {
        std::vector<const Joint*> moving;
        const Joint* follower = nullptr;
        for (const Joint* link = &joint_; link != nullptr; link = link->carrier) {
            report_unplayed(*link);
            if (link->moves()) moving.push_back(link);
            if (link->follow && follower == nullptr) follower = link;
            cost_ += 1 + link->drives.size();
        }
        if (follower != nullptr && (moving.empty() || moving == std::vector{follower}) && follow(*follower)) return {};
        return moving.empty() ? Pose{} : bake(moving);
    }

private:
    // From where the node rests to where it is then.
    [[nodiscard]] Affine shift(double seconds, bool turning) const {
        context_.spend(node_, 16 * cost_);
        return to_world_ * joint_.at(seconds, turning) * from_rest_;
    }

    void report_unplayed(const Joint& link) const {
        if (!link.unplayable.empty())
            context_.warn(node_, fmt::format("Helipad cannot play the animation of the {} of {}", link.unplayable,
                                             link.node->name));
        else if (!link.idle.empty() && !link.moves())
            context_.warn(
                node_,
                fmt::format("it stands still, since the animation \"{}\" does not both loop and autoplay", link.idle));
    }

    bool follow(const Joint& follower) {
        std::optional<Follow> rule = steady_follow(follower);
        const auto path = rig_.world_path(*follower.node->parent);
        if (!rule || !path) return false;
        const double scale = path->curve.length() / rule->path->curve.length();
        rule->path = path;
        rule->speed *= scale;
        rule->progress *= scale;
        rule->h_offset = rule->v_offset = 0;
        for (const Joint* link = &joint_; link != &follower; link = link->carrier)
            rule->rotates &= link->turns_with_carrier;
        // Following without pitch is no rule of Helipad's.
        if (rule->rotates && (*follower.node)["rotation_mode"].whole(3) == 1 &&
            path->bounds.max.y - path->bounds.min.y > 1e-3)
            return false;
        if (rule->speed == 0)
            context_.warn(
                node_, fmt::format("it stands still on its path; give {} the metadata `speed`", follower.node->name));

        const auto pose_now = [&] { return sample(Motion{.start = def_.pose, .follow = rule}, 0).pose; };
        const Pose bare = pose_now();
        Vec3 offset = def_.pose.position - bare.position;
        if (const auto& plane = path->plane) {
            const Vec2 pixels = plane->to_pixels(def_.pose.position) - plane->to_pixels(bare.position);
            offset = rotation_from_vector({0, 0, rule->rotates ? -plane->heading_of(bare.rotation) : 0}) *
                     Vec3{pixels.x, pixels.y, 0};
        } else if (rule->rotates) {
            offset = inverse(bare.rotation) * offset;
        }
        rule->h_offset = offset.x;
        rule->v_offset = offset.y;
        // What the offsets cannot say goes into the shape.
        const Pose carried = pose_now();
        const Pose rest = inverse(carried) * def_.pose;
        const bool turned = angle_between(rest.rotation, {}) > 1e-4 && def_.shape.type != ShapeType::sphere;
        if (turned || length(rest.position) > 1e-4) def_.shape = rebased(def_.shape, rest);
        def_.pose = carried;
        def_.follow = rule;
        return true;
    }

    // Nothing unless it turns steadily, which includes not at all.
    [[nodiscard]] std::optional<Vec3> steady_spin(double period) const {
        const double step = period / 64;
        const Vec3 spin = rotation_vector(shift(step, true).rotation()) / step;
        for (int i = 0; i < probes; ++i) {
            const double seconds = probe_time(i, 2 * period);
            if (angle_between(shift(seconds, true).rotation(), rotation_from_vector(spin * seconds)) > 0.03)
                return std::nullopt;
        }
        return length(spin) > 1e-6 ? spin : Vec3{};
    }

    [[nodiscard]] double common_period(const std::vector<double>& periods) const {
        const double longest = std::ranges::max(periods);
        for (int laps = 1; laps <= 16; ++laps)
            if (std::ranges::all_of(periods,
                                    [&](double each) { return std::abs(std::remainder(longest * laps, each)) < 1e-4; }))
                return longest * laps;
        context_.warn(
            node_,
            "its movements never fall into step, so all start again with the longest; make their lengths multiples");
        return longest;
    }

    Pose bake(const std::vector<const Joint*>& moving) {
        std::vector<double> periods;
        for (const Joint* link : moving) {
            for (const Drive& drive : link->drives) periods.push_back(drive.channel.period());
            if (link->follow && link->follow->speed != 0) periods.push_back(period_of(*link->follow));
        }
        const double period = common_period(periods);
        std::vector<double> times;
        for (const Joint* link : moving)
            for (const Drive& drive : link->drives)
                for (int lap = 0; lap * drive.channel.period() < period; ++lap) {
                    context_.spend(node_, 64 * drive.channel.size());
                    for (const double point : drive.channel.turning_points())
                        times.push_back(lap * drive.channel.period() + point);
                }
        const std::optional<Vec3> spin = steady_spin(period);
        if (!spin) context_.warn(node_, "its turning is left out, since Helipad plays only a steady spin");
        def_.spin = spin.value_or(Vec3{});
        const Vec3 resting = def_.pose.position;
        Track track = bake_track(std::move(times), period,
                                 [&](double seconds) { return shift(seconds, spin.has_value()) * resting; });
        def_.pose.position = track.keys.front().position;
        const auto strays = [&](const Track::Key& key) { return distance(key.position, def_.pose.position) > 1e-4; };
        if (std::ranges::any_of(track.keys, strays)) def_.track = std::make_shared<const Track>(std::move(track));
        return {def_.pose.position - resting};
    }

    Context& context_;
    Rig& rig_;
    const Node& node_;
    sim::EntityDef& def_;
    const Joint& joint_;
    Affine to_world_, from_rest_;
    std::size_t cost_ = 0;
};

}  // namespace

Pose set_movement(Context& context, Rig& rig, const Node& node, sim::EntityDef& def) {
    return Mover(context, rig, node, def).run();
}

}  // namespace helipad::formats::godot
