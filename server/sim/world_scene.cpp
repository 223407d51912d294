#include "server/sim/world_scene.hpp"

namespace helipad::sim {

Node& WorldScene::node_of(const Rovers::Rover& rover) {
    rovers_.catch_up(*rover.node);
    return *rover.node;
}

std::span<const Entity* const> WorldScene::entities() {
    for (const Rovers::Rover& rover : rovers_.all()) rovers_.catch_up(*rover.node);
    return entities_;
}

void WorldScene::move_rovers() {
    ++changes;
    rovers_.advance(tick + 1);
    const auto suspend = [&](Node* mob) {
        mob->suspended = mob->role == Role::driven && rovers_.adopt(*mob);
        return mob->suspended;
    };
    if (std::erase_if(mobs_, suspend) > 0) drop_suspended();
}

void WorldScene::on_added(Node& node) {
    ++turnover;
    insert_by_id(entities_, node);
    if (node.def->kind == Kind::mob || node.whole->def->kind == Kind::mob) insert_by_id(mobs_, node);
}

void WorldScene::on_removing(Node& node) {
    ++turnover;
    if (node.suspended) rovers_.release(node);
    erase_by_id(entities_, node);
    erase_by_id(mobs_, node);
}

void WorldScene::on_resumed(Node& node) {
    rovers_.release(node);
    insert_by_id(mobs_, node);
}

}  // namespace helipad::sim
