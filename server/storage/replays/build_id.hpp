#pragma once

#include <string>

namespace helipad::storage {

// The version, and a checksum of which program, physics library and maths library are running.
const std::string& build_id();

}  // namespace helipad::storage
