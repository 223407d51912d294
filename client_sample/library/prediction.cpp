#include "client_sample/library/prediction.hpp"

#include "core/client/prediction/predictor.hpp"

namespace helipad::client {

std::shared_ptr<Predictor> make_predictor() {
    return make_replica_predictor();
}

}  // namespace helipad::client
