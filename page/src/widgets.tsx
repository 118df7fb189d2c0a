import { Component, type KeyboardEvent, type ReactNode, useId, useState } from "react";

export type Theme = "light" | "dark";

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const pretty = (value: unknown) => JSON.stringify(value, null, 2);

/** Text, with what stands between backticks set as code. */
export const withCode = (text: string) =>
  text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part));

/** Makes a group one stop for Tab, within which the arrow keys move and choose. */
export function moveWithArrows(event: KeyboardEvent<HTMLElement>, selector: string) {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const here = items.indexOf(event.target as HTMLElement);
  const moves = { ArrowDown: here + 1, ArrowRight: here + 1, ArrowUp: here - 1, ArrowLeft: here - 1 };
  const next = items[{ ...moves, Home: 0, End: items.length - 1 }[event.key] ?? -1];
  if (!next || event.altKey || event.metaKey) return;
  event.preventDefault();
  next.focus();
  next.click();
}

type ChoiceProps<Option> = { label: string; options: Option[]; value: Option; onChange: (value: Option) => void };

export function Choice<Option extends string>({ label, options, value, onChange }: ChoiceProps<Option>) {
  const name = useId();
  return (
    <span role="radiogroup" aria-label={label} className="choice">
      {options.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {option}
        </label>
      ))}
    </span>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

const SHOWN_AT_FIRST = 50_000;
const TOKEN =
  /(?<comment>\/\*[^]*?\*\/|\/\/.*)|(?<string>"(?:\\.|[^"\\\n])*"(?<key>\??:)?)|(?<literal>\b(?:\d[\d.e+]*|true|false|null|export|type)\b)/g;

/** Text, coloured if it is JSON or TypeScript. Only the start of a long one is drawn until the rest is asked for. */
export function Code({ text, plain }: { text: string; plain?: boolean }) {
  const [whole, setWhole] = useState(false);
  const [start, rest] = [text.slice(0, SHOWN_AT_FIRST), text.slice(SHOWN_AT_FIRST)];
  return (
    <pre tabIndex={0}>
      {plain ? start : coloured(start)}
      {rest &&
        (whole ? rest : <button onClick={() => setWhole(true)}>Show {counted(rest.length, "more character")}</button>)}
    </pre>
  );
}

function coloured(text: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    const kind = ["key", "string", "comment", "literal"].find((name) => groups?.[name]);
    parts.push(
      text.slice(end, index),
      <span key={index} className={kind}>
        {token}
      </span>,
    );
    end = index + token.length;
  }
  return [...parts, text.slice(end)];
}

type FallibleProps = { fallback: ReactNode; retry: unknown; children: ReactNode };

/** Shows `fallback` if drawing throws, as an adopted server's odd definition can make it, until `retry` changes. */
export class Fallible extends Component<FallibleProps, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  componentDidUpdate(before: FallibleProps) {
    if (this.state.failed && before.retry !== this.props.retry) this.setState({ failed: false });
  }

  render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
