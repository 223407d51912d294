#pragma once

#include "core/client/scene.hpp"
#include "protocol/helipad.pb.h"

namespace helipad::client {

// What to draw. core/client/scene.hpp has the members.
using SceneEntity = BasicSceneEntity<v1::Description>;
using Scene = BasicScene<v1::Description>;

// Converts a scene to the full snapshot that JSON clients receive. `before` is the previous snapshot's scene, and is
// used to detect teleports.
v1::Snapshot whole_snapshot(const Scene& scene, const Scene& before);

}  // namespace helipad::client
