#include "server/formats/import/godot/scene/parser.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/level/editor_file.hpp"

namespace helipad::formats::godot {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

class TextParser {
public:
    TextParser(std::string_view text, const std::filesystem::path& file, std::size_t& parsed_bytes)
        : text_(text), file_(file), parsed_bytes_(parsed_bytes) {}

    std::vector<FileSection> sections() {
        std::vector<FileSection> result;
        for (skip_space(); at_ < text_.size(); skip_space()) {
            if (take('[')) {
                result.push_back(heading());
                continue;
            }
            if (result.empty()) result.emplace_back().line = line_;
            std::string key = property_name();
            result.back().properties.insert_or_assign(std::move(key), value(0));
        }
        return result;
    }

private:
    [[noreturn]] void fail(std::string_view message) const { throw InputError(file_, line_, message); }

    [[noreturn]] void fail_expecting(std::string_view wanted) const {
        if (at_ >= text_.size()) fail(fmt::format("the file ends where {} should be; it may be cut short", wanted));
        const std::string_view rest = text_.substr(at_, 24);
        if (rest.starts_with("<<<<<<<")) fail("a merge conflict starts here; resolve it");
        fail(fmt::format("expected {}, but found \"{}\"", wanted, rest.substr(0, rest.find('\n'))));
    }

    void count(std::size_t bytes) { count_parsed_bytes(parsed_bytes_, bytes, file_, line_); }

    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    void skip_space() {
        for (; at_ < text_.size(); ++at_) {
            if (text_[at_] == ';')
                at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
            else if (text_[at_] == '\n')
                ++line_;
            else if (static_cast<unsigned char>(text_[at_]) > ' ')
                return;
        }
    }

    bool take(char wanted) {
        skip_space();
        if (peek() != wanted) return false;
        ++at_;
        return true;
    }

    void expect(char wanted) {
        if (!take(wanted)) fail_expecting(fmt::format("\"{}\"", wanted));
    }

    // Whether a list has another item. It may end in a comma.
    bool has_next_item(char closer, bool first) {
        if (take(closer)) return false;
        if (first) return true;
        if (!take(',')) fail_expecting(fmt::format(R"("," or "{}")", closer));
        return !take(closer);
    }

    std::string_view word() {
        const std::size_t start = at_;
        while (is_word_character(peek())) ++at_;
        return text_.substr(start, at_ - start);
    }

    FileSection heading() {
        count(sizeof(FileSection));
        FileSection section{.line = line_};
        skip_space();
        while (static_cast<unsigned char>(peek()) > ' ' && peek() != ']') section.tag += text_[at_++];
        while (!take(']')) {
            const std::string key(word());
            if (key.empty()) fail_expecting("an attribute or \"]\"");
            expect('=');
            section.attributes.insert_or_assign(key, value(0));
        }
        return section;
    }

    std::string property_name() {
        std::string key;
        if (take('"')) {
            key = quoted();
        } else {
            const std::size_t end = text_.find_first_of("=\n", at_);
            if (end == std::string_view::npos || text_[end] != '=') fail_expecting("\"name = value\" or a [heading]");
            std::ranges::copy_if(text_.substr(at_, end - at_), std::back_inserter(key),
                                 [](unsigned char c) { return c > ' '; });
            at_ = end;
        }
        expect('=');
        return key;
    }

    std::uint32_t hexadecimal(std::size_t digits) {
        const std::string_view source = text_.substr(at_, digits);
        std::uint32_t code = 0;
        if (std::from_chars(source.data(), source.data() + source.size(), code, 16).ptr - source.data() !=
            static_cast<std::ptrdiff_t>(digits))
            fail_expecting(fmt::format("{} hexadecimal digits", digits));
        at_ += digits;
        return code;
    }

    void escape(std::string& text) {
        namespace utf = boost::locale::utf;
        const char letter = text_[at_++];
        if (letter != 'u' && letter != 'U') {
            const std::size_t index = std::string_view("btnfr").find(letter);
            text += index == std::string_view::npos ? letter : "\b\t\n\f\r"[index];
            if (letter == '\n') ++line_;
            return;
        }
        std::uint32_t code = hexadecimal(letter == 'u' ? 4 : 6);
        if (code >> 10 == 0x36 && text_.substr(at_).starts_with("\\u")) {
            at_ += 2;
            const std::uint32_t low = hexadecimal(4);
            if (low >> 10 == 0x37) code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        }
        if (!utf::is_valid_codepoint(code)) fail(fmt::format("the escape for U+{:X} is no character", code));
        utf::utf_traits<char>::encode(code, std::back_inserter(text));
    }

    // From after the opening quote.
    std::string quoted() {
        const std::size_t first_line = line_;
        std::string text;
        while (true) {
            const std::size_t start = at_;
            for (; at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\'; ++at_)
                if (text_[at_] == '\n') ++line_;
            text += text_.substr(start, at_ - start);
            const bool closed = at_ < text_.size() && text_[at_] == '"';
            at_ = std::min(at_ + 1, text_.size());
            if (closed) return text;
            if (at_ >= text_.size()) throw InputError(file_, first_line, "this string has no closing quote");
            escape(text);
        }
    }

    std::optional<double> number() {
        skip_space();
        const std::size_t start = at_;
        const double sign = take('-') ? -1 : 1;
        if (is_digit(peek()) || peek() == '.') {
            double result = 0;
            const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), result);
            if (error != std::errc{}) fail_expecting("a number that fits in 64 bits");
            at_ = static_cast<std::size_t>(end - text_.data());
            return sign * result;
        }
        const std::string_view name = word();
        if (name == "inf") return sign * std::numeric_limits<double>::infinity();
        if (name == "inf_neg") return -std::numeric_limits<double>::infinity();
        if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
        at_ = start;
        return std::nullopt;
    }

    std::string bytes() {
        if (take('"')) {
            auto decoded = from_base64(quoted());
            if (!decoded) fail("this PackedByteArray is not valid base64");
            expect(')');
            return std::move(*decoded);
        }
        std::string result;
        for (bool first = true; has_next_item(')', first); first = false) {
            const auto byte = number();
            if (!byte || !(*byte >= 0 && *byte <= 255)) fail("a PackedByteArray holds numbers from 0 to 255");
            result += static_cast<char>(static_cast<unsigned char>(*byte));
        }
        return result;
    }

    void arguments(Variant& call, std::size_t depth) {
        for (bool first = true; has_next_item(')', first); first = false) {
            if (const auto argument = number()) {
                count(sizeof(double));
                call.numbers.push_back(*argument);
            } else if (first && call.text == "Object") {
                word();
            } else {
                call.items.push_back(value(depth + 1));
                if (take(':')) call.items.push_back(value(depth + 1));
            }
        }
    }

    // The `[int]([1, 2])` after Array or Dictionary.
    Variant typed_collection(std::size_t depth) {
        for (bool first = true; has_next_item(']', first); first = false) {
            skip_space();
            if (word().empty()) fail_expecting("a type");
            Variant script;
            if (take('(')) arguments(script, depth);
        }
        expect('(');
        Variant collection = value(depth + 1);
        expect(')');
        return collection;
    }

    void word_value(Variant& result, std::size_t depth) {
        const std::size_t start = at_;
        const std::string_view name = word();
        if (name == "null" || name == "nil") return;
        if (name == "true" || name == "false") {
            result.type = Variant::Type::boolean;
            result.number = name == "true" ? 1 : 0;
        } else if ((name == "Array" || name == "Dictionary") && take('[')) {
            result = typed_collection(depth);
        } else if (name.empty() || !take('(')) {
            at_ = start;
            line_ = result.line;
            fail_expecting("a value");
        } else if (name == "PackedByteArray") {
            result.type = Variant::Type::bytes;
            result.text = bytes();
        } else {
            result.type = Variant::Type::call;
            result.text = name;
            arguments(result, depth);
        }
    }

    Variant value(std::size_t depth) {
        if (depth > max_value_depth) fail(fmt::format("values are nested more than {} deep", max_value_depth));
        count(sizeof(Variant) * 2);  // with its key, or its list's spare room
        skip_space();
        Variant result{.line = static_cast<std::uint32_t>(line_)};
        if (peek() == '&' || peek() == '^' || peek() == '@') ++at_;
        if (take('"')) {
            result.type = Variant::Type::text;
            result.text = quoted();
        } else if (take('#')) {
            result.type = Variant::Type::text;
            result.text = fmt::format("#{}", word());
        } else if (take('[')) {
            result.type = Variant::Type::array;
            for (bool first = true; has_next_item(']', first); first = false) result.items.push_back(value(depth + 1));
        } else if (take('{')) {
            result.type = Variant::Type::dictionary;
            for (bool first = true; has_next_item('}', first); first = false) {
                result.items.push_back(value(depth + 1));
                expect(':');
                result.items.push_back(value(depth + 1));
            }
        } else if (const auto found = number()) {
            result.type = Variant::Type::number;
            result.number = *found;
        } else {
            word_value(result, depth);
        }
        return result;
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    std::size_t& parsed_bytes_;
    std::size_t at_ = 0;
    std::size_t line_ = 1;
};

}  // namespace

void count_parsed_bytes(std::size_t& parsed_bytes, std::size_t bytes, const std::filesystem::path& file,
                        std::size_t line) {
    parsed_bytes += bytes;
    if (parsed_bytes > max_parsed_bytes)
        throw InputError(file, line,
                         fmt::format("the scene's values take more than the limit of {} MiB; split the level",
                                     max_parsed_bytes / mebibyte));
}

std::vector<FileSection> parse(std::string_view text, const std::filesystem::path& file, std::size_t& parsed_bytes) {
    return TextParser(text, file, parsed_bytes).sections();
}

}  // namespace helipad::formats::godot
