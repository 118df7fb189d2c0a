// All that the page knows of `wirepact dev`. Addresses are relative, since the page's own holds the run's token.
import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { McpUiResourceMeta } from "@modelcontextprotocol/ext-apps/app-bridge";
import { useEffect, useState, useSyncExternalStore } from "react";

export type Finding = {
  rule: string;
  severity: "violation" | "warning" | "info";
  tool: string | null;
  path: string;
  message: string;
  help: string | null;
  place: string | null;
  /** The text of the line at `place`. */
  excerpt: string | null;
  id: string | null;
  example: string | null;
};

export type Fixture = { tool: string; name: string; arguments: string; revision: string | null };

export type Project = {
  name: string;
  tools: Tool[];
  /** Goes up when the generated files may have changed. */
  generation: number;
  findings: Finding[];
  changes: Finding[];
  /** Why there is nothing to compare with, when there is not. */
  uncompared: string | null;
  /** By step. */
  errors: Record<string, Finding[]>;
  busy: string[];
  /** The number of the server that is running, if one is. */
  server: number | null;
  /** Whether an error keeps the server from taking up the latest save. */
  outdated: boolean;
  /** Goes up when an App is built. */
  bundles: number;
  fixtures: Fixture[];
  log: string[];
};

export type Answer = {
  result: CallToolResult;
  /** `structuredContent` as text, so that no large integer is rounded on its way to the eye or to a fixture. */
  structured: string | null;
  modelBytes: number;
  appBytes: number;
  /** These two are null for a fixture. */
  milliseconds: number | null;
  server: number | null;
  /** Where a fixture no longer fits the contract. */
  findings: Finding[];
};

export type Frame = { address: string; policy: string; meta: McpUiResourceMeta };

type Routes = {
  call: [{ tool: string; arguments: string }, Answer];
  "show-fixture": [{ tool: string; name: string }, Answer];
  "save-fixture": [{ tool: string; name: string; arguments: string; result: string | null }, { file: string }];
  typescript: [{ tool: string }, { text: string }];
  frame: [{ uri: string }, Frame];
  resource: [{ uri: string }, { contents: [] }];
  restart: [object, object];
};

export async function ask<Route extends keyof Routes>(
  route: Route,
  body: Routes[Route][0],
  signal?: AbortSignal,
): Promise<Routes[Route][1]> {
  const response = await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The project as it is now. Each event holds the keys that changed. */
export function useProject(): { project: Project | undefined; connected: boolean } {
  const [project, setProject] = useState<Project>();
  const [connected, setConnected] = useState(true);
  // A browser opens six connections to one address, so six tabs that all listened would hold up every call.
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (isHidden) return;
    const events = new EventSource("api/events");
    events.onmessage = (event) => setProject((before) => ({ ...before, ...JSON.parse(event.data) }));
    events.onopen = () => setConnected(true);
    events.onerror = () => setConnected(false);
    return () => events.close();
  }, [isHidden]);
  return { project, connected };
}

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

export const isReadOnly = (tool: Tool) => tool.annotations?.readOnlyHint === true;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
