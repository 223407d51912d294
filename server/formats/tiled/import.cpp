#include "server/formats/tiled/import.hpp"

#include "protocol/input_error.hpp"

namespace helipad::formats {

Level import_tiled(const LevelRequest& request) {
    throw InputError(request.file, 0, "this version cannot read such a file; give a TOML world");
}

}  // namespace helipad::formats
