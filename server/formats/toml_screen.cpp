#include "server/formats/toml_screen.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "server/formats/limits.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

class Screen {
public:
    Screen(std::string_view text, const std::filesystem::path& file) : text_(text), file_(file) {}

    void run() {
        for (; at_ < text_.size(); ++at_) take(text_[at_]);
        if (!open_.empty()) fail(open_.back(), fmt::format("this {} is never closed", text_[open_.back()]));
    }

private:
    void take(char character) {
        switch (character) {
            case '#':
                at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
                return;
            case '"':
            case '\'':
                return skip_string(character);
            case '.':
                return count(dots_, max_nesting - 1, "dots in one key");
            case '=':
                if (dots_ > 0) count(dotted_keys_, max_dotted_keys, "dotted keys (a = { b = 1 } needs none)");
                check_value();
                [[fallthrough]];
            case ',':
                dots_ = 0;
                return count(values_, max_values, "values");
            case '[':
            case '{':
                return open();
            case ']':
            case '}':
                return close(character);
            case '\n':
                return end_line();
            default:
                if (static_cast<unsigned char>(character) > 0x7f) refuse_stray_character();
        }
    }

    void open() {
        open_.push_back(at_);
        if (open_.size() > max_nesting) fail(at_, fmt::format("brackets nest past the limit of {}", max_nesting));
        count(values_, max_values, "values");
    }

    void close(char bracket) {
        if (open_.empty()) fail(at_, fmt::format("this {} closes nothing; remove it, or add what it closes", bracket));
        const char wanted = text_[open_.back()] == '[' ? ']' : '}';
        if (bracket != wanted) fail(at_, fmt::format("a {} is missing before this {}", wanted, bracket));
        open_.pop_back();
    }

    void end_line() {
        dots_ = 0;
        if (!open_.empty() && text_[open_.back()] == '{')
            fail(at_, "a { ... } table must close on its own line; add the } or join the lines");
    }

    void skip_string(char quote) {
        const bool multi_line = text_.substr(at_, 3) == std::string(3, quote);
        const std::string delimiter(multi_line ? 3 : 1, quote);
        const std::size_t start = at_;
        for (at_ += delimiter.size(); !text_.substr(std::min(at_, text_.size())).starts_with(delimiter); ++at_) {
            if (at_ >= text_.size() || (!multi_line && text_[at_] == '\n'))
                fail(start, fmt::format("this text lacks its closing {}", delimiter));
            if (quote == '"' && text_[at_] == '\\') ++at_;
        }
        // Quotes just before the closing three belong to the text.
        if (multi_line) at_ = std::min(text_.find_first_not_of(quote, at_), text_.size()) - 1;
    }

    // The parser takes a bare word for a misspelled true, false, inf or nan.
    void check_value() const {
        const std::size_t start = std::min(text_.find_first_not_of(" \t", at_ + 1), text_.size());
        if (text_.substr(start).starts_with('#'))
            fail(at_, "a # starts a comment, so the value is missing; text goes in quotes, as in \"#ff8800\"");
        const std::string_view rest = text_.substr(start, max_name_bytes);
        const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n,]}#="));
        const std::string lower = lower_case(word);
        if (lower.starts_with('.')) fail(at_, fmt::format("a number needs a digit before its point: 0{}", word));
        if (lower.empty() || lower[0] < 'a' || lower[0] > 'z' || word == "inf" || word == "nan") return;
        if (lower != "true" && lower != "false") fail(at_, "text needs quotes: write " + in_quotes(word));
        if (lower != word) fail(at_, fmt::format("write {} in lower case", lower));
    }

    [[noreturn]] void refuse_stray_character() const {
        const std::string_view rest = text_.substr(at_);
        std::string_view::iterator next = rest.begin();
        const auto code = boost::locale::utf::utf_traits<char>::decode(next, rest.end());
        fail(at_, fmt::format("\"{}\" (U+{:04X}) may stand only within quotes; outside them, use plain spaces, minus "
                              "signs and straight quotes",
                              std::string_view(rest.begin(), next), code));
    }

    void count(std::size_t& counter, std::size_t limit, std::string_view what) const {
        if (++counter > limit) fail(at_, fmt::format("past the limit of {} {}", limit, what));
    }

    [[noreturn]] void fail(std::size_t position, std::string_view message) const {
        const auto line = 1 + static_cast<std::size_t>(std::ranges::count(text_.substr(0, position), '\n'));
        throw InputError(file_, line, message);
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    std::size_t at_ = 0;
    std::vector<std::size_t> open_;  // where the brackets that are still open stand
    std::size_t dots_ = 0;           // in the current key or number
    std::size_t dotted_keys_ = 0;
    std::size_t values_ = 0;
};

}  // namespace

void screen_toml(std::string_view text, const std::filesystem::path& file) {
    Screen(text, file).run();
}

}  // namespace helipad::formats
