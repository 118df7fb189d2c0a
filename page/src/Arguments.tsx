import Form, { type FormProps } from "@rjsf/core";
import type { RJSFSchema, ValidatorType } from "@rjsf/utils";
import { useMemo } from "react";
import { fields, templates, widgets } from "./formParts";
import { exactly, fits, formSchema, isObject } from "./formSchema";
import { Fallible, pretty } from "./widgets";

// The form asks only which arm of a union a value is in. Ajv, its usual validator, would need 'unsafe-eval'.
const validator: ValidatorType = {
  isValid: fits,
  rawValidation: () => ({}),
  validateFormData: () => ({ errors: [], errorSchema: {} }),
};

// Only what the user entered is sent, so that the server's own defaults are the ones on trial.
const SETTINGS: Partial<FormProps> = {
  experimental_defaultFormStateBehavior: { emptyObjectFields: "populateRequiredDefaults" },
  uiSchema: { "ui:submitButtonOptions": { norender: true } },
  tagName: "div",
  idSeparator: "/",
  fields,
  templates,
  widgets,
};

type Props = { schema: unknown; mode: "form" | "JSON"; draft: string; onChange: (draft: string) => void };

/** Edits `draft`, the arguments as JSON text. */
export function Arguments({ schema, mode, draft, onChange }: Props) {
  const text = (
    <textarea
      aria-label="Arguments as JSON"
      className="raw"
      spellCheck={false}
      value={draft}
      onChange={(event) => onChange(event.target.value)}
    />
  );
  if (mode === "JSON") return text;
  return (
    <Fallible fallback={text} retry={schema}>
      <ArgumentsForm schema={schema} mode={mode} draft={draft} onChange={onChange} />
    </Fallible>
  );
}

function ArgumentsForm({ schema, draft, onChange }: Props) {
  const drawn: RJSFSchema = useMemo(() => formSchema(schema), [schema]);
  const value = useMemo(() => exactly(draft), [draft]);
  if (!isObject(value)) return <p className="empty">The form cannot hold these arguments. Edit them as JSON.</p>;

  // They would be sent unseen: a field that was renamed, say, or one typed as JSON.
  const strays = Object.keys(value).filter((key) => drawn.properties && !Object.hasOwn(drawn.properties, key));
  const kept = Object.entries(value).filter(([key]) => !strays.includes(key));
  return (
    <>
      {drawn.properties && !Object.keys(drawn.properties).length && (
        <p className="quiet">The tool takes no arguments.</p>
      )}
      <Form
        {...SETTINGS}
        schema={drawn}
        validator={validator}
        formData={value}
        onChange={({ formData }) => onChange(pretty(formData ?? {}))}
      />
      {strays.length > 0 && (
        <p className="strays">
          Not in the schema, but sent: <code>{strays.join(", ")}</code>{" "}
          <button onClick={() => onChange(pretty(Object.fromEntries(kept)))}>Drop</button>
        </p>
      )}
    </>
  );
}
