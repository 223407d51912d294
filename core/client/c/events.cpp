#include "core/client/c/events.hpp"

#include <algorithm>
#include <utility>

#include "core/client/c/errors.hpp"
#include "core/client/json/value_text.hpp"

namespace helipad::client::c {
namespace {

struct EventFields {
    HelipadEventType type = HELIPAD_EVENT_OTHER;
    std::uint32_t entity = 0;
    std::uint32_t other = 0;
    const char* name = "";
    const wire::Value* value = nullptr;
    const char* detail = "";
};

EventFields fields_of(HelipadEventType type, const wire::SeatChange& change) {
    return {type, change.player(), change.vehicle()};
}

EventFields fields_of(HelipadEventType type, const wire::TileCrossing& crossing) {
    return {.type = type, .entity = crossing.entity(), .name = crossing.tile().c_str(), .value = &crossing.data()};
}

EventFields fields_of(const wire::Event& event) {
    switch (event.body_case()) {
        case wire::Event::kBoarded:
            return fields_of(HELIPAD_EVENT_BOARDED, event.boarded());
        case wire::Event::kDismounted:
            return fields_of(HELIPAD_EVENT_DISMOUNTED, event.dismounted());
        case wire::Event::kMobHit:
            return {HELIPAD_EVENT_MOB_HIT, event.mob_hit().player(), event.mob_hit().mob()};
        case wire::Event::kTileEntered:
            return fields_of(HELIPAD_EVENT_TILE_ENTERED, event.tile_entered());
        case wire::Event::kTileLeft:
            return fields_of(HELIPAD_EVENT_TILE_LEFT, event.tile_left());
        case wire::Event::kScriptMessage:
            return {.type = HELIPAD_EVENT_SCRIPT_MESSAGE,
                    .entity = event.script_message().entity(),
                    .name = event.script_message().type().c_str(),
                    .value = &event.script_message().arg()};
        case wire::Event::kPlayerScript:
            return {HELIPAD_EVENT_PLAYER_SCRIPT, event.player_script().entity()};
        case wire::Event::kSharedChanged:
            return {HELIPAD_EVENT_SHARED_CHANGED, event.shared_changed().entity()};
        case wire::Event::BODY_NOT_SET:
            break;
    }
    return {};
}

EventFields fields_of(const wire::ServerMessage& message) {
    switch (message.body_case()) {
        case wire::ServerMessage::kWelcome:
            return {.type = HELIPAD_EVENT_WELCOME,
                    .entity = message.welcome().entity(),
                    .name = message.welcome().room().c_str()};
        case wire::ServerMessage::kScenery:
            return {HELIPAD_EVENT_SCENERY};
        case wire::ServerMessage::kEvent:
            return fields_of(message.event());
        case wire::ServerMessage::kTileAnswer:
            return {.type = HELIPAD_EVENT_TILE_ANSWER, .other = message.tile_answer().id()};
        case wire::ServerMessage::kRefusal:
            return {.type = HELIPAD_EVENT_REFUSAL,
                    .name = message.refusal().message().c_str(),
                    .detail = message.refusal().detail().c_str()};
        case wire::ServerMessage::kGoodbye:
            return {.type = HELIPAD_EVENT_GOODBYE,
                    .other = static_cast<std::uint32_t>(message.goodbye().reason()),
                    .detail = message.goodbye().detail().c_str()};
        case wire::ServerMessage::kSnapshot:
        case wire::ServerMessage::BODY_NOT_SET:
            break;
    }
    return {};
}

}  // namespace

void EventList::assign(std::vector<wire::ServerMessage> messages) {
    messages_ = std::move(messages);
    values_.assign(messages_.size(), "null");
    events_.clear();
    for (const wire::ServerMessage& message : messages_) {
        const EventFields fields = fields_of(message);
        std::string& value = values_[events_.size()];
        if (fields.value != nullptr) value = json_of(*fields.value);
        if (fields.type == HELIPAD_EVENT_SHARED_CHANGED) {
            wire::Value changes;
            *changes.mutable_struct_value() = message.event().shared_changed().values();
            value = json_of(changes);
        }
        events_.push_back({fields.type, fields.entity, fields.other, fields.name, value.c_str(), fields.detail});
    }
}

const wire::ServerMessage& EventList::message(std::uint32_t index) const {
    if (index >= messages_.size())
        throw CallError(HELIPAD_ERROR_NOT_FOUND, "the last update has no event " + std::to_string(index));
    return messages_[index];
}

bool EventList::has_welcome() const {
    return std::ranges::any_of(messages_, &wire::ServerMessage::has_welcome);
}

bool EventList::changes_public_state() const {
    return has_welcome() || std::ranges::any_of(messages_, [](const wire::ServerMessage& message) {
               return message.scenery().has_public_state();
           });
}

}  // namespace helipad::client::c
