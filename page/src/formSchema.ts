// An input schema, cut down to what a form can draw. The server is the judge of the arguments, so constraints are
// left out here. A part that comes out with no type is drawn as a box of JSON.
import type { RJSFSchema } from "@rjsf/utils";

type Json = Record<string, unknown>;

/** Keeps a schema whose references fan out from growing without end. */
const MAX_FIELDS = 1000;
const BOUNDS = [
  "format",
  "minimum",
  "exclusiveMinimum",
  "maximum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
  "pattern",
];

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function formSchema(root: unknown): RJSFSchema {
  let fieldsLeft = MAX_FIELDS;

  /** `seen` holds the references that led here; `optional` says whether the value may be left out. */
  function field(raw: unknown, seen: string[], optional = false): RJSFSchema {
    const schema = isObject(raw) ? raw : {};
    const { $ref, allOf, ...beside } = schema;
    if (fieldsLeft-- <= 0 || seen.includes(String($ref))) return notes(schema);
    if (typeof $ref === "string") return field({ ...target($ref), ...beside }, [...seen, $ref], optional);
    if (Array.isArray(allOf) && !schema.properties) {
      return allOf.length === 1 ? field({ ...allOf[0], ...beside }, seen, optional) : notes(schema);
    }
    const [drawn, own] = [shape(schema, seen, optional), notes(schema)];
    return { ...drawn, ...own, $comment: [drawn.$comment, own.$comment].filter(Boolean).join(", ") };
  }

  function target(ref: string): Json {
    const keys = ref
      .split("/")
      .slice(1)
      .map((key) => decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~"));
    const found = keys.reduce<unknown>((node, key) => (node as Json | undefined)?.[key], root);
    return /^#(\/|$)/.test(ref) && isObject(found) ? found : {};
  }

  function shape(schema: Json, seen: string[], optional: boolean): RJSFSchema {
    const values = "const" in schema ? [schema.const] : listOf(schema.enum);
    if (values.length) return choice(values, optional);
    const types = listOf(schema.type).map((type) => ({ ...schema, type }));
    const arms = types.length || schema.properties ? types : listOf(schema.anyOf ?? schema.oneOf);
    if (arms.length) return union(arms, seen, optional);
    if (schema.type === "object" || schema.properties) return object(schema, seen);
    if (schema.type === "array") return array(schema, seen);
    if (schema.type === "boolean") return choice([true, false], optional);
    const type = (["string", "number", "integer"] as const).find((known) => known === schema.type);
    return schema.type === "null" ? choice([null], optional) : type ? { type } : {};
  }

  function union(raws: unknown[], seen: string[], optional: boolean): RJSFSchema {
    // Where a value can be left out, an empty control is plainer than a choice between it and null.
    const kept = raws.filter((raw) => !(optional && isObject(raw) && raw.type === "null"));
    const arms = kept.map((raw) => field(raw, seen, optional));
    if (arms.length <= 1) return arms[0] ?? {};
    if (arms.every((arm) => arm.enum))
      return choice(
        arms.flatMap((arm) => arm.enum ?? []),
        optional,
      );
    if (!arms.every((arm) => arm.type)) return {};
    return { anyOf: arms.map((arm, index) => ({ ...arm, title: nameOf(arm, kept[index]) })) };
  }

  function object(schema: Json, seen: string[]): RJSFSchema {
    const required = listOf(schema.required).map(String);
    const entries = Object.entries(isObject(schema.properties) ? schema.properties : {});
    if (!entries.length && schema !== root && schema.additionalProperties !== false) return {};
    entries.sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)));
    const properties = entries.map(([key, raw]) => [key, field(raw, seen, !required.includes(key))]);
    return { type: "object", properties: Object.fromEntries(properties), required };
  }

  function array(schema: Json, seen: string[]): RJSFSchema {
    const positions = listOf(schema.prefixItems ?? schema.items);
    return {
      type: "array",
      items: positions.length ? positions.map((raw) => field(raw, seen)) : field(schema.items, seen),
    };
  }

  return field(root, ["#"]);
}

/** The value of JSON text, or undefined if it has none or JavaScript would round a number in it. */
export function exactly(text: string): unknown {
  try {
    return JSON.parse(text, (_, value) => {
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
      return value;
    });
  } catch {
    return undefined;
  }
}

/** Whether a value could have come from the form of a schema that `formSchema` made. */
export function fits(schema: unknown, value: unknown): boolean {
  if (!isObject(schema)) return true;
  const { enum: values, type, properties = {}, required = [], anyOf = [true], allOf = [] } = schema as RJSFSchema;
  if (values) return (values as unknown[]).includes(value);
  const kind = Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
  const given = isObject(value) ? value : {};
  return (
    (!type || kind === (type === "integer" ? "number" : type)) &&
    required.every((key) => given[key] !== undefined) &&
    Object.entries(properties).every(([key, part]) => given[key] === undefined || fits(part, given[key])) &&
    anyOf.some((arm) => fits(arm, value)) &&
    allOf.every((arm) => fits(arm, value))
  );
}

function choice(values: unknown[], optional: boolean): RJSFSchema {
  if (values.some((value) => typeof value === "object" && value !== null)) return {};
  const only = values.length === 1 && !optional ? { default: values[0] } : {};
  // The type only picks the widget, a select, which hands back the value as it is.
  return { type: "string", enum: values, ...only } as RJSFSchema;
}

/** The description, and in `$comment` what an empty control shows: the default, or else the type and its bounds. */
function notes(schema: Json): RJSFSchema {
  const bounds = BOUNDS.filter((key) => key in schema).map((key) => `${key} ${schema[key]}`);
  const fallback =
    schema.default === undefined || schema.default === null ? [] : [`default ${JSON.stringify(schema.default)}`];
  const hint = [...(typeof schema.type === "string" && !schema.enum ? [schema.type] : []), ...fallback, ...bounds].join(
    ", ",
  );
  // It is never left out, since the library draws nothing for an empty schema.
  return { $comment: hint, ...(typeof schema.description === "string" && { description: schema.description }) };
}

/** What to call one arm of a union: its tag, its name or its type. */
function nameOf(arm: RJSFSchema, raw: unknown): string {
  const tag = Object.values(arm.properties ?? {}).find((property) => isObject(property) && "default" in property);
  if (isObject(tag)) return String(tag.default);
  if (isObject(raw) && typeof (raw.title ?? raw.type) === "string") return String(raw.title ?? raw.type);
  return String(arm.type);
}
