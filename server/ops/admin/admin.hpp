#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/base/log.hpp"
#include "server/hosting/server.hpp"
#include "server/ops/access/access_control.hpp"
#include "server/ops/admin/auth_failure_log.hpp"

// The operator's HTTP API, under /v1/admin.
namespace helipad::ops::admin {

// What the API's operations use. It must outlive Server::run(). Each of the server's RoomHosts must be a HostedRoom.
struct AdminContext {
    hosting::Server& server;
    const AccessControl& access;
    AuthFailureLog& auth_failures;
    Log log;
    std::string default_world;
    bool saves = false;  // there is a data folder
};

net::HttpRoutes http_routes(const AdminContext& context);

// The API's description, and its operations as they are routed, such as "GET /v1/admin/rooms/{room}/players".
std::string_view openapi();
std::vector<std::string> operations();

}  // namespace helipad::ops::admin
