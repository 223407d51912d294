#include "server/script/script_system.hpp"

#include "server/script/script_host.hpp"

namespace helipad::script {
namespace {

bool is_interactive(ScriptHost& host, const sim::Entity& entity) {
    const ScriptInstance* script = host.script_for(entity.id);
    return script != nullptr && script->has_callback(Callback::interact);
}

}  // namespace

ScriptSystem::ScriptSystem(sim::World& world, LogCallback log, const ScriptCheckpoint* checkpoint,
                           CheckMemory check_memory)
    : host_(world.def().scripts.empty()
                ? nullptr
                : std::make_unique<ScriptHost>(world, std::move(log), checkpoint, std::move(check_memory))) {}

ScriptSystem::~ScriptSystem() = default;

void ScriptSystem::start() {
    if (!host_) return;
    host_->start_new_scripts();
    host_->remove_destroyed();
    host_->api.finish_moves();
}

SendResult ScriptSystem::send(sim::EntityId player, sim::EntityId target, std::string_view type,
                              std::string_view json) {
    const ScriptInstance* script = host_ ? host_->find(target) : nullptr;
    if (script == nullptr) return SendResult::no_script;
    if (script->disabled()) return SendResult::disabled;
    host_->post_message(target, type, Packer().json(json).bytes(), {player, true});
    return SendResult::queued;
}

InteractResult ScriptSystem::interact(sim::EntityId player, std::optional<sim::EntityId> item) {
    if (!host_) return item ? InteractResult::not_interactive : InteractResult::out_of_reach;
    const sim::Entity* named = item ? host_->world.find(*item) : nullptr;
    if (item && (named == nullptr || !is_interactive(*host_, *named))) return InteractResult::not_interactive;
    for (const sim::Entity* entity : host_->api.within_reach_of(player)) {
        if (host_->visibility.hides(host_->world, entity->id, player)) continue;
        if (item ? entity != named && whole_of(*entity) != *item : !is_interactive(*host_, *entity)) continue;
        ScriptInstance& script = *host_->script_for(item.value_or(entity->id));
        script.owner = player;
        host_->post(script.id(), Callback::interact, Packer().player(player));
        return InteractResult::queued;
    }
    return InteractResult::out_of_reach;
}

bool ScriptSystem::deliver(const ExternalEvent& event) {
    return host_ && host_->deliver(event);
}

bool ScriptSystem::decides_joins() const {
    const ScriptInstance* const rules = host_ ? host_->find(sim::EntityId::none) : nullptr;
    return rules != nullptr && rules->has_callback(Callback::join_request);
}

std::optional<std::string> ScriptSystem::ask_to_join(std::string_view name, std::string_view data,
                                                     std::string_view claims) {
    ScriptInstance* const rules = host_ ? host_->find(sim::EntityId::none) : nullptr;
    if (rules == nullptr) return std::nullopt;
    if (decides_joins()) host_->start_new_scripts();
    Packer request;
    request.object().key("name").text(name).key("data").json(data).key("claims").json(claims).end();
    return rules->ask(Callback::join_request, request.bytes());
}

std::optional<std::string> ScriptSystem::ask_to_ride(sim::EntityId player, const sim::SeatChoice& seat) {
    if (!host_) return std::nullopt;
    const EntityHandle vehicle = host_->handle_of(seat.vehicle).value_or(EntityHandle{seat.vehicle});
    const Sendable arguments = Packer().player(player).handle(vehicle).number(seat.seat).take();
    for (const sim::EntityId id : {sim::EntityId::none, vehicle.id}) {
        ScriptInstance* const script = id != sim::EntityId::none ? host_->script_for(id) : host_->find(id);
        if (script == nullptr) continue;
        if (auto refusal = script->ask(Callback::ride_request, arguments)) return refusal;
    }
    return std::nullopt;
}

std::optional<std::string> ScriptSystem::ask_to_rename(sim::EntityId player, std::string_view name) {
    ScriptInstance* const rules = host_ ? host_->find(sim::EntityId::none) : nullptr;
    if (rules == nullptr) return std::nullopt;
    return rules->ask(Callback::rename_request, Packer().player(player).text(name).take());
}

std::vector<ServerRequest> ScriptSystem::take_requests() {
    return host_ ? std::exchange(host_->requests, {}) : std::vector<ServerRequest>{};
}

SharedView ScriptSystem::shared_of(sim::EntityId entity) const {
    const SharedStates::Entry* const entry = host_ ? host_->shared.find(entity) : nullptr;
    return entry != nullptr ? SharedView{entry->store.published(), entry->audiences} : SharedView{};
}

bool ScriptSystem::has_shared() const {
    return host_ && !host_->shared.all().empty();
}

std::vector<Notice> ScriptSystem::take_notices() {
    return host_ ? std::exchange(host_->notices, {}) : std::vector<Notice>{};
}

std::shared_ptr<const PublicState> ScriptSystem::public_state() const {
    return host_ ? host_->public_store.published() : nullptr;
}

const Visibility& ScriptSystem::visibility() const {
    static const Visibility nothing_hidden;
    return host_ ? host_->visibility : nothing_hidden;
}

std::optional<std::string> ScriptSystem::restore_error() const {
    return host_ ? host_->restore_error : std::nullopt;
}

ScriptCheckpoint ScriptSystem::checkpoint() const {
    return host_ ? host_->checkpoint() : ScriptCheckpoint{};
}

std::uint64_t ScriptSystem::quick_hash() const {
    return host_ ? host_->write_hash.value() : 0;
}

double ScriptSystem::seconds_spent() const {
    return host_ ? to_seconds(host_->time_spent) : 0;
}

std::optional<ScriptFileTime> ScriptSystem::take_slowest() {
    return host_ ? host_->usage.take_slowest() : std::nullopt;
}

std::size_t ScriptSystem::bytes() const {
    return host_ ? host_->usage.bytes() : 0;
}

int ScriptSystem::disabled() const {
    return host_ ? host_->usage.disabled : 0;
}

std::uint64_t ScriptSystem::timeouts() const {
    return host_ ? host_->timeouts : 0;
}

}  // namespace helipad::script
