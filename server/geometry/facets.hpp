#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/geometry/shape.hpp"

namespace helipad {

struct Facet {
    std::array<Vec3, 3> corners;
    Vec3 normal;
};

Bounds bounds_of(const Facet& facet, const Pose& pose);

// What is worked out once for a mesh or a hull: its triangles that have an area, in a tree of boxes.
class Facets {
public:
    Facets(const Mesh& mesh, bool solid);

    [[nodiscard]] std::span<const Facet> all() const { return facets_; }
    // Around all of the mesh's vertices.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] const MassLayout& mass() const { return mass_; }
    // Whether it is a hull with a volume.
    [[nodiscard]] bool encloses() const { return encloses_; }

    // Visits, in the order of all(), the facets that lie in boxes which `wanted` accepts.
    template <typename Wanted, typename Visit>
    void search(const Wanted& wanted, const Visit& visit) const {
        for (std::size_t i = 0; i < branches_.size();) {
            const Branch& branch = branches_[i];
            if (!wanted(branch.box)) {
                i = branch.end;
                continue;
            }
            if (branch.end == ++i) visit(facets_[branch.first]);
        }
    }

private:
    // Depth first. A leaf holds one facet.
    struct Branch {
        Bounds box;
        std::uint32_t first = 0;  // of its facets
        std::uint32_t end = 0;    // of the branches below it
    };

    void grow(std::uint32_t first, std::uint32_t count);

    std::vector<Facet> facets_;
    std::vector<Branch> branches_;
    Bounds bounds_;
    MassLayout mass_;
    bool encloses_ = false;
};

}  // namespace helipad
