import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Project } from "./api";
import { Count } from "./Findings";
import { counted, moveWithArrows } from "./widgets";

export const addressOf = (tool: string) => `#tool/${encodeURIComponent(tool)}`;

export function ToolList({ project, current }: { project: Project; current: string | undefined }) {
  const [filter, setFilter] = useState("");
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const all = useMemo(() => [...project.findings, ...project.changes], [project.findings, project.changes]);

  // Before the list is painted, so that no key is lost.
  useLayoutEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      if (event.key !== "/" || (event.target as Element).matches("input:not([type=radio]), textarea, select")) return;
      event.preventDefault();
      search.current?.select();
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  useEffect(() => {
    // Not scrollIntoView, which would also move where the next Tab starts from.
    const link = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (link) list.current?.scrollTo(0, link.offsetTop - list.current.clientHeight / 2);
  }, [project.tools.length]);

  const words = filter.toLowerCase().split(/\s+/);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const byName = project.tools.filter((tool) => matches(tool.name));
  const shown = [
    ...new Set([...byName, ...project.tools.filter((tool) => matches(`${tool.name} ${tool.description}`))]),
  ];
  const tabStop = shown.find((tool) => tool.name === current) ?? shown[0];

  return (
    <nav aria-label="Tools">
      <a href="#overview" aria-current={current === undefined ? "page" : undefined}>
        <span>Findings and changes</span>
        <Count findings={all} />
      </a>
      <input
        ref={search}
        type="search"
        aria-label="Filter the tools"
        placeholder={`Filter ${counted(project.tools.length, "tool")}  ( / )`}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== "ArrowDown") return;
          event.preventDefault();
          const first = list.current?.querySelector("a");
          first?.focus();
          first?.click();
        }}
      />
      <div ref={list} className="tools" onKeyDown={(event) => moveWithArrows(event, "a")}>
        {shown.map((tool) => (
          <a
            key={tool.name}
            href={addressOf(tool.name)}
            title={tool.name}
            tabIndex={tool === tabStop ? 0 : -1}
            aria-current={tool.name === current ? "page" : undefined}
          >
            <code>{tool.name}</code>
            <Count findings={all.filter((finding) => finding.tool === tool.name)} />
            <small>{String(tool.description ?? "").slice(0, 100)}</small>
          </a>
        ))}
        {filter && !shown.length && <p className="empty">No tool matches.</p>}
      </div>
    </nav>
  );
}
