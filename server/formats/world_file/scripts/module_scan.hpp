#pragma once

#include <string>
#include <vector>

namespace helipad::formats {

struct ModuleScan {
    bool is_module = false;
    std::vector<std::string> imports;  // as they are written
};

// Whether it compiles, as a module or as a plain script.
bool is_javascript(const std::string& source);
// A file is a module if it uses `import` or `export`. Throws InputError for a module that does not compile.
ModuleScan scan_module(const std::string& source, const std::string& file);

}  // namespace helipad::formats
