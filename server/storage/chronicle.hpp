#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "server/room/game/game.hpp"
#include "server/room/game/witness.hpp"
#include "server/storage/recorder.hpp"

namespace helipad::storage {

// Hears all that enters a game: to record it, and to know whether there is anything new to save.
class Chronicle : public room::Witness {
public:
    // From now on it records. `start` must hold all but what the game itself can tell. Both must outlive their use.
    void begin(const room::Game& game, Recorder& recorder, saved::v1::Start start);
    // The world of the next reload. Without one, a reload ends the recording.
    void expect(std::optional<saved::v1::World> world) { next_world_ = std::move(world); }
    void finish();

    [[nodiscard]] bool recording() const { return recorder_ != nullptr && !recorder_->ended(); }
    // Whether anything has happened since the news was last taken.
    [[nodiscard]] bool has_news() const { return news_; }
    bool take_news() { return std::exchange(news_, false); }

    void joined(const std::string& name, const std::string& data) override;
    void left(sim::EntityId character) override;
    void applied(sim::EntityId character, const v1::ClientMessage& message) override;
    void placed(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) override;
    void spawned(const std::string& recipe) override;
    void removed(sim::EntityId entity) override;
    void reloaded() override;
    void stepped() override;

private:
    template <typename Fill>
    void note(const Fill& fill);

    const room::Game* game_ = nullptr;
    Recorder* recorder_ = nullptr;
    std::optional<saved::v1::World> next_world_;
    std::uint64_t timeouts_ = 0;
    bool news_ = false;
};

}  // namespace helipad::storage
