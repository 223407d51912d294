#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/math/motion.hpp"
#include "core/math/shape.hpp"
#include "core/math/tile_layer.hpp"
#include "core/movement/controllers/controller_def.hpp"

// What entities and characters are made from. The simulation trusts every value.
namespace helipad::sim {

enum class EntityKind : std::uint8_t { solid, platform, crate, helicopter, mob, character, trigger };

// Whether the physics moves entities of this kind, as dynamic bodies.
constexpr bool is_dynamic(EntityKind kind) {
    return kind == EntityKind::crate || kind == EntityKind::helicopter;
}

// Whether everything passes through entities of this kind and their parts.
constexpr bool is_sensor(EntityKind kind) {
    return kind == EntityKind::mob || kind == EntityKind::trigger;
}

// As the world file spells it.
std::string_view name_of(EntityKind kind);
std::optional<EntityKind> kind_named(std::string_view name);

struct HelicopterDef {
    double power = 1;
    double torque_power = 1;
    double drag = 1;
    double angular_drag = 1;
    double power_filter_factor = 0.6;
};

struct FacingDef {
    std::optional<Plane> plane;
    bool smooth = true;
    double rotation_speed = 5;
    double min_displacement_squared = 1e-8;  // in the plane's pixels, or else metres
    std::string source;                      // empty for the entity itself
};

struct TileSensorDef {
    std::string layer;
    std::vector<Shape2D> shapes;  // about the entity, turning with its heading; empty for its own outline
};

// Bit N is layer N + 1.
struct CollisionFilter {
    std::uint32_t layers = 1;
    std::uint32_t mask = 0xffffffff;
    friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
};

constexpr bool collides(CollisionFilter a, CollisionFilter b) {
    return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0;
}

struct Surface {
    double friction = 0.6;
    double bounce = 0;
    Vec3 velocity;  // a conveyor's, in its own axes
    friend bool operator==(const Surface&, const Surface&) = default;
};

// The world's axes along which a body does not move, and those about which it does not turn. Bit 0 is x.
struct LockedAxes {
    std::uint8_t position = 0, rotation = 0;
};

constexpr Vec3 without_axes(Vec3 vector, std::uint8_t axes) {
    return {(axes & 1U) != 0 ? 0 : vector.x, (axes & 2U) != 0 ? 0 : vector.y, (axes & 4U) != 0 ? 0 : vector.z};
}

// The node of a Godot scene that an entity was made from.
struct SceneNode {
    std::string path;
    std::string moved;  // the node that has to move with the entity
    Pose origin;        // of that one, relative to the entity
};

// When an entity is disabled, over and over.
struct DisabledTimes {
    double period = 0;
    std::vector<std::pair<double, double>> spans;  // in seconds, each from its start up to its end
};

struct ScriptDef;

struct EntityDef {
    std::string name;
    std::string display_name;  // what a player has renamed itself to, if anything
    EntityKind kind = EntityKind::solid;
    Shape shape;
    std::string parent;  // makes this a fixed part of that entity, which is no part itself
    Pose pose;           // a part's is relative to its parent
    Vec3 velocity;
    Vec3 spin;
    std::optional<PathFollow> follow;
    std::shared_ptr<const Track> track;  // a platform's or a mob's, in place of `follow`
    std::optional<Plane> plane;          // a dynamic body keeps to it, and turns only about its normal
    double mass = 20;
    double damping = 0;
    double angular_damping = 0;
    double gravity_scale = 1;
    LockedAxes locked;
    std::optional<Surface> surface;
    CollisionFilter filter;  // a part has its parent's
    bool carries = true;
    bool climbable = false;  // a ladder
    bool one_way = false;    // only what comes down onto it is stopped
    bool always_visible = false;
    std::vector<Vec3> seats;  // the first is the pilot's; none if it cannot be boarded
    std::optional<double> return_after;
    HelicopterDef helicopter;
    std::optional<FacingDef> face_movement;
    std::optional<TileSensorDef> tile_sensor;
    std::optional<std::uint32_t> color;  // 0xRRGGBB, for clients
    std::string data;                    // the game's own, for clients too, as JSON; empty for none
    bool grabbable = false;
    std::shared_ptr<const ScriptDef> script;
    std::string settings;        // for scripts alone, as a JSON object, or empty. A player's are their token's claims
    std::string forward_camera;  // the message type under which the script receives its pilot's camera
    std::string group;           // scripts of one group share a state
    std::shared_ptr<const ControllerDef> controller;  // a character's, a crate's or a helicopter's
    bool bot = false;                                 // a character that scripts drive
    std::shared_ptr<const SceneNode> node;
    std::shared_ptr<const DisabledTimes> disabled_times;

    [[nodiscard]] const std::string& shown_name() const { return display_name.empty() ? name : display_name; }
};

inline bool is_player(const EntityDef& def) {
    return def.kind == EntityKind::character && !def.bot;
}

struct CharacterDef {
    double radius = 0.3;
    double height = 1.8;
    double step_height = 0.4;
    double max_slope = 0.872665;  // 50 degrees
    double walk_speed = 5;
    double jump_speed = 5;
    double climb_speed = 3;
    double carry_grace = 0.1;
    bool keep_momentum = true;
    double ride_reach = 5;
    std::optional<Plane> plane;  // the wall that characters keep to in a side-scroller
    std::shared_ptr<const ControllerDef> controller;
    CollisionFilter filter;
};

}  // namespace helipad::sim
