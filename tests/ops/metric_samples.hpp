#pragma once

#include <stdexcept>
#include <string>

namespace helipad::testing {

// A sample's value in Prometheus's text, by its name and labels as they are printed.
inline double sample(const std::string& metrics, const std::string& series) {
    const std::string start = '\n' + series + ' ';
    const std::size_t found = metrics.find(start);
    if (found == std::string::npos) throw std::runtime_error("no " + series + " in:\n" + metrics);
    return std::stod(metrics.substr(found + start.size(), 40));
}

}  // namespace helipad::testing
