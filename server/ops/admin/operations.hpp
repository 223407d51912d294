#pragma once

#include "server/ops/admin/call.hpp"

// openapi.json says what each does.
namespace helipad::ops::admin {

void list_all_rooms(const Call& call);
void make_room(const Call& call);
void close_room(const Call& call);
void save_room(const Call& call);
void list_players(const Call& call);
void remove_player(const Call& call);
void drain(const Call& call);

void list_entities(const Call& call);
void inspect_entity(const Call& call);
void spawn_entity(const Call& call);
void place_entity(const Call& call);
void remove_entity(const Call& call);

}  // namespace helipad::ops::admin
