#pragma once

#include "server/ops/admin/call.hpp"

// openapi.json says what each does.
namespace helipad::ops::admin {

void list_all_rooms(const Call& call);
void make_room(const Call& call);
void close_room(const Call& request);
void save_room(const Call& request);
void list_players(const Call& request);
void remove_player(const Call& request);
void drain(const Call& call);

void list_entities(const Call& request);
void inspect_entity(const Call& request);
void spawn_entity(const Call& request);
void place_entity(const Call& request);
void remove_entity(const Call& request);

}  // namespace helipad::ops::admin
