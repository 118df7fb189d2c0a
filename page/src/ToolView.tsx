import type { Tool } from "@modelcontextprotocol/client";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { useEffect, useState } from "react";
import { ask, isReadOnly, messageOf, type Project } from "./api";
import { Checks, Count } from "./Findings";
import { Card, Code, moveWithArrows, pretty, type Theme, withCode } from "./widgets";
import { Workbench } from "./Workbench";

const TABS = ["Call", "Schemas", "TypeScript", "Findings"] as const;
// The tab stays as one steps from tool to tool.
let lastTab: (typeof TABS)[number] = "Call";

export function ToolView({ project, tool, theme }: { project: Project; tool: Tool; theme: Theme }) {
  const [tab, setTab] = useState(lastTab);
  const findings = [...project.findings, ...project.changes].filter((finding) => finding.tool === tool.name);
  const { inputSchema, outputSchema, description, ...rest } = tool;
  const app = appOf(tool);
  return (
    <>
      <div className="heading">
        <h1>
          <code>{tool.name}</code>
        </h1>
        {tool.title && <span className="quiet">{tool.title}</span>}
        <span className={`badge ${isReadOnly(tool) ? "good" : "warning"}`}>{effectOf(tool)}</span>
        {app && <span className="badge info">App</span>}
      </div>
      <p className="description">{withCode(String(description ?? ""))}</p>
      <div role="tablist" onKeyDown={(event) => moveWithArrows(event, "button")}>
        {TABS.map((name) => (
          <button
            key={name}
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab((lastTab = name))}
          >
            {name} {name === "Findings" && <Count findings={findings} />}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab}>
        {/* Hidden and not removed, so that a running App keeps its state. */}
        <div hidden={tab !== "Call"}>
          <Workbench project={project} tool={tool} app={app} theme={theme} />
        </div>
        {tab === "Schemas" && (
          <div className="pair">
            <Card title="Input schema">
              <Code text={pretty(inputSchema ?? null)} />
            </Card>
            <Card title="Output schema">
              {outputSchema ? <Code text={pretty(outputSchema)} /> : <p className="empty">The tool declares none.</p>}
            </Card>
            <Card title="The rest of the definition">
              <Code text={pretty(rest)} />
            </Card>
          </div>
        )}
        {tab === "TypeScript" && <TypeScript tool={tool.name} generation={project.generation} />}
        {tab === "Findings" && <Checks project={project} tool={tool.name} />}
      </div>
    </>
  );
}

function appOf(tool: Tool): string | undefined {
  try {
    return getToolUiResourceUri(tool);
  } catch {
    // The address is not a ui:// one, so no host would show it either.
    return undefined;
  }
}

function effectOf(tool: Tool): string {
  if (isReadOnly(tool)) return "read-only";
  return tool.annotations?.destructiveHint === true ? "destructive" : "may write";
}

function TypeScript({ tool, generation }: { tool: string; generation: number }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const request = new AbortController();
    ask("typescript", { tool }, request.signal).then(
      (answer) => setText(answer.text),
      (error) => request.signal.aborted || setText(`// ${messageOf(error)}`),
    );
    return () => request.abort();
  }, [tool, generation]);
  return (
    <Card title="contracts.ts" aside={<span className="quiet">this tool's part</span>}>
      <Code text={text} />
    </Card>
  );
}
