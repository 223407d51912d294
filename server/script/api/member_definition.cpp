// Puts the tables of native members on a script's objects.
#include <algorithm>
#include <vector>

#include "server/script/api/members.hpp"

namespace helipad::script {
namespace {

constexpr std::array member_tables{
    item_members,    query_members,      item_handle_members, player_handle_members, helipad_members, shared_members,
    bot_members,     bot_input_members,  match_members,       player_match_members,  backend_members, level_members,
    prelude_members, controller_members, rewind_members,      joint_members,         part_members,    math_members};

// A function's `magic` number encodes its table, its index there, and whether it is the setter.
constexpr int table_stride = 256;
constexpr int setter_offset = 128;

bool uses_game_state(std::string_view member) {
    return !member.starts_with("on") && member != "settings" && member != "templateName";
}

JSValue call_member(JSContext* context, JSValue this_value, int count, JSValue* arguments, int magic) {
    const NativeMember& member = member_tables.at(
        static_cast<std::size_t>(magic / table_stride))()[static_cast<std::size_t>(magic % setter_offset)];
    const NativeMember::Function function = magic % table_stride < setter_offset ? member.function : member.setter;
    ScriptInstance& script = ScriptInstance::of(context);
    if (!script.has_used_game_state) script.has_used_game_state = uses_game_state(member.name);
    JSValue result = JS_UNDEFINED;
    const bool finished = script.guard(member.name, [&] {
        result = function(NativeCall(script, this_value, {arguments, static_cast<std::size_t>(count)}));
    });
    return finished ? result : JS_EXCEPTION;
}

// For each table. QuickJS keeps a pointer to a method's entry, and makes the function when a script first reads it.
const std::vector<std::vector<JSCFunctionListEntry>>& function_lists() {
    static const auto lists = [] {
        std::vector<std::vector<JSCFunctionListEntry>> all;
        for (const MemberTable table : member_tables) {
            auto magic = static_cast<std::int16_t>(all.size() * table_stride);
            std::vector<JSCFunctionListEntry>& list = all.emplace_back();
            for (const NativeMember& member : table()) {
                list.push_back({member.name,
                                JS_PROP_C_W_E,
                                JS_DEF_CFUNC,
                                magic++,
                                {.func = {0, JS_CFUNC_generic_magic, {.generic_magic = call_member}}}});
            }
        }
        return all;
    }();
    return lists;
}

void define_property(JSContext* context, JSValue object, const NativeMember& member, int magic) {
    const auto function_at = [&](int where) {
        return checked(JS_NewCFunctionMagic(context, call_member, member.name, 0, JS_CFUNC_generic_magic, where));
    };
    const JSValue setter = member.setter != nullptr ? function_at(magic + setter_offset) : JS_UNDEFINED;
    checked(JS_DefinePropertyGetSet(context, object, atom_of(context, member.name), function_at(magic), setter,
                                    JS_PROP_CONFIGURABLE));
}

}  // namespace

void define_members(JSContext* context, JSValue object, std::span<const MemberTable> tables) {
    for (const MemberTable table : tables) {
        const auto number = static_cast<std::size_t>(std::ranges::find(member_tables, table) - member_tables.begin());
        for (std::size_t index = 0; const JSCFunctionListEntry& entry : function_lists().at(number)) {
            if (const NativeMember& member = table()[index++]; member.kind == NativeMember::Kind::method) {
                checked(JS_SetPropertyFunctionList(context, object, &entry, 1));
            } else {
                define_property(context, object, member, entry.magic);
            }
        }
    }
}

}  // namespace helipad::script
