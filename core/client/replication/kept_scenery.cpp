#include "core/client/replication/kept_scenery.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "core/base/text.hpp"
#include "core/client/replication/from_wire.hpp"
#include "core/wire/limits.hpp"
#include "core/wire/space_used.hpp"

namespace helipad::client {
namespace {

constexpr std::size_t max_hash_bytes = 64;
constexpr std::size_t piece_overhead_bytes = 96;

struct PieceRange {
    std::uint32_t first, count;
};

bool is_usable_hash(const std::string& hash) {
    return !hash.empty() && hash.size() <= max_hash_bytes && printable(hash) == hash;
}

// More would make the join take too many packets.
std::size_t ranges_that_fit(const wire::Join& join) {
    constexpr std::size_t max_ranges = 1000;
    constexpr std::size_t max_range_bytes = 10;
    constexpr std::size_t envelope_bytes = 32;
    const std::size_t used = std::min(join.ByteSizeLong() + envelope_bytes, protocol::max_client_message_bytes);
    return std::min(max_ranges, (protocol::max_client_message_bytes - used) / max_range_bytes);
}

// A few bytes of references can stand for any amount, so `allowance` limits the memory that they take.
template <typename Piece>
Piece& append_parsed(std::vector<Piece>& list, const protocol::SceneryPiece& piece, std::size_t& allowance) {
    Piece& parsed = list.emplace_back();
    if (!parsed.ParseFromString(piece.message)) throw BadMessage("a reference to kept scenery that cannot be read");
    const std::size_t bytes = wire::space_used(parsed);
    if (bytes > allowance) throw BadMessage("more references to kept scenery than fit in memory");
    allowance -= bytes;
    return parsed;
}

template <typename Piece>
void move_to_front(std::vector<Piece>& from, std::vector<Piece>& to) {
    to.insert(to.begin(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

KeptScenery::KeptScenery(std::string_view bytes, std::size_t max_bytes) : max_bytes_(max_bytes) {
    std::optional<protocol::SceneryFile> given = protocol::read_scenery_file(bytes);
    if (!given || !is_usable_hash(given->hash)) return;
    file_.hash = std::move(given->hash);
    for (auto& [number, piece] : given->pieces) add(number, std::move(piece));
}

void KeptScenery::list_in(wire::Join& join) const {
    wire::KeptScenery& kept = *join.mutable_kept_scenery() = {};
    kept.set_hash(file_.hash);
    std::vector<PieceRange> ranges;
    for (const auto& [number, piece] : file_.pieces) {
        if (ranges.empty() || ranges.back().first + ranges.back().count != number) ranges.push_back({number, 0});
        ++ranges.back().count;
    }
    if (const std::size_t most = ranges_that_fit(join); ranges.size() > most) {
        std::ranges::stable_sort(ranges, std::greater{}, &PieceRange::count);
        ranges.resize(most);
        std::ranges::sort(ranges, {}, &PieceRange::first);
    }
    for (const auto [first, count] : ranges) {
        kept.add_ranges(first);
        kept.add_ranges(count);
    }
}

void KeptScenery::handle_welcome(const wire::Welcome& welcome) {
    matches_world_ = is_usable_hash(welcome.scenery_hash());
    if (!matches_world_ || welcome.scenery_hash() == file_.hash) return;
    file_ = {.hash = welcome.scenery_hash()};
    used_bytes_ = 0;
}

void KeptScenery::expand(wire::Scenery& scenery) const {
    if (!scenery.has_kept()) return;
    wire::Scenery found;
    std::size_t allowance = max_bytes_;
    for (const std::uint32_t number : scenery.kept().terrain()) {
        const protocol::SceneryPiece& piece = find(number);
        if (piece.kind == Kind::path) {
            append_parsed(*found.mutable_paths(), piece, allowance);
        } else if (piece.kind == Kind::tile_layer) {
            append_parsed(*found.mutable_tile_layers(), piece, allowance);
        } else if (piece.kind == Kind::tile_chunk) {
            append_parsed(*found.mutable_tile_chunks(), piece, allowance);
        } else {
            throw BadMessage("a reference to kept scenery of another kind");
        }
    }
    const std::vector<std::uint32_t>& triples = scenery.kept().entities();
    if (triples.size() % 3 != 0) throw BadMessage("an incomplete reference to kept scenery");
    for (std::size_t at = 0; at < triples.size(); at += 3) {
        const protocol::SceneryPiece& piece = find(triples[at]);
        if (piece.kind != Kind::description) throw BadMessage("a reference to kept scenery of another kind");
        wire::Description& description = append_parsed(*found.mutable_entities(), piece, allowance);
        description.set_id(triples[at + 1]);
        description.clear_parent();
        if (triples[at + 2] != 0) description.set_parent(triples[at + 2]);
    }
    scenery.clear_kept();
    move_to_front(*found.mutable_paths(), *scenery.mutable_paths());
    move_to_front(*found.mutable_tile_layers(), *scenery.mutable_tile_layers());
    move_to_front(*found.mutable_tile_chunks(), *scenery.mutable_tile_chunks());
    move_to_front(*found.mutable_entities(), *scenery.mutable_entities());
    // A parent comes before its parts, whichever of them was kept.
    std::ranges::stable_partition(*scenery.mutable_entities(), std::not_fn(&wire::Description::has_parent));
}

void KeptScenery::keep(const wire::Scenery& scenery) {
    if (!matches_world_) return;
    keep_all(Kind::path, scenery.paths());
    keep_all(Kind::tile_layer, scenery.tile_layers());
    keep_all(Kind::tile_chunk, scenery.tile_chunks());
    keep_all(Kind::description, scenery.entities());
}

template <typename Piece>
void KeptScenery::keep_all(Kind kind, const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
        if (piece.has_piece() && !file_.pieces.contains(piece.piece()))
            add(piece.piece(), {kind, piece.SerializeAsString()});
    }
}

void KeptScenery::add(std::uint32_t number, protocol::SceneryPiece piece) {
    const std::size_t bytes = piece.message.size() + piece_overhead_bytes;
    if (bytes > max_bytes_ - used_bytes_) return;
    used_bytes_ += bytes;
    piece.message.shrink_to_fit();
    file_.pieces.emplace(number, std::move(piece));
}

const protocol::SceneryPiece& KeptScenery::find(std::uint32_t number) const {
    const auto found = file_.pieces.find(number);
    if (!matches_world_ || found == file_.pieces.end()) throw BadMessage("a reference to scenery that was not kept");
    return found->second;
}

std::string KeptScenery::bytes() const {
    return file_.pieces.empty() ? "" : protocol::write_scenery_file(file_);
}

}  // namespace helipad::client
