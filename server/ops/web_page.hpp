#pragma once

#include "server/net/http.hpp"

namespace helipad::ops {

// The browser client, at / and /assets/. Its files are part of the program, so no request can reach the disk.
net::Handlers web_page();

}  // namespace helipad::ops
