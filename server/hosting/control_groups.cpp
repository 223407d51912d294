#include "server/hosting/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "server/net/http/header_list.hpp"

namespace helipad::hosting {

std::vector<std::filesystem::path> control_groups(std::string_view controller, const std::filesystem::path& root) {
    std::vector<std::filesystem::path> folders;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
    for (std::string number, controllers, path;
         std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
        if (!controllers.empty() && std::ranges::count(net::split_list(controllers), controller) == 0) continue;
        const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
        // In a container the path may be the host's, and the container's own group is then the mount itself.
        for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
            folders.push_back(mount / group);
            if (group.empty()) break;
        }
    }
    return folders;
}

}  // namespace helipad::hosting
