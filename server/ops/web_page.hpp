#pragma once

#include "server/net/http/http.hpp"

namespace helipad::ops {

// The browser client, at / and /assets/. Its files are part of the program, so no request can reach the disk.
net::HttpRoutes web_page_routes();

}  // namespace helipad::ops
