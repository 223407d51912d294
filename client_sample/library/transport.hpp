#pragma once

// Transport and Dialer.
#include "core/client/transport.hpp"
