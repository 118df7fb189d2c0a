import { useState } from "react";
import type { Finding, Project } from "./api";
import { addressOf } from "./ToolList";
import { Card, counted, withCode } from "./widgets";

const SEVERITIES = ["violation", "warning", "info"];
const SHOWN_AT_FIRST = 50;

/** How many findings ask for attention, in the colour of the worst. */
export function Count({ findings }: { findings: Finding[] }) {
  const serious = findings.filter(({ severity }) => severity !== "info");
  if (!serious.length) return null;
  const worst = serious.some(({ severity }) => severity === "violation") ? "violation" : "warning";
  return <span className={`badge ${worst}`}>{serious.length}</span>;
}

type FindingsProps = { findings: Finding[]; none?: string; violation?: string; link?: boolean };

export function Findings({ findings, none, violation, link }: FindingsProps) {
  const [whole, setWhole] = useState(false);
  if (!findings.length) return none && <p className="empty">{none}</p>;
  const sorted = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return (
    <ul className="findings">
      {(whole ? sorted : sorted.slice(0, SHOWN_AT_FIRST)).map((finding, index) => (
        <li key={index}>
          <span className={`badge ${finding.severity}`}>
            {finding.severity === "violation" ? (violation ?? "error") : finding.severity}
          </span>
          <p>{withCode(finding.message)}</p>
          <div className="where">
            {finding.tool &&
              (link ? <a href={addressOf(finding.tool)}>{finding.tool}</a> : <span>{finding.tool}</span>)}
            {finding.path && <span>{finding.path}</span>}
            {finding.place && <span>{finding.place}</span>}
            <span className="quiet">[{finding.id ?? finding.rule}]</span>
          </div>
          {finding.excerpt && <pre>{finding.excerpt}</pre>}
          {finding.example && <pre>{`Example: ${finding.example}`}</pre>}
          {finding.help && <p className="quiet">{withCode(finding.help)}</p>}
        </li>
      ))}
      {!whole && findings.length > SHOWN_AT_FIRST && (
        <li>
          <button onClick={() => setWhole(true)}>
            Show {counted(findings.length - SHOWN_AT_FIRST, "more finding")}
          </button>
        </li>
      )}
    </ul>
  );
}

/** The findings and the changes: all of them, or one tool's. */
export function Checks({ project, tool }: { project: Project; tool?: string }) {
  const own = (findings: Finding[]) => findings.filter((finding) => tool === undefined || finding.tool === tool);
  return (
    <div className="pair">
      <Card title="Findings">
        <Findings findings={own(project.findings)} none="No findings." violation="violation" link={!tool} />
      </Card>
      <Card title="Changes since the last commit">
        <Findings
          findings={own(project.changes)}
          none={project.uncompared ?? "No changes."}
          violation="breaking"
          link={!tool}
        />
      </Card>
    </div>
  );
}

export function Overview({ project }: { project: Project }) {
  return (
    <>
      <h1>Findings and changes</h1>
      <Checks project={project} />
    </>
  );
}
