// Registers the class HelipadCore with Godot.
#include <memory>

#include "client_sample/godot/extension/core_methods.hpp"

namespace helipad::godot {
namespace {

constexpr std::int32_t scene_level = 2;
constexpr const char* class_name = "HelipadCore";
constexpr const char* parent_name = "RefCounted";

// False if this Godot lacks one.
bool find_api(FindFunction find_function) {
    bool found_all = true;
    const auto find = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(find_function(name));
        found_all = found_all && function != nullptr;
    };
    find(api.variant_new_copy, "variant_new_copy");
    find(api.variant_destroy, "variant_destroy");
    find(api.variant_get_type, "variant_get_type");
    find(api.variant_construct, "variant_construct");
    find(api.variant_call, "variant_call");
    find(api.array_operator_index, "array_operator_index");
    find(api.get_variant_from_type_constructor, "get_variant_from_type_constructor");
    find(api.get_variant_to_type_constructor, "get_variant_to_type_constructor");
    find(api.variant_get_ptr_destructor, "variant_get_ptr_destructor");
    find(api.string_new_with_utf8_chars, "string_new_with_utf8_chars");
    find(api.string_to_utf8_chars, "string_to_utf8_chars");
    find(api.string_name_new_with_utf8_chars, "string_name_new_with_utf8_chars");
    find(api.packed_byte_array_operator_index, "packed_byte_array_operator_index");
    find(api.classdb_construct_object2, "classdb_construct_object2");
    find(api.object_set_instance, "object_set_instance");
    find(api.classdb_register_extension_class4, "classdb_register_extension_class4");
    find(api.classdb_register_extension_class_method, "classdb_register_extension_class_method");
    find(api.classdb_unregister_extension_class, "classdb_unregister_extension_class");
    return found_all;
}

void* create_instance(void* /*userdata*/, std::uint8_t /*notify*/) {
    void* const object = api.classdb_construct_object2(string_name(parent_name).get());
    api.object_set_instance(object, string_name(class_name).get(), std::make_unique<Core>().release());
    return object;
}

void free_instance(void* /*userdata*/, void* instance) {
    const std::unique_ptr<Core> core(static_cast<Core*>(instance));
    helipad_destroy(core->client);
}

void call_method(void* method, void* instance, const void* const* arguments, std::int64_t count, void* result,
                 CallError* error) noexcept {
    *error = {};
    const Arguments given{{arguments, static_cast<std::size_t>(count)}};
    *static_cast<Variant*>(result) = static_cast<const CoreMethod*>(method)->call(*static_cast<Core*>(instance), given);
}

void register_class(void* library, std::int32_t level) {
    constexpr std::uint32_t takes_any_arguments = 1U | 16U;
    constexpr std::uint32_t is_any_variant = 1U << 17U;
    if (level != scene_level) return;
    const Builtin name = string_name(class_name);
    const ClassInfo info{.is_exposed = 1, .create = create_instance, .free = free_instance};
    api.classdb_register_extension_class4(library, name.get(), string_name(parent_name).get(), &info);

    const Builtin no_name = string_name("");
    const Builtin no_hint = string("");
    const PropertyInfo result{VariantType::nil, no_name.get(), no_name.get(), 0, no_hint.get(), is_any_variant};
    for (const CoreMethod& method : core_methods()) {
        const Builtin method_name = string_name(method.name);
        const MethodInfo method_info{.name = method_name.get(),
                                     .userdata = &method,
                                     .call = call_method,
                                     .flags = takes_any_arguments,
                                     .has_result = 1,
                                     .result = &result};
        api.classdb_register_extension_class_method(library, name.get(), &method_info);
    }
}

void unregister_class(void* library, std::int32_t level) {
    if (level == scene_level) api.classdb_unregister_extension_class(library, string_name(class_name).get());
}

}  // namespace
}  // namespace helipad::godot

#ifdef _WIN32
#define HELIPAD_GODOT_EXPORT __declspec(dllexport)
#else
#define HELIPAD_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" HELIPAD_GODOT_EXPORT std::uint8_t helipad_godot_init(helipad::godot::FindFunction find_function,
                                                                void* library,
                                                                helipad::godot::Initialization* initialization) {
    using namespace helipad::godot;
    *initialization = {scene_level, library, register_class, unregister_class};
    return find_api(find_function) ? 1 : 0;
}
