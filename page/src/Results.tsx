import type { ContentBlock } from "@modelcontextprotocol/client";
import type { Answer, Project } from "./api";
import type { Outcome } from "./bench";
import { Findings } from "./Findings";
import { Card, Code, pretty } from "./widgets";

export function Results({ project, outcome }: { project: Project; outcome: Outcome | undefined }) {
  const answer = outcome?.answer;
  const failed = Boolean(outcome?.failure || answer?.result.isError);
  return (
    <>
      <p className="summary" aria-live="polite">
        {outcome?.failure && <span className="violation">{outcome.failure}</span>}
        {answer && <Summary answer={answer} fixture={outcome.fixture?.name} server={project.server} />}
      </p>
      {answer && <Findings findings={answer.findings} />}
      {answer && (
        <div className="pair results">
          <Card title="The model gets" aside={<span className="quiet">content · {size(answer.modelBytes)}</span>}>
            {answer.result.content.map((block, index) => (
              <Block key={index} block={block} />
            ))}
            {!answer.result.content.length && <p className="empty">No content.</p>}
          </Card>
          <Card title="The App gets" aside={<span className="quiet">structuredContent · {size(answer.appBytes)}</span>}>
            {answer.structured === null ? (
              <p className="empty">No structured value.</p>
            ) : (
              <Code text={answer.structured} />
            )}
            {answer.result._meta && <Code text={`"_meta": ${pretty(answer.result._meta)}`} />}
          </Card>
        </div>
      )}
      {project.log.length > 0 && (
        <details className="card" open={failed}>
          <summary>Server log</summary>
          <div className="log">
            <pre>{project.log.join("\n")}</pre>
          </div>
        </details>
      )}
    </>
  );
}

function Summary({ answer, fixture, server }: { answer: Answer; fixture: string | undefined; server: number | null }) {
  if (answer.milliseconds === null) {
    return (
      <>
        <span className="badge info">Fixture</span> {fixture} <span className="quiet">The handler was not called.</span>
      </>
    );
  }
  return (
    <>
      {answer.result.isError ? (
        <span className="badge violation">Tool error</span>
      ) : (
        <span className="badge good">Success</span>
      )}
      {answer.milliseconds.toFixed(answer.milliseconds < 10 ? 1 : 0)} ms
      {answer.server !== server && <span className="quiet">From before the last reload.</span>}
    </>
  );
}

function Block({ block }: { block: ContentBlock }) {
  switch (block.type) {
    case "text":
      return <Code text={block.text} plain />;
    case "image":
      return <img alt="The image that the tool returned" src={`data:${block.mimeType};base64,${block.data}`} />;
    case "audio":
      return <audio controls src={`data:${block.mimeType};base64,${block.data}`} />;
    default:
      return <Code text={pretty(block)} />;
  }
}

function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
