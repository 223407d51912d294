#include "server/formats/world_file/scripts/module_scan.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <ranges>

#include <quickjs/quickjs.h>

#include "core/base/input_error.hpp"

namespace helipad::formats {
namespace {

// Compiles without running anything, and with an empty module for each import.
class ModuleCompiler {
public:
    ModuleCompiler() {
        constexpr std::size_t max_bytes = std::size_t{128} << 20U;
        if (runtime_) context_.reset(JS_NewContext(runtime_.get()));
        if (!context_) throw std::bad_alloc();
        JS_SetMemoryLimit(runtime_.get(), max_bytes);
        JS_SetModuleLoaderFunc(
            runtime_.get(),
            [](JSContext* context, const char* /*importer*/, const char* written, void* self) {
                static_cast<ModuleCompiler*>(self)->imports.emplace_back(written);
                return js_strdup(context, "import");
            },
            [](JSContext* context, const char* name, void* /*self*/) {
                return JS_NewCModule(context, name, [](JSContext*, JSModuleDef*) { return 0; });
            },
            this);
    }

    // False if it has left a syntax error.
    bool compile(const std::string& source, int type) {
        const JSValue code =
            JS_Eval(context_.get(), source.c_str(), source.size(), "source", type | JS_EVAL_FLAG_COMPILE_ONLY);
        JS_FreeValue(context_.get(), code);
        return JS_IsException(code) == 0;
    }

    InputError take_error(const std::string& file) {
        JSContext* const context = context_.get();
        const JSValue error = JS_GetException(context);
        std::int32_t line = 0;
        JS_ToInt32(context, &line, JS_GetPropertyStr(context, error, "lineNumber"));
        const char* const text = JS_ToCString(context, error);
        const std::string message = text != nullptr ? text : "it is too large to compile";
        JS_FreeCString(context, text);
        JS_FreeValue(context, error);
        return {file, static_cast<std::size_t>(line), message};
    }

    std::vector<std::string> imports;

private:
    std::unique_ptr<JSRuntime, decltype(&JS_FreeRuntime)> runtime_{JS_NewRuntime(), JS_FreeRuntime};
    std::unique_ptr<JSContext, decltype(&JS_FreeContext)> context_{nullptr, JS_FreeContext};
};

// For a file that compiles neither way, to choose which error to report.
bool looks_like_module(std::string_view source) {
    return std::ranges::any_of(std::views::split(source, '\n'), [](const auto& range) {
        std::string_view line(range.begin(), range.end());
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        return line.starts_with("import ") || line.starts_with("export ");
    });
}

}  // namespace

bool is_javascript(const std::string& source) {
    return ModuleCompiler().compile(source, JS_EVAL_TYPE_GLOBAL) ||
           ModuleCompiler().compile(source, JS_EVAL_TYPE_MODULE);
}

ModuleScan scan_module(const std::string& source, const std::string& file) {
    if (source.find("import") == std::string::npos && source.find("export") == std::string::npos) return {};
    if (ModuleCompiler().compile(source, JS_EVAL_TYPE_GLOBAL)) return {};
    ModuleCompiler compiler;
    if (compiler.compile(source, JS_EVAL_TYPE_MODULE)) return {true, std::move(compiler.imports)};
    if (looks_like_module(source)) throw compiler.take_error(file);
    return {};
}

}  // namespace helipad::formats
