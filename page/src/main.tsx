import "./noEval";
import { useEffect, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { ask, type Project, useProject } from "./api";
import { Findings, Overview } from "./Findings";
import { addressOf, ToolList } from "./ToolList";
import { ToolView } from "./ToolView";
import { Choice, counted, Fallible, type Theme } from "./widgets";

function Page() {
  const { project, connected } = useProject();
  const [theme, setTheme] = useState<Theme>(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
    document.title = project ? `${project.name} · wirepact dev` : "wirepact dev";
  }, [theme, project?.name]);
  if (!project) return null;

  const tool = hash ? project.tools.find(({ name }) => addressOf(name) === hash) : project.tools[0];
  return (
    <>
      <header className="top">
        <strong>{project.name}</strong>
        <span className="quiet">wirepact dev</span>
        <Status project={project} connected={connected} />
        <button disabled={!connected} onClick={() => void ask("restart", {})}>
          Restart
        </button>
        <Choice label="Theme" options={["light", "dark"]} value={theme} onChange={setTheme} />
      </header>
      <ToolList project={project} current={tool?.name} />
      <main>
        <Errors project={project} />
        {tool ? (
          <Fallible key={tool.name} retry={tool} fallback={<p className="empty">This definition cannot be shown.</p>}>
            <ToolView project={project} tool={tool} theme={theme} />
          </Fallible>
        ) : (
          <Overview project={project} />
        )}
      </main>
    </>
  );
}

function onHashChange(notify: () => void) {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

function Status({ project, connected }: { project: Project; connected: boolean }) {
  const errors = Object.values(project.errors).flat().length;
  const [tone, text] = !connected
    ? ["violation", "wirepact dev has stopped"]
    : project.busy.length
      ? ["warning", `${project.busy.join(", ")}…`]
      : errors
        ? ["violation", counted(errors, "error")]
        : ["good", "Up to date"];
  return (
    <span role="status" className={`status ${tone}`}>
      {text}
    </span>
  );
}

function Errors({ project }: { project: Project }) {
  const steps = Object.entries(project.errors);
  if (!steps.length) return null;
  return (
    <section role="alert" className="errors">
      {steps.map(([step, findings]) => (
        <div key={step}>
          <h2>{step} failed</h2>
          <Findings findings={findings} />
        </div>
      ))}
      {project.server !== null && project.outdated && <p>The last good server is still running.</p>}
    </section>
  );
}

createRoot(document.getElementById("page")!).render(<Page />);
