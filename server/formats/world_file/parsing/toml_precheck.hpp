#pragma once

#include <filesystem>
#include <string_view>

namespace helipad::formats {

// Counts what toml++ has no limit for, before it parses: a key of very many parts overflows its stack, dotted keys take
// it quadratic time, and a file of nothing but values takes it more than a gigabyte. Throws InputError past a limit.
// Syntax is left to the parser.
void precheck_toml(std::string_view text, const std::filesystem::path& file);

}  // namespace helipad::formats
