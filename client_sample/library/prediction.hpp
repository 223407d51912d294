#pragma once

#include <memory>

namespace helipad::client {

class Predictor;

// For ClientOptions::predictor; one for each client. It runs the server's own movement code, so it needs the target
// helipad::prediction, and with it Jolt.
std::shared_ptr<Predictor> make_predictor();

}  // namespace helipad::client
