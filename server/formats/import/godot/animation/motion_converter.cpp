#include "server/formats/import/godot/animation/motion_converter.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/formats/import/godot/animation/follower_posture.hpp"
#include "server/formats/import/godot/animation/track_baker.hpp"
#include "server/formats/import/godot/colliders/collider_builder.hpp"

namespace helipad::formats::godot {
namespace {

// Uneven, so that they fall on no keys.
constexpr int sample_count = 23;
double sample_time(int index, double period) {
    return period * (index + 0.37) / sample_count;
}

double period_of(const PathFollow& follow) {
    return (follow.path->curve.length() / std::abs(follow.speed) + follow.wait) * (follow.ping_pong ? 2 : 1);
}

// The follower's own rule, or one that does just what an animation does with its progress.
std::optional<PathFollow> constant_speed_follow(const AnimatedNode& animated_node) {
    if (animated_node.tracks.empty()) return animated_node.follow;
    if (animated_node.tracks.size() > 1 || animated_node.tracks[0].target != AnimatedProperty::Target::progress)
        return std::nullopt;
    const double period = animated_node.tracks[0].track.period();
    const double length = animated_node.follow->path->curve.length();
    for (const double laps : {1.0, -1.0, 2.0, -2.0}) {
        PathFollow follow = *animated_node.follow;
        follow.speed = laps * length / period;
        follow.progress = animated_node.progress_at(period * 1e-12);
        follow.loop = true;
        follow.ping_pong = std::abs(laps) == 2;
        follow.wait = 0;
        bool agrees = true;
        for (int i = 0; i < sample_count && agrees; ++i) {
            const double seconds = sample_time(i, period);
            agrees = std::abs(*sample(Motion{.follow = follow}, seconds).progress -
                              animated_node.progress_at(seconds)) < 1e-3 * length;
        }
        if (agrees) return follow;
    }
    return std::nullopt;
}

// Whether it scales all directions alike, so that a follower's speed stays steady.
bool keeps_shape(const Affine& frame, bool is_2d) {
    const Vec3 scale = frame.scale();
    const auto is_like_x = [&](double other) { return std::abs(other - scale.x) < 1e-3 * scale.x; };
    return is_like_x(scale.y) && !frame.is_skewed() && (is_2d || (is_like_x(scale.z) && frame.determinant() > 0));
}

class MotionConverter {
public:
    MotionConverter(ImportContext& context, SceneAnimator& animator, const GodotNode& node, sim::EntityDef& def)
        : context_(context),
          animator_(animator),
          node_(node),
          def_(def),
          animated_node_(animator.animated_node(node)),
          to_world_(context.to_world(node)),
          from_initial_(inverse_affine(to_world_ * animated_node_.transform_at(0))) {}

    Pose run() {
        std::vector<const AnimatedNode*> moving;
        const AnimatedNode* follower = nullptr;
        for (const AnimatedNode* link = &animated_node_; link != nullptr; link = link->parent) {
            report_unplayed(*link);
            if (link->moves()) moving.push_back(link);
            if (link->follow && follower == nullptr) follower = link;
            cost_ += 1 + link->tracks.size();
        }
        if (follower != nullptr && (moving.empty() || moving == std::vector{follower}) && try_follow_path(*follower))
            return {};
        return moving.empty() ? Pose{} : bake(moving);
    }

private:
    // The transform from the node's initial pose to its pose at that time.
    [[nodiscard]] Affine displacement_at(double seconds) const {
        context_.count_bytes(node_, 16 * cost_);
        return to_world_ * animated_node_.transform_at(seconds) * from_initial_;
    }

    void report_unplayed(const AnimatedNode& link) const {
        if (!link.unsupported_property.empty())
            context_.warn(node_, fmt::format("Helipad cannot play the animation of the {} of {}",
                                             link.unsupported_property, link.node->name));
        else if (!link.unplayed_animation.empty() && !link.moves())
            context_.warn(node_,
                          fmt::format("it stands still, since the animation \"{}\" does not both loop and autoplay",
                                      link.unplayed_animation));
    }

    bool try_follow_path(const AnimatedNode& follower) {
        std::optional<PathFollow> rule = constant_speed_follow(follower);
        const auto path = animator_.world_path(*follower.node->parent);
        if (!rule || !path) return false;
        const double scale = path->curve.length() / rule->path->curve.length();
        rule->path = path;
        rule->speed *= scale;
        rule->progress *= scale;
        rule->h_offset = rule->v_offset = 0;
        for (const AnimatedNode* link = &animated_node_; link != &follower; link = link->parent)
            rule->rotates &= link->turns_with_parent;
        const Affine frame = to_world_ * animator_.initial_transform(*follower.node->parent);
        if (follower.moves() && !keeps_shape(frame, path->plane.has_value())) return false;
        if (rule->rotates && !path->plane) {
            PathFollow local = *follower.follow;
            local.speed = 0;
            local.loop = local.ping_pong = false;
            rule->tilt = bake_tilt(path->curve, [&](double share) {
                context_.count_bytes(node_, 16);
                local.progress = share * local.path->curve.length();
                return frame.rotation() * sample(Motion{.follow = local}, 0).pose.rotation;
            });
        }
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
        // What the offsets cannot express is applied to the shape.
        const Pose carried = pose_now();
        const Pose rest = inverse(carried) * def_.pose;
        const bool turned = angle_between(rest.rotation, {}) > 1e-4 && def_.shape.type != ShapeType::sphere;
        if (turned || length(rest.position) > 1e-4) def_.shape = transformed_shape(def_.shape, rest);
        def_.pose = carried;
        def_.follow = rule;
        return true;
    }

    // Nothing unless it turns steadily, which includes not at all.
    [[nodiscard]] std::optional<Vec3> constant_spin(double period) const {
        const double step = period / 64;
        const Vec3 spin = rotation_vector(displacement_at(step).rotation()) / step;
        for (int i = 0; i < sample_count; ++i) {
            const double seconds = sample_time(i, 2 * period);
            if (angle_between(displacement_at(seconds).rotation(), rotation_from_vector(spin * seconds)) > 0.002)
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

    Pose bake(const std::vector<const AnimatedNode*>& moving) {
        std::vector<double> periods;
        for (const AnimatedNode* link : moving) {
            for (const AnimatedProperty& animated_property : link->tracks)
                periods.push_back(animated_property.track.period());
            if (link->follow && link->follow->speed != 0) periods.push_back(period_of(*link->follow));
        }
        const double period = common_period(periods);
        std::vector<double> times;
        for (const AnimatedNode* link : moving)
            for (const AnimatedProperty& animated_property : link->tracks)
                for (int lap = 0; lap * animated_property.track.period() < period; ++lap) {
                    context_.count_bytes(node_, 64 * animated_property.track.size());
                    for (const double point : animated_property.track.key_times())
                        times.push_back(lap * animated_property.track.period() + point);
                }
        const std::optional<Vec3> spin = constant_spin(period);
        def_.spin = spin.value_or(Vec3{});
        const Vec3 resting = def_.pose.position;
        const Track track = bake_track(std::move(times), period, [&](double seconds) {
            const Affine displacement = displacement_at(seconds);
            return Pose{displacement * resting, spin ? Quat{} : displacement.rotation()};
        });
        def_.pose.position = track.keys.front().position;
        const auto is_displaced = [&](const Track::Keyframe& key) {
            return distance(key.position, def_.pose.position) > 1e-4;
        };
        if (track.turns || std::ranges::any_of(track.keys, is_displaced))
            def_.track = std::make_shared<const Track>(track);
        return {def_.pose.position - resting};
    }

    ImportContext& context_;
    SceneAnimator& animator_;
    const GodotNode& node_;
    sim::EntityDef& def_;
    const AnimatedNode& animated_node_;
    Affine to_world_, from_initial_;
    std::size_t cost_ = 0;
};

}  // namespace

Pose set_motion(ImportContext& context, SceneAnimator& animator, const GodotNode& node, sim::EntityDef& def) {
    return MotionConverter(context, animator, node, def).run();
}

}  // namespace helipad::formats::godot
