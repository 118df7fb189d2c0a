import type { Tool } from "@modelcontextprotocol/client";
import { useEffect, useRef, useState } from "react";
import { ask, type Fixture, isReadOnly, messageOf, type Project } from "./api";
import { AppView } from "./AppView";
import { Arguments } from "./Arguments";
import { call, change, type Outcome, showFixture, useBench } from "./bench";
import { Results } from "./Results";
import { Card, Choice, type Theme } from "./widgets";

type Props = { project: Project; tool: Tool; app: string | undefined; theme: Theme };

export function Workbench({ project, tool, app, theme }: Props) {
  const { draft, mode, pending, outcome } = useBench(tool.name);
  const fixtures = project.fixtures.filter((fixture) => fixture.tool === tool.name);
  const canCall = project.server !== null && !pending;
  const submit = () => canCall && call(tool, draft);

  const server = useRef(project.server);
  useEffect(() => {
    if (project.server === server.current || project.server === null || pending) return;
    server.current = project.server;
    const isOld = outcome?.answer?.server !== project.server;
    if (isOld && outcome?.repeatable && isReadOnly(tool)) call(tool, outcome.arguments);
  }, [project.server, pending]);

  const shown = fixtures.find((fixture) => fixture.name === outcome?.fixture?.name);
  useEffect(() => {
    if (shown?.revision && shown.revision !== outcome?.fixture?.revision) showFixture(shown);
  }, [shown?.revision]);

  return (
    <div className="workbench">
      <div className="column">
        <Card
          title="Arguments"
          aside={
            <Choice
              label="Editor"
              options={["form", "JSON"]}
              value={mode}
              onChange={(mode) => change(tool.name, { mode })}
            />
          }
        >
          <div
            className="arguments"
            onKeyDown={(event) => {
              const isInInput = event.target instanceof HTMLInputElement && !event.target.id.endsWith("-key");
              if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
              if (!(event.ctrlKey || event.metaKey || isInInput)) return;
              event.preventDefault();
              if (!event.repeat) submit();
            }}
          >
            <div>
              <Arguments
                schema={tool.inputSchema}
                mode={mode}
                draft={draft}
                onChange={(draft) => change(tool.name, { draft })}
              />
            </div>
            <footer>
              {/* Not `disabled`, which would drop the keyboard's focus for the length of the call. */}
              <button className="primary" aria-disabled={!canCall} onClick={submit}>
                Call
              </button>
              {pending && <button onClick={() => pending.abort()}>Cancel</button>}
              <span className="quiet">{project.server === null ? "No server is running." : "Ctrl+Enter"}</span>
            </footer>
          </div>
        </Card>
        <Fixtures tool={tool.name} fixtures={fixtures} outcome={outcome} />
      </div>
      <div className="column" aria-busy={Boolean(pending)}>
        {app && (
          <AppView
            project={project}
            tool={tool}
            uri={app}
            outcome={outcome}
            isCalling={Boolean(pending)}
            theme={theme}
          />
        )}
        {!app && !outcome && (
          <p className="quiet waiting">Nothing is called until you ask. The result will show here.</p>
        )}
        <Results project={project} outcome={outcome} />
      </div>
    </div>
  );
}

function Fixtures({ tool, fixtures, outcome }: { tool: string; fixtures: Fixture[]; outcome: Outcome | undefined }) {
  const [name, setName] = useState("");
  const [note, setNote] = useState("");
  const answer = outcome?.fixture || outcome?.answer?.result.isError ? undefined : outcome?.answer;
  if (!answer && !fixtures.length) return null;

  function open(fixture: Fixture) {
    change(tool, { draft: fixture.arguments });
    if (fixture.revision) showFixture(fixture);
    setNote(fixture.revision ? "" : "This fixture holds arguments and no result.");
  }

  async function save(text: string, result: string | null) {
    try {
      const { file } = await ask("save-fixture", { tool, name, arguments: text, result });
      setName("");
      setNote(`Saved ${file}`);
    } catch (error) {
      setNote(messageOf(error));
    }
  }

  return (
    <Card title="Fixtures">
      <div className="fixtures">
        {fixtures.map((fixture) => (
          <button
            key={fixture.name}
            aria-pressed={fixture.name === outcome?.fixture?.name}
            onClick={() => open(fixture)}
          >
            {fixture.name}
          </button>
        ))}
        {outcome && answer && (
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void save(outcome.arguments, answer.structured);
            }}
          >
            <input
              required
              aria-label="Fixture name"
              placeholder="Name this call"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            <button>Save</button>
          </form>
        )}
        <p className="quiet" aria-live="polite">
          {note}
        </p>
      </div>
    </Card>
  );
}
