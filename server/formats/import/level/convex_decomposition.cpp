#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <utility>

#include "server/formats/import/level/extrusion.hpp"

// Ears are cut off, and then joined again wherever the result stays convex (Hertel and Mehlhorn).
namespace helipad::formats {
namespace {

using CornerList = std::vector<Vec2>;
using IndexRing = std::vector<std::size_t>;  // corners of an outline

constexpr std::size_t max_piece_corners = max_hull_vertices / 2;

// 1 or -1 by the way that a, b, c turn, and 0 if they lie on a line.
int orientation(Vec2 a, Vec2 b, Vec2 c) {
    const Vec2 in = b - a;
    const Vec2 out = c - b;
    const double turn = cross(in, out);
    if (turn * turn <= 1e-18 * dot(in, in) * dot(out, out)) return 0;
    return turn > 0 ? 1 : -1;
}

// Without repeated corners, and those on the line through their neighbours.
CornerList simplified(std::span<const Vec2> polygon) {
    CornerList kept;
    for (const Vec2 corner : polygon) {
        while (kept.size() >= 2 && orientation(kept[kept.size() - 2], kept.back(), corner) == 0) kept.pop_back();
        if (kept.empty() || kept.back() != corner) kept.push_back(corner);
    }
    while (kept.size() >= 3) {
        if (orientation(kept[kept.size() - 2], kept.back(), kept.front()) == 0) {
            kept.pop_back();
        } else if (orientation(kept.back(), kept.front(), kept[1]) == 0) {
            kept.erase(kept.begin());
        } else {
            break;
        }
    }
    return kept;
}

// Edges that only touch do not cross: that is how an editor draws a hole.
bool crosses_itself(const CornerList& outline) {
    const auto straddles = [](Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
        return orientation(a, b, c) * orientation(a, b, d) < 0;
    };
    const std::size_t count = outline.size();
    for (std::size_t i = 0; i + 2 < count; ++i) {
        for (std::size_t j = i + 2; j < count; ++j) {
            const Vec2 end = outline[(j + 1) % count];
            if (straddles(outline[i], outline[i + 1], outline[j], end) &&
                straddles(outline[j], end, outline[i], outline[i + 1]))
                return true;
        }
    }
    return false;
}

bool is_ear(const CornerList& outline, const IndexRing& left, Vec2 a, Vec2 b, Vec2 c) {
    return std::ranges::none_of(left, [&](std::size_t index) {
        const Vec2 other = outline[index];
        return orientation(c, a, other) >= 0 && orientation(a, b, other) >= 0 && orientation(b, c, other) >= 0 &&
               other != a && other != b && other != c;
    });
}

// None if the outline runs out of ears.
std::vector<IndexRing> clip_ears(const CornerList& outline) {
    IndexRing left(outline.size());
    std::iota(left.begin(), left.end(), std::size_t{0});
    std::vector<IndexRing> ears;
    for (std::size_t at = 0, misses = 0; left.size() >= 3; at = (at + 1) % left.size()) {
        const std::size_t a = left[(at + left.size() - 1) % left.size()];
        const std::size_t b = left[at];
        const std::size_t c = left[(at + 1) % left.size()];
        const int turn = orientation(outline[a], outline[b], outline[c]);
        if (turn < 0 || (turn > 0 && !is_ear(outline, left, outline[a], outline[b], outline[c]))) {
            if (++misses > left.size()) return {};
            continue;
        }
        if (turn > 0) ears.push_back({a, b, c});
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
        misses = 0;
    }
    return ears;
}

// `first` has the edge from a to b, and `second` the one from b to a. Empty if they are not convex together.
IndexRing convex_union(const CornerList& outline, IndexRing first, IndexRing second, std::size_t a, std::size_t b) {
    if (first.size() + second.size() - 2 > max_piece_corners) return {};
    std::ranges::rotate(first, std::ranges::find(first, b));
    std::ranges::rotate(second, std::ranges::find(second, a));
    if (orientation(outline[first[first.size() - 2]], outline[a], outline[second[1]]) < 0 ||
        orientation(outline[second[second.size() - 2]], outline[b], outline[first[1]]) < 0)
        return {};
    first.insert(first.end(), second.begin() + 1, second.end() - 1);
    return first;
}

void join_neighbours(const CornerList& outline, std::vector<IndexRing>& rings) {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> owners;
    const auto claim = [&](std::size_t owner) {
        const IndexRing& ring = rings[owner];
        for (std::size_t i = 0; i < ring.size(); ++i) owners[{ring[i], ring[(i + 1) % ring.size()]}] = owner;
    };
    for (std::size_t owner = 0; owner < rings.size(); ++owner) claim(owner);
    for (const auto& [edge, owner] : owners) {
        const auto other = owners.find({edge.second, edge.first});
        if (edge.first > edge.second || other == owners.end() || other->second == owner) continue;
        IndexRing both = convex_union(outline, rings[owner], rings[other->second], edge.first, edge.second);
        if (both.empty()) continue;
        rings[other->second].clear();
        rings[owner] = std::move(both);
        claim(owner);
    }
}

}  // namespace

std::vector<std::vector<Vec2>> decompose_convex(std::span<const Vec2> polygon) {
    const auto finite = [](Vec2 corner) { return std::isfinite(dot(corner, corner)); };
    if (polygon.size() > max_polygon_corners || !std::ranges::all_of(polygon, finite)) return {};
    CornerList outline = simplified(polygon);
    if (outline.size() < 3 || crosses_itself(outline)) return {};
    if (signed_area(outline) < 0) std::ranges::reverse(outline);

    std::vector<IndexRing> rings = clip_ears(outline);
    join_neighbours(outline, rings);
    std::vector<CornerList> pieces;
    double covered = 0;
    for (const IndexRing& ring : rings) {
        CornerList piece;
        for (const std::size_t index : ring) piece.push_back(outline[index]);
        covered += signed_area(piece);
        piece = simplified(piece);
        if (piece.size() >= 3) pieces.push_back(std::move(piece));
    }
    // An outline may also cross itself at a corner.
    if (std::abs(covered - signed_area(outline)) > 1e-6 * covered) return {};
    return pieces;
}

}  // namespace helipad::formats
