#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "server/room/game/game.hpp"
#include "server/room/game/game_observer.hpp"
#include "server/storage/replays/recording_writer.hpp"

namespace helipad::storage {

// Observes every change that enters a game, to record it and to know whether there is anything new to save.
class RecordingObserver : public room::GameObserver {
public:
    // Starts recording. It fills in the build, first tick and hash of `start`. The game and the writer must outlive
    // the recording.
    void begin(const room::Game& game, RecordingWriter& writer, saved::v1::Start start);
    // The world of the next reload. Without one, a reload ends the recording.
    void set_next_world(std::optional<saved::v1::World> world) { next_world_ = std::move(world); }
    void finish();

    [[nodiscard]] bool is_recording() const { return writer_ != nullptr && !writer_->ended(); }
    // Whether anything has happened since the last take_changes().
    [[nodiscard]] bool has_changes() const { return changed_; }
    bool take_changes() { return std::exchange(changed_, false); }

    void on_join(const std::string& name, const std::string& data, const std::string& claims) override;
    void on_external(const script::ExternalEvent& event) override;
    void on_leave(sim::EntityId character) override;
    void on_message(sim::EntityId character, const v1::ClientMessage& message) override;
    void on_place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) override;
    void on_spawn(const std::string& spawn_json) override;
    void on_remove(sim::EntityId entity) override;
    void on_reload() override;
    void on_step() override;

private:
    template <typename Fill>
    void record_entry(const Fill& fill);

    const room::Game* game_ = nullptr;
    RecordingWriter* writer_ = nullptr;
    std::optional<saved::v1::World> next_world_;
    std::uint64_t timeouts_ = 0;
    bool changed_ = false;
};

}  // namespace helipad::storage
