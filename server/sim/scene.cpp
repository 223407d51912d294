#include "server/sim/scene.hpp"

#include <limits>

namespace helipad::sim {
namespace {

constexpr std::array moving_roles{Role::driven, Role::loose, Role::puppet};

// What a Node shows as read-only.
Entity& writable(Node& node) {
    return node;
}

void set_twist(Node& node, const Twist& twist) {
    writable(node).velocity = twist.velocity;
    writable(node).spin = twist.spin;
}

void follow_parent(Node& part, const Node& parent) {
    writable(part).pose = parent.pose * part.def->pose;
    part.bounds = bounds_of(part.def->shape, part.pose);
    part.own_velocity = parent.velocity_at(part.pose.position);
    set_twist(part, {part.own_velocity, parent.spin});
}

bool can_be_ridden(const Node& node) {
    return node.touchable() || std::ranges::any_of(node.pieces, &Node::touchable);
}

}  // namespace

Scene::Scene(int ticks_a_second, double pull, CharacterDef characters, Tick first_tick)
    : tick_rate(ticks_a_second),
      dt(1.0 / ticks_a_second),
      gravity(pull),
      character(std::move(characters)),
      tick(first_tick) {}

Node& Scene::create(EntityId id, std::shared_ptr<const EntityDef> def, Role role, Node* parent) {
    Node& node = *nodes_.emplace(id, std::make_unique<Node>()).first->second;
    node.id = id;
    node.def = std::move(def);
    node.sitters.resize(node.def->seats.size(), EntityId::none);
    if (parent != nullptr) node.whole = parent;
    if (nodes_.size() > shortcuts_.size()) shortcuts_.assign(2 * shortcuts_.size(), nullptr);
    on_added(node);
    node.role = role;
    set_role(node, role);
    return node;
}

Node& Scene::add(EntityId id, std::shared_ptr<const EntityDef> def, Role role, const Pose& pose,
                 const std::optional<Motion>& motion) {
    Node& node = create(id, std::move(def), role, nullptr);
    writable(node).pose = node.previous = pose;
    writable(node).motion = motion;
    moved(node);
    return node;
}

Node& Scene::add_part(EntityId id, std::shared_ptr<const EntityDef> def, Node& parent) {
    resume(parent);
    Node& part = create(id, std::move(def), Role::part, &parent);
    part.parent = parent.id;
    parent.parts.push_back(id);
    parent.pieces.push_back(&part);
    follow_parent(part, parent);
    parent.bounds = merged(parent.bounds, part.bounds);
    return part;
}

void Scene::remove(Node& node) {
    on_removing(node);
    const std::vector<Node*> parts = std::exchange(node.pieces, {});
    node.parts.clear();
    for (Node* part : parts) remove(*part);
    if (node.role == Role::part) {
        std::erase(node.whole->parts, node.id);
        std::erase(node.whole->pieces, &node);
        moved(*node.whole);
    }
    renew_body(*node.whole);
    touch_index(*node.whole);
    erase_by_id(restless_, node);
    erase_by_id(roles_.at(static_cast<std::size_t>(node.role)), node);
    const EntityId id = node.id;
    shortcut_to(id) = nullptr;
    nodes_.erase(id);
}

void Scene::set_role(Node& node, Role role) {
    resume(node);
    rouse(node);
    touch_index(*node.whole);
    erase_by_id(restless_, node);
    if (role == Role::loose) insert_by_id(restless_, node);
    erase_by_id(roles_.at(static_cast<std::size_t>(node.role)), node);
    node.role = role;
    insert_by_id(roles_.at(static_cast<std::size_t>(role)), node);
    node.walker = role == Role::walker ? std::make_unique<Walker>() : nullptr;
    node.loose = role == Role::loose ? std::make_unique<Loose>() : nullptr;
    touch_index(*node.whole);
    renew_body(*node.whole);
}

void Scene::make_kinematic(Node& node) {
    resume(node);
    if (node.role != Role::driven) set_role(node, Role::driven);
}

void Scene::update_chunk(const TileLayer& layer, Cell chunk) {
    BodyId body = terrain.update(layer, chunk);
    drop_body(body);
    terrain_to_make = true;
}

void Scene::remove_layer(const TileLayer& layer) {
    for (BodyId body : terrain.remove(layer)) drop_body(body);
}

void Scene::move(Node& node, const Pose& pose, const Twist& twist) {
    writable(node).pose = pose;
    set_twist(node, twist);
    moved(node);
}

void Scene::moved(Node& node) {
    resume(node);
    rouse(node);
    node.bounds = node.walker ? bounds_of(capsule_at(node.pose.position)) : bounds_of(node.def->shape, node.pose);
    for (Node* part : node.pieces) {
        follow_parent(*part, node);
        part->teleports = node.teleports;
        part->teleported_at = node.teleported_at;
        node.bounds = merged(node.bounds, part->bounds);
    }
    if (!moving_stale_ && std::ranges::count(moving_roles, node.role) > 0 && moving_.follow(node, dt)) {
        ++changes;
    } else {
        touch_index(node);
    }
}

void Scene::teleport(Node& node, const Pose& pose) {
    const Pose from = inverse(node.pose);
    writable(node).pose = pose;
    if (node.walker && !node.seat) set_yaw(node, yaw_of(pose.rotation));
    node.previous = node.pose;
    node.turned_from.reset();
    ++node.teleports;
    node.teleported_at = tick + 1;
    moved(node);
    if (node.role != Role::driven) renew_body(node);
    if (!can_be_ridden(node)) return;
    for (const Role role : {Role::loose, Role::walker})
        for (Node* rider : all(role))
            if (rider->carrier == node.id) teleport(*rider, pose * (from * rider->pose));
}

// A capsule's bounds are the same whichever way it faces.
void Scene::set_yaw(Node& node, double yaw) {
    node.walker->yaw = yaw;
    writable(node).pose.rotation = yaw_rotation(yaw);
}

void Scene::set_velocity(Node& body, Vec3 velocity) {
    Loose& state = edit_body(body);
    state.stirred = state.stirred || velocity != body.velocity;
    body.own_velocity += velocity - std::exchange(writable(body).velocity, velocity);
}

void Scene::set_spin(Node& body, Vec3 spin) {
    Loose& state = edit_body(body);
    state.stirred = state.stirred || spin != body.spin;
    state.own_spin += spin - std::exchange(writable(body).spin, spin);
}

void Scene::set_motion(Node& node, const Motion& motion) {
    resume(node);
    writable(node).motion = motion;
    ++node.revision;
}

void Scene::clear_motion(Node& node) {
    if (!node.motion) return;
    resume(node);
    writable(node).motion.reset();
    node.progress.reset();
    node.guided = true;
    ++node.revision;
}

void Scene::set_occupant(Node& vehicle, std::uint32_t seat, EntityId occupant) {
    vehicle.sitters.at(seat) = occupant;
    rouse(*vehicle.whole);
}

void Scene::release_riders(const Node& node) {
    if (!can_be_ridden(node)) return;
    for (const Role role : {Role::loose, Role::walker}) {
        for (Node* rider : all(role)) {
            if (rider->carrier != node.id) continue;
            rider->carrier = EntityId::none;
            rider->own_velocity = rider->velocity;
            if (rider->loose) edit_body(*rider).own_spin = rider->spin;
            if (!rider->walker) continue;
            rider->stance = Stance::airborne;
            rider->walker->grace = 0;
            if (character.keep_momentum) rider->walker->momentum += node.velocity_at(rider->pose.position);
        }
    }
}

void Scene::renew_body(Node& node) {
    rouse(node);
    drop_body(node.body);
    if (physics && node.solid()) bodies_to_make.push_back(node.id);
}

void Scene::rouse(Node& node) {
    if (!node.dormant) return;
    node.dormant = false;
    ++rousings;
    insert_by_id(restless_, node);
}

void Scene::collect_woken() {
    for (const EntityId id : physics->take_woken())
        if (Node* node = find(id)) rouse(*node);
}

void Scene::drop_dormant() {
    std::erase_if(restless_, [](const Node* body) { return body->dormant; });
}

Node* Scene::find(EntityId id) const {
    if (id == EntityId::none) return nullptr;
    Node*& node = shortcut_to(id);
    if (node == nullptr || node->id != id) {
        const auto found = nodes_.find(id);
        if (found == nodes_.end()) return nullptr;
        node = found->second.get();
    }
    return node;
}

void Scene::drop_suspended() {
    std::erase_if(roles_.at(static_cast<std::size_t>(Role::driven)), [](const Node* node) { return node->suspended; });
}

void Scene::resume(Node& node) {
    if (!node.suspended) return;
    node.suspended = false;
    insert_by_id(roles_.at(static_cast<std::size_t>(Role::driven)), node);
    on_resumed(node);
}

void Scene::find_obstacles(const Bounds& region, std::vector<Obstacle>& found) {
    if (std::exchange(fixed_stale_, false)) index_fixed();
    if (std::exchange(moving_stale_, false)) index_moving();
    found.clear();
    terrain.find(region, found);
    fixed_.find(region, found);
    moving_.find(region, found);
}

std::uint32_t Scene::ticks_in(double seconds) const {
    constexpr double most = std::numeric_limits<std::uint32_t>::max();
    return static_cast<std::uint32_t>(std::clamp(std::round(seconds * tick_rate), 0.0, most));
}

void Scene::drop_body(BodyId& body) {
    if (physics && body != BodyId::none) physics->remove(body);
    body = BodyId::none;
}

void Scene::touch_index(const Node& node) {
    ++changes;
    if (node.role != Role::walker) (node.role == Role::fixed ? fixed_stale_ : moving_stale_) = true;
}

void Scene::index_fixed() {
    fixed_.clear();
    for (Node* node : all(Role::fixed)) fixed_.add(*node);
    fixed_.build();
}

void Scene::index_moving() {
    moving_.clear();
    for (const Role role : moving_roles) for_each(all(role), [&](Node& node) { moving_.add_moving(node, dt); });
    moving_.build();
}

}  // namespace helipad::sim
