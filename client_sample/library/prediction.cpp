#include "client_sample/library/prediction.hpp"

#include "core/client/prediction/predictor.hpp"
#include "core/controller/default_engine.hpp"

namespace helipad::client {

std::shared_ptr<Predictor> make_predictor() {
    return make_replica_predictor(controller::load_with_quickjs);
}

}  // namespace helipad::client
