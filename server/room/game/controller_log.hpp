#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/movement/controllers/controller_failure.hpp"
#include "server/script/script_system.hpp"

namespace helipad::room {

// Logs each failure of a controller the first time, and then only the 10th time, the 100th, and so on.
class ControllerLog {
public:
    void report(const sim::ControllerFailure& failure, const script::LogCallback& log);

private:
    std::map<std::string, std::uint64_t> counts_;  // by file and line
};

}  // namespace helipad::room
