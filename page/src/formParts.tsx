// How the form library's pieces are drawn.
import type {
  ArrayFieldItemTemplateProps,
  ArrayFieldTemplateProps,
  FieldProps,
  FieldTemplateProps,
  ObjectFieldTemplateProps,
  RJSFSchema,
  WidgetProps,
} from "@rjsf/utils";
import { useState } from "react";
import { exactly } from "./formSchema";
import { withCode } from "./widgets";

const isGroup = (schema: RJSFSchema): boolean =>
  schema.type === "object" || schema.type === "array" || (schema.anyOf ?? []).some((arm) => isGroup(arm as RJSFSchema));

function FieldTemplate(props: FieldTemplateProps) {
  const { id, label, required, rawDescription, schema, fieldPathId, formData, onChange, registry, children } = props;
  // The root, an array's item and a union's arm (the only schema with a title) are named by what is around them.
  if (typeof fieldPathId.path.at(-1) !== "string" || schema.title) return <div className="field">{children}</div>;

  // An empty control leaves a value out. An empty object or array is a value, so it needs a switch.
  const isOptionalGroup = isGroup(schema) && !required;
  const isUnset = isOptionalGroup && formData === undefined;
  const empty = () => registry.schemaUtils.getDefaultFormState(schema) ?? (schema.type === "array" ? [] : {});
  return (
    <div className="field" {...(isGroup(schema) && { role: "group", "aria-label": label })}>
      <div className="name">
        <label htmlFor={schema.anyOf ? `${id}__anyof_select` : id}>
          {label}
          {required && <span className="required">*</span>}
        </label>
        {isOptionalGroup && (
          <button className="small" onClick={() => onChange(isUnset ? empty() : undefined, fieldPathId.path)}>
            {isUnset ? "Set" : "Unset"}
          </button>
        )}
      </div>
      {rawDescription && <p className="quiet">{withCode(rawDescription)}</p>}
      {!isUnset && <div className={isGroup(schema) ? "nested" : undefined}>{children}</div>}
    </div>
  );
}

const ObjectFieldTemplate = ({ properties }: ObjectFieldTemplateProps) => (
  <div className="fields">{properties.map((property) => property.content)}</div>
);

const ArrayFieldTemplate = ({ items, canAdd, onAddClick }: ArrayFieldTemplateProps) => (
  <div className="items">
    {items}
    {canAdd && (
      <button className="small" onClick={onAddClick}>
        Add an item
      </button>
    )}
  </div>
);

function Input({ id, label, schema, value, onChange }: WidgetProps) {
  return (
    <input
      id={id}
      aria-label={label}
      autoComplete="off"
      spellCheck={false}
      placeholder={schema.$comment}
      title={schema.$comment}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}

function Select({ id, label, schema, options: { enumOptions = [] }, value, onChange }: WidgetProps) {
  const index = enumOptions.findIndex((option) => option.value === value);
  return (
    <select
      id={id}
      aria-label={label || "Kind"}
      className={index < 0 ? "quiet" : undefined}
      value={index}
      onChange={(event) => onChange(enumOptions[Number(event.target.value)]?.value)}
    >
      <option value={-1}>{schema.$comment || "not set"}</option>
      {enumOptions.map((option, position) => (
        <option key={position} value={position}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/** A number, or a value that has no form. Text that is not exactly JSON is sent as a string, for the server to judge. */
function JsonBox({ fieldPathId, name, schema, formData, onChange }: FieldProps) {
  const [typed, setTyped] = useState<string>();
  const Box = schema.type ? "input" : "textarea";
  return (
    <Box
      id={fieldPathId.$id}
      aria-label={name}
      autoComplete="off"
      spellCheck={false}
      placeholder={schema.type ? schema.$comment : `JSON ${schema.$comment}`}
      title={schema.$comment}
      value={typed ?? JSON.stringify(formData) ?? ""}
      onBlur={() => setTyped(undefined)}
      onChange={({ target: { value: text } }) => {
        const value = exactly(text);
        setTyped(text);
        onChange(value === undefined ? text || undefined : value, fieldPathId.path);
      }}
    />
  );
}

function ArrayFieldItemTemplate({ children, buttonsProps }: ArrayFieldItemTemplateProps) {
  return (
    <div className="item">
      {children}
      {buttonsProps.hasRemove && (
        <button className="small" aria-label="Remove the item" onClick={buttonsProps.onRemoveItem}>
          ×
        </button>
      )}
    </div>
  );
}

export const fields = { FallbackField: JsonBox, NumberField: JsonBox };
export const widgets = { SelectWidget: Select, TextWidget: Input };
export const templates = { FieldTemplate, ObjectFieldTemplate, ArrayFieldTemplate, ArrayFieldItemTemplate };
