#pragma once

#include <array>
#include <cstdint>

// The little that the extension needs of Godot's C interface, as of Godot 4.4 with 32-bit floats.
// `godot --dump-gdextension-interface` writes the whole of it.
namespace helipad::godot {

enum class VariantType : std::int32_t {  // NOLINT(performance-enum-size): Godot sets these sizes
    nil = 0,
    boolean = 1,
    integer = 2,
    real = 3,
    string = 4,
    vector3 = 9,
    transform3d = 18,
    string_name = 21,
    array = 28,
    bytes = 29,
};

struct CallError {
    std::int32_t error = 0, argument = 0, expected = 0;
};

using MethodCall = void (*)(void* method, void* instance, const void* const* arguments, std::int64_t count,
                            void* result, CallError* error);

struct PropertyInfo {
    VariantType type;
    const void* name;
    const void* class_name;
    std::uint32_t hint;
    const void* hint_string;
    std::uint32_t usage;
};

struct MethodInfo {
    const void* name;
    const void* userdata;
    MethodCall call;
    void* typed_call;
    std::uint32_t flags;
    std::uint8_t has_result;
    const PropertyInfo* result;
    std::int32_t result_metadata;
    std::uint32_t argument_count;
    void* arguments;
    void* argument_metadata;
    std::uint32_t default_count;
    void* defaults;
};

// Godot's GDExtensionClassCreationInfo4.
struct ClassInfo {
    std::uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    std::array<void*, 12> icon_and_property_callbacks;
    void* (*create)(void* userdata, std::uint8_t notify);
    void (*free)(void* userdata, void* instance);
    std::array<void*, 5> virtual_callbacks_and_userdata;
};

struct Initialization {
    std::int32_t minimum_level;
    void* userdata;
    void (*initialize)(void* userdata, std::int32_t level);
    void (*deinitialize)(void* userdata, std::int32_t level);
};

using AnyFunction = void (*)();
using FindFunction = AnyFunction (*)(const char* name);
using Converter = void (*)(void* to, const void* from);
using Destructor = void (*)(void* value);

// Each has Godot's own name.
struct Api {
    void (*variant_new_copy)(void* variant, const void* source);
    void (*variant_destroy)(void* variant);
    VariantType (*variant_get_type)(const void* variant);
    void (*variant_construct)(VariantType type, void* variant, const void* const* arguments, std::int32_t count,
                              CallError* error);
    void (*variant_call)(const void* variant, const void* method, const void* const* arguments, std::int64_t count,
                         void* result, CallError* error);
    Converter (*get_variant_from_type_constructor)(VariantType type);
    Converter (*get_variant_to_type_constructor)(VariantType type);
    Destructor (*variant_get_ptr_destructor)(VariantType type);
    void (*string_new_with_utf8_chars)(void* string, const char* text);
    std::int64_t (*string_to_utf8_chars)(const void* string, char* text, std::int64_t capacity);
    void (*string_name_new_with_utf8_chars)(void* name, const char* text);
    std::uint8_t* (*packed_byte_array_operator_index)(void* bytes, std::int64_t index);
    void* (*array_operator_index)(void* array, std::int64_t index);
    void* (*classdb_construct_object2)(const void* class_name);
    void (*object_set_instance)(void* object, const void* class_name, void* instance);
    void (*classdb_register_extension_class4)(void* library, const void* name, const void* parent,
                                              const ClassInfo* info);
    void (*classdb_register_extension_class_method)(void* library, const void* class_name, const MethodInfo* info);
    void (*classdb_unregister_extension_class)(void* library, const void* class_name);
};

// Filled when Godot loads the extension.
inline Api api{};

}  // namespace helipad::godot
