// How the form library's pieces are drawn.
import type {
  ArrayFieldItemTemplateProps,
  FieldProps,
  FieldTemplateProps,
  IconButtonProps,
  OptionalDataControlsTemplateProps,
  WidgetProps,
} from "@rjsf/utils";
import { useState } from "react";
import { exactly } from "./formSchema";

function FieldTemplate({ id, label, required, rawDescription, schema, fieldPathId, children }: FieldTemplateProps) {
  // An object or array has a legend of its own; an array's item and a union's arm are named by what is around them.
  const isBare = schema.type === "object" || schema.type === "array" || schema.title || !fieldPathId.path.length;
  const isItem = typeof fieldPathId.path.at(-1) === "number";
  return (
    <div className="field">
      {!isBare && (
        <label htmlFor={schema.anyOf ? `${id}__anyof_select` : id} className={isItem ? "unseen" : undefined}>
          {label}
          {required && <span className="required">*</span>}
        </label>
      )}
      {!isBare && !isItem && rawDescription && <p className="field-description">{rawDescription}</p>}
      {children}
    </div>
  );
}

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

function OptionalDataControlsTemplate({ onAddClick, onRemoveClick }: OptionalDataControlsTemplateProps) {
  return (
    <button className="small" onClick={onAddClick ?? onRemoveClick}>
      {onAddClick ? "Set" : "Unset"}
    </button>
  );
}

const AddButton = ({ onClick }: IconButtonProps) => (
  <button className="small" onClick={onClick}>
    Add an item
  </button>
);

export const fields = { FallbackField: JsonBox, NumberField: JsonBox };
export const widgets = { SelectWidget: Select, TextWidget: Input };
export const templates = {
  FieldTemplate,
  ArrayFieldItemTemplate,
  OptionalDataControlsTemplate,
  ButtonTemplates: { AddButton },
};
