#include "server/sim/rules/collision_reporter.hpp"

namespace helipad::sim {
namespace {

// Finds what one body touches in this tick, and reports what is new.
class CollisionScan {
public:
    CollisionScan(const EntityStore& store, const SimEntity& body, const std::vector<EntityId>& before, Hooks& hooks)
        : store_(store), body_(body), before_(before), hooks_(hooks) {}

    void scan_bodies() {
        // The physics says nothing of a body that sleeps.
        if (!store_.physics || !body_.dynamic->awake) {
            for (const EntityId id : before_)
                if (const SimEntity* other = store_.find(id); other == nullptr || !other->character_state)
                    now_.push_back(id);
            return;
        }
        constexpr double touching = -1e-3;
        for (const ContactReport& contact : store_.physics->contacts_of(body_.id)) {
            // The physics foresees contacts that may not come about.
            const double closing = std::max(0.0, dot(contact.approach, contact.normal));
            if (contact.depth + closing * store_.dt < touching && !touched_before(contact.other)) continue;
            const SimEntity* const other = store_.find(contact.other);
            const double mass =
                1 / (1 / body_.def->mass + (other != nullptr && other->dynamic ? 1 / other->def->mass : 0));
            report({body_.id, contact.other, contact.point, contact.normal, contact.normal * (mass * closing),
                    contact.approach});
        }
    }

    // Characters are not in the physics.
    void scan_characters(SceneQuery& query) {
        constexpr double touching = 0.03;
        for (const ContactReport& contact :
             std::ranges::equal_range(store_.character_contacts, body_.id, {}, &ContactReport::body))
            report({body_.id, contact.other, contact.point, contact.normal, {}, contact.approach});
        const Vec3 travel = body_.pose.position - body_.previous_pose.position;
        const double size = distance(body_.bounds.min, body_.bounds.max);
        for (const EntityId id : query.characters_near(body_.pose.position, size + length(travel) + touching)) {
            const SimEntity& character = *store_.find(id);
            if (character.seat && character.carrier == body_.id) continue;
            const Vec3 feet = character.pose.position;
            Gap gap = gap_between(store_.capsule_at(feet, character), body_.def->shape, body_.pose);
            if (gap.distance > touching) {
                const Vec3 motion = feet - character.previous_pose.position - travel;
                const auto impact = touched_before(id) ? std::nullopt
                                                       : sweep(store_.capsule_at(feet - motion, character), motion,
                                                               body_.def->shape, body_.pose);
                if (!impact) continue;
                gap = impact->gap;
            }
            report({body_.id, id, gap.point, -gap.normal, {}, character.velocity - body_.velocity});
        }
    }

    std::vector<EntityId> take() { return std::move(now_); }

private:
    [[nodiscard]] bool touched_before(EntityId other) const {
        return std::ranges::find(before_, other) != before_.end();
    }

    void report(const CollisionEvent& collision) {
        if (std::ranges::find(now_, collision.other) != now_.end()) return;
        now_.push_back(collision.other);
        if (!touched_before(collision.other)) hooks_.on_event(collision);
    }

    const EntityStore& store_;
    const SimEntity& body_;
    const std::vector<EntityId>& before_;
    Hooks& hooks_;
    std::vector<EntityId> now_;
};

}  // namespace

void CollisionReporter::add(const SimEntity& entity) {
    if (entity.dynamic && entity.def->script) touching_.try_emplace(entity.id);
}

void CollisionReporter::detect(const EntityStore& store, SceneQuery& query, Hooks& hooks) {
    std::erase_if(touching_, [&](const auto& entry) { return store.find(entry.first) == nullptr; });
    for (auto& [id, touching] : touching_) {
        const SimEntity& body = *store.find(id);
        CollisionScan scan(store, body, touching, hooks);
        if (body.dynamic) {
            scan.scan_bodies();
            scan.scan_characters(query);
        }
        touching = scan.take();
    }
    query.take_cost();  // so that no script is charged for it
}

void CollisionReporter::hash(StateHasher& hasher) const {
    for (const auto& [id, touching] : touching_) hasher(id, touching);
}

}  // namespace helipad::sim
