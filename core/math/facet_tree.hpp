#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/math/shape.hpp"

namespace helipad {

struct Facet {
    std::array<Vec3, 3> corners;
    Vec3 normal;
};

Bounds bounds_of(const Facet& facet, const Pose& pose);

// A bounding volume hierarchy over the triangles of a mesh or a hull, with its mass. Triangles without area are
// dropped.
class FacetTree {
public:
    FacetTree(const Mesh& mesh, bool solid);

    [[nodiscard]] std::span<const Facet> all() const { return facets_; }
    // Around all of the mesh's vertices.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] const MassProperties& mass() const { return mass_; }
    // Whether it is a hull with a volume.
    [[nodiscard]] bool is_solid_hull() const { return is_solid_hull_; }

    // Visits, in the order of all(), the facets whose boxes `wanted` accepts.
    template <typename Wanted, typename Visit>
    void search(const Wanted& wanted, const Visit& visit) const {
        for (std::size_t i = 0; i < nodes_.size();) {
            const TreeNode& node = nodes_[i];
            if (!wanted(node.box)) {
                i = node.end;
                continue;
            }
            if (node.end == ++i) visit(facets_[node.first]);
        }
    }

private:
    // Depth first. A leaf holds one facet.
    struct TreeNode {
        Bounds box;
        std::uint32_t first = 0;  // the index of its first facet
        std::uint32_t end = 0;    // one past the last node of its subtree
    };

    void build_subtree(std::uint32_t first, std::uint32_t count);

    std::vector<Facet> facets_;
    std::vector<TreeNode> nodes_;
    Bounds bounds_;
    MassProperties mass_;
    bool is_solid_hull_ = false;
};

}  // namespace helipad
