#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace helipad {

// The text of a file or pipe, as decode_text gives it. Throws InputError for one that is missing, unreadable, a folder,
// or longer than `max_bytes`.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

// UTF-8 or UTF-16 as editors save it, as UTF-8 without a byte order mark and with "\n" for each line end. Throws
// InputError for anything else; `file` is only for its message.
std::string decode_text(std::string bytes, const std::filesystem::path& file);

// While it lives, lists the files that this thread reads or looks for, which outlasts a reader that throws.
class FileLog {
public:
    explicit FileLog(std::vector<std::filesystem::path>& files);
    FileLog(const FileLog&) = delete;
    FileLog& operator=(const FileLog&) = delete;
    ~FileLog();

    // For a file that is not read through read_text_file. Each is listed once.
    static void note(const std::filesystem::path& file);

private:
    std::vector<std::filesystem::path>& files_;
    std::set<std::filesystem::path> seen_;
    FileLog* outer_;
};

}  // namespace helipad
