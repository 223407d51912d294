#include "server/sim/world/shared_controllers.hpp"

#include <map>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

namespace helipad::sim {
namespace {

// The controllers of one source.
class PerThread {
public:
    PerThread(ControllerSource source, ControllerLoader load) : source_(std::move(source)), load_(std::move(load)) {}

    // The calling thread's, which only that thread touches.
    LoadedController& own() {
        std::unique_lock lock(mutex_);
        LoadedController& loaded = threads_[std::this_thread::get_id()];
        lock.unlock();
        if (!loaded.controller) loaded = load_(source_);
        return loaded;
    }

private:
    ControllerSource source_;
    ControllerLoader load_;
    std::mutex mutex_;
    std::map<std::thread::id, LoadedController> threads_;
};

class SharedController final : public Controller {
public:
    SharedController(std::shared_ptr<PerThread> all, LoadedController& own)
        : all_(std::move(all)), own_(&own), declaration_(own.controller->declaration()) {}

    [[nodiscard]] const ControllerDeclaration& declaration() const override { return declaration_; }

    std::optional<ControllerError> step(ControlledCharacter& body, const ControllerInput& input, ControllerState& state,
                                        double dt, const RayCaster& rays) override {
        return step_here(body, input, state, dt, rays);
    }
    std::optional<ControllerError> step(ControlledVehicle& body, const ControllerInput& input, ControllerState& state,
                                        double dt, const RayCaster& rays) override {
        return step_here(body, input, state, dt, rays);
    }

private:
    // A room can move to another thread.
    template <typename... Arguments>
    std::optional<ControllerError> step_here(Arguments&... arguments) {
        if (const auto here = std::this_thread::get_id(); std::exchange(thread_, here) != here) own_ = &all_->own();
        if (!own_->controller) return ControllerError{ControllerError::Kind::overran, own_->error};
        return own_->controller->step(arguments...);
    }

    std::shared_ptr<PerThread> all_;
    std::thread::id thread_ = std::this_thread::get_id();
    LoadedController* own_;
    ControllerDeclaration declaration_;
};

struct Registry {
    std::mutex mutex;
    std::map<std::tuple<std::string, std::string, std::string>, std::weak_ptr<PerThread>> sources;

    std::shared_ptr<PerThread> find_or_add(const ControllerSource& source, const ControllerLoader& load) {
        const std::scoped_lock lock(mutex);
        std::erase_if(sources, [](const auto& entry) { return entry.second.expired(); });
        std::weak_ptr<PerThread>& known = sources[{source.file, source.data, source.text}];
        std::shared_ptr<PerThread> all = known.lock();
        if (!all) known = all = std::make_shared<PerThread>(source, load);
        return all;
    }
};

}  // namespace

ControllerLoader share_engines(ControllerLoader load) {
    return [load = std::move(load), registry = std::make_shared<Registry>()](const ControllerSource& source) {
        const std::shared_ptr<PerThread> all = registry->find_or_add(source, load);
        LoadedController& own = all->own();
        if (!own.controller) return LoadedController{.error = own.error, .must_wait = own.must_wait};
        return LoadedController{.controller = std::make_unique<SharedController>(all, own)};
    };
}

}  // namespace helipad::sim
