#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace helipad::storage {

inline constexpr std::size_t kept_generations = 3;
inline constexpr std::size_t kept_earlier_worlds = 100;

// One room's folder of saves. Whatever fails throws std::system_error.
class SaveDirectory {
public:
    explicit SaveDirectory(std::filesystem::path folder) : folder_(std::move(folder)) {}

    struct SaveEntry {
        std::filesystem::path file;
        std::uint64_t number;
        std::uint32_t world_digest;
    };
    // Newest first.
    [[nodiscard]] std::vector<SaveEntry> saves() const;
    // Files with the extension of a save, but without a sequence number.
    [[nodiscard]] std::vector<std::filesystem::path> misnamed_saves() const;

    std::filesystem::path add(std::uint32_t world_digest, std::string_view bytes) const;
    // Writes a marker file beside a save that failed to open, so that the save is never deleted.
    static void mark_bad(const std::filesystem::path& file, std::string_view why);

    // Deletes old saves. Keeps the newest generations, and the last save before each recent change of the world file.
    void prune() const;
    // Deletes all but the bad ones, and the folder if that leaves it empty.
    void clear() const;
    void remove_temporaries() const;

private:
    [[nodiscard]] std::vector<std::filesystem::path> files_with_suffix(std::string_view suffix) const;

    std::filesystem::path folder_;
};

}  // namespace helipad::storage
