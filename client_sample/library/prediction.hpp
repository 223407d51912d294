#pragma once

#include <memory>

namespace helipad::client {

class Predictor;

// Creates a predictor for ClientOptions::predictor. Each client needs its own. It runs the server's movement code, so
// link the CMake target helipad::prediction.
std::shared_ptr<Predictor> make_predictor();

}  // namespace helipad::client
