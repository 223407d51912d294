#pragma once

#include <span>

namespace helipad::script {

struct PreludeSource {
    const char* name;  // the file's, without ".js"
    const char* text;
};

// The files of prelude/. Each is a function that takes its native members, and exposes what it has made.
std::span<const PreludeSource> prelude_sources();

}  // namespace helipad::script
