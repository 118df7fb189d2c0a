import type { Tool } from "@modelcontextprotocol/client";
import { type AppBridge, buildAllowAttribute, type McpUiHostContext } from "@modelcontextprotocol/ext-apps/app-bridge";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { type Answer, ask, messageOf, type Project } from "./api";
import type { Outcome } from "./bench";
import { host, type Message } from "./host";
import { Messages } from "./Messages";
import { Card, Choice, type Theme } from "./widgets";

const NARROW = 360;
const MAX_HEIGHT = 900;
const MAX_MESSAGES = 200;

type Question = { tool: string; text: string; answer: (allowed: boolean) => void };
type Props = {
  project: Project;
  tool: Tool;
  uri: string;
  outcome: Outcome | undefined;
  isCalling: boolean;
  theme: Theme;
};

export function AppView({ project, tool, uri, outcome, isCalling, theme }: Props) {
  const [size, setSize] = useState<"narrow" | "wide">("wide");
  const [width, setWidth] = useState(NARROW);
  const [height, setHeight] = useState(160);
  const [ready, setReady] = useState<AppBridge>();
  const [messages, setMessages] = useState<Message[]>([]);
  const [questions, setQuestions] = useState<Question[]>([]);
  const [policy, setPolicy] = useState("");
  const [failure, setFailure] = useState("");
  const stage = useRef<HTMLDivElement>(null);
  const ending = useRef<Promise<void>>(undefined);

  const context: McpUiHostContext = {
    theme,
    toolInfo: { tool },
    platform: "web",
    displayMode: "inline",
    availableDisplayModes: ["inline"],
    containerDimensions: { width, maxHeight: MAX_HEIGHT },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  const latest = useEffectEvent(() => ({ context, tools: project.tools }));

  useEffect(() => {
    const observer = new ResizeObserver(
      ([entry]) => entry?.contentRect.width && setWidth(Math.round(entry.contentRect.width)),
    );
    observer.observe(stage.current!);
    return () => observer.disconnect();
  }, []);
  useEffect(() => ready?.setHostContext(context), [ready, theme, width]);

  // As in a host, each result gets a new frame. The old one stays in view until then.
  async function run(text: string, answer: Answer, signal: AbortSignal) {
    const { address, policy, meta } = await ask("frame", { uri }, signal);
    await ending.current;
    signal.throwIfAborted();
    setPolicy(policy);
    setQuestions([]);
    setMessages([]);
    setFailure("");
    const frame = document.createElement("iframe");
    frame.title = "App";
    frame.sandbox.add("allow-scripts", "allow-forms");
    frame.allow = buildAllowAttribute(meta.permissions);
    frame.src = address;
    stage.current?.replaceChildren(frame);
    const end = await host(frame.contentWindow!, {
      meta,
      context: latest().context,
      arguments: JSON.parse(text.trim() || "{}"),
      result: answer.result,
      findTool: (name) => latest().tools.find((known) => known.name === name),
      permit: (tool, text) => new Promise((answer) => setQuestions((before) => [...before, { tool, text, answer }])),
      onMessage: (message) => setMessages((before) => [...before.slice(1 - MAX_MESSAGES), message]),
      onReady: setReady,
      onHeight: setHeight,
    });
    signal.addEventListener("abort", () => (ending.current = end()));
  }

  useEffect(() => {
    if (!outcome?.answer || isCalling) return;
    const running = new AbortController();
    run(outcome.arguments, outcome.answer, running.signal).catch(
      (error) => running.signal.aborted || setFailure(messageOf(error)),
    );
    return () => {
      running.abort();
      setReady(undefined);
      setQuestions([]);
    };
  }, [outcome, isCalling, uri, project.bundles, project.server]);

  function decide(allowed: boolean) {
    questions[0]?.answer(allowed);
    setQuestions(questions.slice(1));
  }

  const isShown = outcome?.answer && !failure;
  return (
    <Card title="App" aside={<Choice label="Width" options={["narrow", "wide"]} value={size} onChange={setSize} />}>
      <div className="backdrop">
        {!isShown && <p className="empty">{failure || "Call the tool or pick a fixture to see its App."}</p>}
        <div
          ref={stage}
          className="stage"
          inert={!isShown}
          style={{ maxWidth: size === "narrow" ? NARROW : "none", height: isShown ? Math.min(height, MAX_HEIGHT) : 0 }}
        />
      </div>
      {questions[0] && (
        <p role="alert" className="question">
          <span>
            The App asks to call <code>{questions[0].tool}</code>, which is not read-only, with{" "}
            <code>{questions[0].text}</code>
          </span>
          <button onClick={() => decide(true)}>Allow</button>
          <button onClick={() => decide(false)}>Refuse</button>
        </p>
      )}
      {isShown && <Messages messages={messages} policy={policy} />}
    </Card>
  );
}
