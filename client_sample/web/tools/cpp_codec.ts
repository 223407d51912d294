// Usage: node cpp_codec.ts FOLDER. Writes the schema's messages as C++ classes, which core/wire/codec.hpp describes,
// into FOLDER/protocol/helipad.wire.h and .cpp, and copies the protozero headers that they need into FOLDER.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createFileRegistry, fromBinary, ScalarType } from "@bufbuild/protobuf";
import type { DescEnum, DescField, DescMessage, DescOneof } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

// A C++ type, and its Encoding in core/wire/field_codec.hpp.
type Element = [type: string, encoding: string];

const scalars: Record<ScalarType, Element> = {
  [ScalarType.DOUBLE]: ["double", "fixed"],
  [ScalarType.FLOAT]: ["float", "fixed"],
  [ScalarType.BOOL]: ["bool", "varint"],
  [ScalarType.INT32]: ["std::int32_t", "varint"],
  [ScalarType.INT64]: ["std::int64_t", "varint"],
  [ScalarType.UINT32]: ["std::uint32_t", "varint"],
  [ScalarType.UINT64]: ["std::uint64_t", "varint"],
  [ScalarType.SINT32]: ["std::int32_t", "zigzag"],
  [ScalarType.SINT64]: ["std::int64_t", "zigzag"],
  [ScalarType.FIXED32]: ["std::uint32_t", "fixed"],
  [ScalarType.FIXED64]: ["std::uint64_t", "fixed"],
  [ScalarType.SFIXED32]: ["std::int32_t", "fixed"],
  [ScalarType.SFIXED64]: ["std::int64_t", "fixed"],
  [ScalarType.STRING]: ["std::string", "text"],
  [ScalarType.BYTES]: ["std::string", "bytes"],
};

const typeName = (type: DescMessage | DescEnum): string => (type.parent ? `${typeName(type.parent)}_` : "") + type.name;
const pascalCase = (name: string) => name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
const caseOf = (field: DescField) => `k${pascalCase(field.name)}`;
const lines = (parts: string[]) => parts.map((part) => `${part}\n`).join("");

function elementOf(field: DescField): Element {
  if (field.message) return [typeName(field.message), "message"];
  if (field.enum) return [typeName(field.enum), "varint"];
  return scalars[field.scalar];
}

// What one field or oneof adds to its class.
interface Part {
  declarations?: string[];
  member: string;
  methods: [result: string, signature: string, body: string][];
}

function containerPart(field: DescField, container: string): Part {
  const name = field.name;
  return {
    member: `${container} ${name}_;`,
    methods: [
      [`const ${container}&`, `${name}() const`, `return ${name}_;`],
      [`${container}*`, `mutable_${name}()`, `return &${name}_;`],
    ],
  };
}

function listPart(field: DescField): Part {
  const [name, [type]] = [field.name, elementOf(field)];
  const part = containerPart(field, `std::vector<${type}>`);
  part.methods.push(
    ["int", `${name}_size() const`, `return static_cast<int>(${name}_.size());`],
    [`std::vector<${type}>::const_reference`, `${name}(int index) const`, `return ${name}_[index];`],
    field.message
      ? [`${type}*`, `add_${name}()`, `return &${name}_.emplace_back();`]
      : ["void", `add_${name}(${type} value)`, `${name}_.push_back(std::move(value));`],
  );
  return part;
}

// The statement that marks a single field as present.
function selection(field: DescField): string {
  if (!field.oneof) return field.proto.proto3Optional && !field.message ? `has_${field.name}_ = true; ` : "";
  const [oneof, chosen] = [field.oneof.name, caseOf(field)];
  return `if (${oneof}_case_ != ${chosen}) { clear_${oneof}(); ${oneof}_case_ = ${chosen}; } `;
}

// The expression for whether a single field is present, unless that depends on its value.
function presence(field: DescField): string | undefined {
  if (field.oneof) return `${field.oneof.name}_case_ == ${caseOf(field)}`;
  if (field.fieldKind === "message") return `${field.name}_.has_value()`;
  return field.proto.proto3Optional ? `has_${field.name}_` : undefined;
}

function singlePart(field: DescField): Part {
  const [name, [type], select, present] = [field.name, elementOf(field), selection(field), presence(field)];
  const flagged = present === `has_${name}_`;
  const part: Part = {
    member: field.message ? `Boxed<${type}> ${name}_;` : `${type} ${name}_{};${flagged ? ` bool has_${name}_{};` : ""}`,
    methods: present ? [["bool", `has_${name}() const`, `return ${present};`]] : [],
  };
  if (field.message) {
    part.methods.push(
      [`const ${type}&`, `${name}() const`, `return ${name}_.value_or_empty();`],
      [`${type}*`, `mutable_${name}()`, `${select}return &${name}_.ensure();`],
    );
  } else {
    const isString = type === "std::string";
    part.methods.push(
      [isString ? "const std::string&" : type, `${name}() const`, `return ${name}_;`],
      ["void", `set_${name}(${isString ? "std::string_view" : type} value)`, `${select}${name}_ = value;`],
    );
  }
  if (!field.oneof)
    part.methods.push(["void", `clear_${name}()`, `${name}_ = {};${flagged ? ` has_${name}_ = false;` : ""}`]);
  return part;
}

function fieldPart(field: DescField): Part {
  if (field.fieldKind === "map")
    return containerPart(field, `std::map<${scalars[field.mapKey][0]}, ${elementOf(field)[0]}>`);
  return field.fieldKind === "list" ? listPart(field) : singlePart(field);
}

function oneofPart({ name, fields, parent }: DescOneof): Part {
  const [type, unset] = [`${pascalCase(name)}Case`, `${name.toUpperCase()}_NOT_SET`];
  const cases = fields.map((field) => `${caseOf(field)} = ${field.number}`);
  const clear = fields.map((field) => `${field.name}_ = {}; `).join("");
  return {
    declarations: [
      `enum ${type} : int { ${unset} = 0, ${cases.join(", ")} };`,
      `static constexpr std::array ${name}_cases{${fields.map(caseOf).join(", ")}};`,
    ],
    member: `${type} ${name}_case_ = ${unset};`,
    methods: [
      [`${typeName(parent)}::${type}`, `${name}_case() const`, `return ${name}_case_;`],
      ["void", `clear_${name}()`, `${clear}${name}_case_ = ${unset};`],
    ],
  };
}

const partsOf = (message: DescMessage) => [...message.oneofs.map(oneofPart), ...message.fields.map(fieldPart)];

function enumDefinition(type: DescEnum): string {
  const prefix = type.parent ? `${typeName(type)}_` : "";
  const values = type.values.map((value) => `${prefix}${value.name} = ${value.number}`);
  const names = type.values.map((value) => `case ${value.number}: return "${value.name}";`);
  return lines([
    `enum ${typeName(type)} : int { ${values.join(", ")} };`,
    `constexpr std::string_view name_of(${typeName(type)} value) { switch (value) { ${names.join(" ")} } return ""; }`,
  ]);
}

function visiting(field: DescField): string {
  const [call, present] = [`visit("${field.name}", ${field.name}());`, presence(field)];
  return present ? `if (${present}) ${call}` : call;
}

function classDefinition(message: DescMessage): string {
  const [name, parts] = [typeName(message), partsOf(message)];
  const enums = message.nestedEnums.flatMap((type) => [
    `using ${type.name} = ${typeName(type)};`,
    ...type.values.map((value) => `static constexpr ${type.name} ${value.name} = ${typeName(type)}_${value.name};`),
  ]);
  return lines([
    `class ${name} : public Message<${name}> {`,
    "public:",
    `${name}() = default;`,
    `static constexpr std::string_view full_name = "${message.typeName}";`,
    ...enums,
    ...parts.flatMap((part) => part.declarations ?? []),
    ...parts.flatMap((part) => part.methods.map(([result, signature]) => `inline ${result} ${signature};`)),
    "template <typename Visit> void for_each_field([[maybe_unused]] Visit& visit) const {",
    ...message.fields.map(visiting),
    "}",
    "void write_fields(FieldWriter& out) const;",
    "bool read_field(FieldReader& in);",
    "private:",
    ...parts.map((part) => part.member),
    "};",
  ]);
}

// They follow all the classes, because messages may hold each other.
function accessors(message: DescMessage): string[] {
  const methods = partsOf(message).flatMap((part) => part.methods);
  return methods.map(([result, signature, body]) => `inline ${result} ${typeName(message)}::${signature} { ${body} }`);
}

function encodings(field: DescField): string {
  const key = field.fieldKind === "map" ? `Encoding::${scalars[field.mapKey][1]}, ` : "";
  return `<${key}Encoding::${elementOf(field)[1]}>`;
}

function writing(field: DescField): string {
  const call = `${encodings(field)}(${field.number}, ${field.name}_${field.fieldKind === "message" ? ".value_or_empty()" : ""});`;
  if (field.fieldKind === "map" || field.fieldKind === "list") return `out.write_${field.fieldKind}${call}`;
  return presence(field) ? `if (has_${field.name}()) out.write${call}` : `out.write_unless_zero${call}`;
}

function reading(field: DescField): string {
  const [name, [type, encoding]] = [field.name, elementOf(field)];
  if (field.fieldKind === "map" || field.fieldKind === "list")
    return `return in.read_${field.fieldKind}${encodings(field)}(${name}_);`;
  const target = field.message ? `*mutable_${name}()` : `${name}_`;
  const check = `if (!in.holds<Encoding::${encoding}, ${type}>()) return false;`;
  return `${check} ${selection(field)}in.read${encodings(field)}(${target}); return true;`;
}

function codec(message: DescMessage): string {
  const fields = message.fields.toSorted((a, b) => a.number - b.number);
  return lines([
    `void ${typeName(message)}::write_fields([[maybe_unused]] FieldWriter& out) const {`,
    ...fields.map(writing),
    "}",
    `bool ${typeName(message)}::read_field(FieldReader& in) {`,
    "switch (in.number()) {",
    ...fields.map((field) => `case ${field.number}: ${reading(field)}`),
    "default: return false;",
    "}",
    "}",
    `template class Message<${typeName(message)}>;`,
  ]);
}

const folder = resolve(process.argv[2] ?? ".");
const output = join(folder, "protocol/helipad.wire");
process.chdir(`${import.meta.dirname}/..`);
mkdirSync(join(folder, "protocol"), { recursive: true });
cpSync("node_modules/protozero/include", folder, { recursive: true });

const schema = ["--proto_path=../../protocol", "helipad.proto"];
execFileSync("protoc", ["--include_imports", `--descriptor_set_out=${output}.binpb`, ...schema], { stdio: "inherit" });
const types = [...createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(`${output}.binpb`)))];
const messages = types.filter((type) => type.kind === "message");

function write(extension: string, preamble: string, body: string[]): void {
  const notice = "// Generated from protocol/helipad.proto by client_sample/web/tools/cpp_codec.ts.";
  writeFileSync(output + extension, lines([notice, preamble, "namespace helipad::wire {", ...body, "}"]));
}

write(".h", '#pragma once\n#include "core/wire/codec.hpp"', [
  ...types.filter((type) => type.kind === "enum").map(enumDefinition),
  ...messages.map((message) => `class ${typeName(message)};`),
  ...messages.map(classDefinition),
  ...messages.flatMap(accessors),
  `using AllMessages = std::tuple<${messages.map(typeName).join(", ")}>;`,
]);
write(".cpp", '#include "protocol/helipad.wire.h"\n#include "core/wire/field_codec.hpp"', messages.map(codec));
