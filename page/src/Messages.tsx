import { useState } from "react";
import type { Message } from "./host";
import { Code, counted, pretty } from "./widgets";

/** What passed between the App and the host. */
export function Messages({ messages, policy }: { messages: Message[]; policy: string }) {
  const problems = messages.filter(problemIn).length;
  return (
    <details className="messages">
      <summary>
        {counted(messages.length, "message")}{" "}
        {problems > 0 && <span className="badge violation">{counted(problems, "problem")}</span>}
      </summary>
      <div className="log">
        <div>
          <p className="quiet">Content-Security-Policy: {policy}</p>
          {messages.map((message, index) => (
            <Line key={index} message={message} />
          ))}
        </div>
      </div>
    </details>
  );
}

function Line({ message }: { message: Message }) {
  const [open, setOpen] = useState(false);
  const { from, body } = message;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span className="quiet">{from === "App" ? "App → host" : "host → App"}</span>{" "}
        {"method" in body ? body.method : "reply"} {"id" in body && <span className="quiet">#{body.id}</span>}{" "}
        <span className="violation">{problemIn(message)}</span>
      </summary>
      {open && <Code text={pretty(body)} />}
    </details>
  );
}

function problemIn({ body }: Message): string | undefined {
  if ("error" in body) return body.error.message;
  const isError = "method" in body && body.method === "notifications/message" && body.params?.level === "error";
  return isError ? String(body.params?.data) : undefined;
}
