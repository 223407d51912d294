#pragma once

#include <span>
#include <string_view>

namespace helipad::ops {

struct WebFile {
    std::string_view path;
    std::string_view content_type;
    std::string_view hash;  // of `plain`
    std::string_view plain;
    std::string_view gzipped;
};

// The browser client. client_sample/web/tools/embed.ts writes the definition.
std::span<const WebFile> web_files();

}  // namespace helipad::ops
