#pragma once

// LinkConditions and with_conditions().
#include "core/client/link_simulator.hpp"
