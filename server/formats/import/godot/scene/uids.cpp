#include "server/formats/import/godot/scene/uids.hpp"

#include <deque>

#include "server/formats/import/godot/scene/binary_parser.hpp"
#include "server/formats/import/godot/scene/binary_reader.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/model_scene.hpp"
#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats::godot {
namespace {

std::string uid_in_text(std::string_view text) {
    constexpr std::string_view key = "uid=\"";
    const std::size_t start = text.find(key);
    if (start == std::string_view::npos) return {};
    text.remove_prefix(start + key.size());
    return std::string(text.substr(0, text.find('"')));
}

}  // namespace

std::string uid_of(FileSource& files, const std::filesystem::path& file) {
    constexpr std::size_t text_bytes = 1024;
    constexpr std::size_t binary_bytes = std::size_t{160} * 1024;  // the sizes of all blocks come before the first
    if (is_model(file)) return uid_in_text(files.peek(file.string() + ".import", text_bytes));
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".tscn" || extension == ".tres") {
        const std::string text = files.peek(file, text_bytes);
        return uid_in_text(std::string_view(text).substr(0, text.find(']')));
    }
    const bool may_be_binary = extension == ".scn" || extension == ".res" || extension == ".meshlib" ||
                               extension == ".shape" || extension == ".anim" || extension == ".phymat";
    const std::string start = may_be_binary ? files.peek(file, binary_bytes) : "";
    return is_binary_resource(start) ? binary_uid(start) : "";
}

std::map<std::string, std::filesystem::path, std::less<>> find_uids(FileSource& files,
                                                                    const std::filesystem::path& root) {
    std::map<std::string, std::filesystem::path, std::less<>> found;
    std::size_t seen = 0;
    std::set<std::filesystem::path> visited;
    for (std::deque<std::filesystem::path> folders(1); !folders.empty() && seen < max_searched_files;
         folders.pop_front()) {
        const std::filesystem::path folder = folders.front();
        if (!visited.insert(files.real_path(root / folder / ".")).second) continue;
        const std::set<std::string> names = files.list(root / folder);
        seen += names.size();
        if (!folder.empty() && (names.contains(".gdignore") || names.contains("project.godot"))) continue;
        for (const std::string& name : names) {
            if (name.starts_with('.')) continue;
            if (name.ends_with('/'))
                folders.push_back(folder / name.substr(0, name.size() - 1));
            else if (std::string uid = uid_of(files, root / folder / name); !uid.empty())
                found.emplace(std::move(uid), folder / name);
        }
    }
    return found;
}

}  // namespace helipad::formats::godot
