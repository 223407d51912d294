// Turns helipad.h into JavaScript and its types: the constants, the functions' signatures, and code that reads and
// writes each struct as wasm32 lays it out. It knows only the C that the header uses, and throws on any other.

interface CType {
  size: number;
  alignment: number;
  typeScript: string;
  read(at: string): string;
  write(at: string, value: string): string;
}

function scalar(accessor: string, size: number): CType {
  return {
    size,
    alignment: size,
    typeScript: "number",
    read: (at) => `view.get${accessor}(${at}, true)`,
    write: (at, value) => `view.set${accessor}(${at}, ${value}, true)`,
  };
}

const uint32 = scalar("Uint32", 4);
const builtInTypes: Record<string, CType> = {
  double: scalar("Float64", 8),
  int32_t: scalar("Int32", 4),
  uint32_t: uint32,
  // These are counters, which stay far below 2^53.
  uint64_t: {
    ...scalar("BigUint64", 8),
    read: (at) => `Number(view.getBigUint64(${at}, true))`,
    write: (at, value) => `view.setBigUint64(${at}, BigInt(${value}), true)`,
  },
  bool: {
    ...scalar("Uint8", 1),
    typeScript: "boolean",
    read: (at) => `view.getUint8(${at}) !== 0`,
    write: (at, value) => `view.setUint8(${at}, ${value} ? 1 : 0)`,
  },
};

const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const roundUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;
const captures = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match.slice(1));

function unknown(what: string): never {
  throw new Error(`helipad.h has '${what.trim()}', which tools/c_bindings.ts does not understand`);
}

function layOut(body: string, types: ReadonlyMap<string, CType>) {
  const members: { name: string; type: CType; at: string }[] = [];
  let end = 0;
  for (const declaration of body.split(";").slice(0, -1)) {
    const [, typeName = "", pointer, names = ""] =
      /^\s*(?:const )?(\w+)(\*?) (\w+(?:, \w+)*)$/.exec(declaration) ?? unknown(declaration);
    const type = pointer ? uint32 : (types.get(typeName) ?? unknown(declaration));
    for (const name of names.split(", ")) {
      const offset = roundUp(end, type.alignment);
      members.push({ name: camelCase(name), type, at: `at + ${offset}` });
      end = offset + type.size;
    }
  }
  const alignment = Math.max(...members.map(({ type }) => type.alignment));
  return { members, alignment, size: roundUp(end, alignment) };
}

export function bindingsOf(header: string): { code: string; types: string } {
  const source = header.replace(/\/\*[^]*?\*\//g, "");
  const known = new Map(Object.entries(builtInTypes));
  const code = ["// Generated from helipad.h."];
  const types = [
    ...code,
    "export interface Struct<Value> {",
    "  size: number;",
    "  read(view: DataView, at: number): Value;",
    "  write(view: DataView, at: number, value: Value): void;",
    "}",
  ];

  for (const [name, value] of captures(source, /\b(HELIPAD_\w+)(?: =)? (\d+)\b/g)) {
    code.push(`export const ${name ?? ""} = ${value ?? ""};`);
    types.push(`export const ${name ?? ""}: ${value ?? ""};`);
  }
  for (const [name = ""] of captures(source, /typedef enum (\w+)/g)) known.set(name, uint32);

  for (const [struct = "", body = ""] of captures(source, /typedef struct (\w+) \{([^}]*)\}/g)) {
    const { members, alignment, size } = layOut(body, known);
    known.set(struct, {
      size,
      alignment,
      typeScript: struct,
      read: (at) => `${struct}.read(view, ${at})`,
      write: (at, value) => `${struct}.write(view, ${at}, ${value})`,
    });
    code.push(
      `export const ${struct} = {\n  size: ${size},\n  read: (view, at) => ({`,
      ...members.map(({ name, type, at }) => `    ${name}: ${type.read(at)},`),
      "  }),\n  write(view, at, value) {",
      ...members.map(({ name, type, at }) => `    ${type.write(at, `value.${name}`)};`),
      "  },\n};",
    );
    types.push(
      `export interface ${struct} {`,
      ...members.map(({ name, type }) => `  ${name}: ${type.typeScript};`),
      `}\nexport const ${struct}: Struct<${struct}>;`,
    );
  }

  // Each argument is a number: a scalar, a pointer, or the id in a HelipadClient.
  types.push("export interface Functions {");
  for (const [name = "", list = ""] of captures(source, /HELIPAD_API [\w *]+ (helipad_\w+)\(([^)]*)\)/g)) {
    const parameters = captures(list, /[ *](\w+)(?:,|$)/g).map(([parameter = ""]) => `${parameter}: number`);
    types.push(`  ${name}(${parameters.join(", ")}): number;`);
  }
  return { code: `${code.join("\n")}\n`, types: `${types.join("\n")}\n}\n` };
}
