#include "server/formats/gltf/import.hpp"

#include "protocol/input_error.hpp"

namespace helipad::formats {

Level import_gltf(const LevelRequest& request) {
    throw InputError(request.file, 0, "this version cannot read such a file; give a TOML world");
}

}  // namespace helipad::formats
