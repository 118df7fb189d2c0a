// What the user has typed and called, per tool. It outlives the view, so that a look at another tool loses nothing.
import type { Tool } from "@modelcontextprotocol/client";
import { useSyncExternalStore } from "react";
import { type Answer, ask, type Fixture, isReadOnly, messageOf } from "./api";

export type Outcome = {
  arguments: string;
  answer?: Answer;
  failure?: string;
  fixture?: Fixture;
  /** Whether the tool was read-only when it was called. */
  repeatable?: boolean;
};

export type Bench = { draft: string; mode: "form" | "JSON"; pending?: AbortController; outcome?: Outcome };

const EMPTY: Bench = { draft: "{}", mode: "form" };
const benches = new Map<string, Bench>();
const listeners = new Set<() => void>();

const benchOf = (tool: string) => benches.get(tool) ?? EMPTY;

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useBench = (tool: string) => useSyncExternalStore(subscribe, () => benchOf(tool));

export function change(tool: string, changes: Partial<Bench>) {
  benches.set(tool, { ...benchOf(tool), ...changes });
  listeners.forEach((listener) => listener());
}

export function call(tool: Tool, text: string) {
  const outcome = { arguments: text, repeatable: isReadOnly(tool) };
  void settle(tool.name, outcome, (signal) => ask("call", { tool: tool.name, arguments: text }, signal));
}

export function showFixture(fixture: Fixture) {
  const { tool, name } = fixture;
  void settle(tool, { arguments: fixture.arguments, fixture }, (signal) => ask("show-fixture", { tool, name }, signal));
}

async function settle(tool: string, outcome: Outcome, request: (signal: AbortSignal) => Promise<Answer>) {
  // A second press of the key must not run a tool twice.
  if (benchOf(tool).pending) return;
  const pending = new AbortController();
  change(tool, { pending });
  const ending = await request(pending.signal).then(
    (answer) => ({ answer }),
    (error) => (pending.signal.aborted ? { failure: "Cancelled.", repeatable: false } : { failure: messageOf(error) }),
  );
  change(tool, { pending: undefined, outcome: { ...outcome, ...ending } });
}
