#pragma once

#include "server/ops/admin/api_call.hpp"

// openapi.json says what each does.
namespace helipad::ops::admin {

void list_all_rooms(const ApiCall& call);
void create_room(const ApiCall& call);
void close_room(const ApiCall& request);
void save_room(const ApiCall& request);
void send_message(const ApiCall& request);
void list_players(const ApiCall& request);
void remove_player(const ApiCall& request);
void drain(const ApiCall& call);

void list_entities(const ApiCall& request);
void inspect_entity(const ApiCall& request);
void spawn_entity(const ApiCall& request);
void place_entity(const ApiCall& request);
void remove_entity(const ApiCall& request);

}  // namespace helipad::ops::admin
