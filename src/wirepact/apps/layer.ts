import type {
  App,
  AppEventMap,
  McpUiDisplayMode,
  McpUiHostContext,
  StandardSchemaV1,
} from "@modelcontextprotocol/ext-apps/app-with-deps";

/** The tools whose results the host shows in this App. */
export type ShownTool = (typeof SHOWN)[number];
export type Input<Name extends keyof Tools> = Tools[Name]["input"];
export type Output<Name extends keyof Tools> = Tools[Name]["output"];

/** How a call ended. There is a `value` only when `status` is "ok". */
export type Outcome<Value> =
  | { status: "ok"; value: Value; text: string }
  /** The call succeeded, but no structured result came with it. */
  | { status: "empty"; text: string }
  /** The tool failed, the host refused, or the call was cancelled. `text` says why. */
  | { status: "error"; text: string };

/**
 * A result that the host pushed. Testing `tool` narrows `value` and `input`.
 * `tool` is undefined when several tools use the App and the host does not say which one ran.
 */
export type Pushed =
  | { [Name in ShownTool]: Outcome<Output<Name>> & { tool: Name; input: Input<Name> | undefined } }[ShownTool]
  | (Outcome<Output<ShownTool>> & { tool: undefined; input: Input<ShownTool> | undefined });

/** Where the name may be one of several, the arguments must suit them all. */
type InputOfEach<Name extends CallableTool> =
  (Name extends unknown ? (input: Input<Name>) => void : never) extends (input: infer Each) => void ? Each : never;
type Arguments<Value> = {} extends Value ? [input?: Value] : [input: Value];

export type Host = {
  /** Calls one of the server's tools. It never rejects: a failure is an outcome. */
  callTool<Name extends CallableTool>(name: Name, ...input: Arguments<InputOfEach<Name>>): Promise<Outcome<Output<Name>>>;
  /** The bridge itself, for all else that a host offers: links, messages, display modes. */
  app: App;
};

export type Options = {
  /** Gets the result of the call that opened the App. */
  onResult?(result: Pushed, host: Host): void;
  /** Gets the host's context, at first and on each change, after its theme has been applied. */
  onContext?(context: McpUiHostContext, host: Host): void;
  /** Runs before the host removes the App. The host waits for it, though not for long. */
  onTeardown?(host: Host): void | Promise<void>;
  /** The ways in which the App can be shown. A host may refuse it any other. The default is inline. */
  displayModes?: McpUiDisplayMode[];
};

type ToolResult = AppEventMap["toolresult"];

// The bridge's own `callServerTool` refuses a result that is not an object, which current servers may send.
const ANY_RESULT: StandardSchemaV1<ToolResult> = {
  "~standard": { version: 1, vendor: "wirepact", validate: (value) => ({ value: value as ToolResult }) },
};

/** Connects to the host, and keeps the document in its theme. */
export async function connect({ onResult, onContext, onTeardown, displayModes }: Options = {}): Promise<Host> {
  const { App, applyDocumentTheme, applyHostFonts, applyHostStyleVariables } = await loadBridge();
  const app = new App(APP_INFO, { availableDisplayModes: displayModes ?? ["inline"] });
  let hasCalled = false;
  let hasResult = false;
  const callTool = async (name: string, input: Record<string, unknown> = {}): Promise<Outcome<unknown>> => {
    hasCalled = true;
    try {
      const request = { method: "tools/call", params: { name, arguments: input } };
      const options = { onprogress: () => {}, resetTimeoutOnProgress: true };
      return readResult([name], await app.request(request, ANY_RESULT, options));
    } catch (error) {
      return { status: "error", text: error instanceof Error ? error.message : String(error) };
    }
  };
  // The server checks each value against the schemas that the types come from, which is what these casts rest on.
  const host = { app, callTool } as unknown as Host;

  let input: unknown;
  const push = (read: (tools: readonly string[]) => Outcome<unknown>) => {
    // A host may also push the results of the App's own calls, which would pass for those of the tool that opened it.
    if (hasResult && hasCalled) return;
    hasResult = true;
    const shown: readonly string[] = SHOWN;
    const named = app.getHostContext()?.toolInfo?.tool.name;
    const tools = named !== undefined && shown.includes(named) ? [named] : shown;
    const tool = tools.length === 1 ? tools[0] : undefined;
    onResult?.({ ...read(tools), tool, input } as Pushed, host);
  };
  const follow = () => {
    const context = app.getHostContext() ?? {};
    if (context.theme) applyDocumentTheme(context.theme);
    if (context.styles?.variables) applyHostStyleVariables(context.styles.variables);
    if (context.styles?.css?.fonts) applyHostFonts(context.styles.css.fonts);
    onContext?.(context, host);
  };

  // A host may send the result as soon as the handshake ends, so the listeners go first.
  app.addEventListener("toolinput", (sent) => (input = sent.arguments));
  app.addEventListener("toolresult", (result) => push((tools) => readResult(tools, result)));
  app.addEventListener("toolcancelled", ({ reason }) =>
    push(() => ({ status: "error", text: reason ?? "The call was cancelled." })),
  );
  app.addEventListener("hostcontextchanged", follow);
  app.onteardown = async () => {
    await onTeardown?.(host);
    return {};
  };
  await app.connect();
  follow();
  return host;
}

/** For the `default` of a `switch`: it compiles only while every case is handled. */
export function unreachable(value: never): never {
  throw new Error(`This App is older than its server, and cannot show ${JSON.stringify(value)}`);
}

function loadBridge() {
  // Unless told before it loads, the bridge's zod tries `eval`, which a host's policy blocks and reports.
  const zod = globalThis as { __zod_globalConfig?: { jitless?: boolean } };
  (zod.__zod_globalConfig ??= {}).jitless = true;
  // This entry brings its own zod. Under some others, the bridge refuses a host that sets only some style variables.
  return import("@modelcontextprotocol/ext-apps/app-with-deps");
}

/** The outcome in a result that came from one of these tools. */
function readResult(tools: readonly string[], result: ToolResult): Outcome<unknown> {
  const texts = (result.content ?? []).flatMap((block) => (block.type === "text" ? [block.text] : []));
  const text = texts.join("\n");
  if (result.isError) return { status: "error", text: text || "The tool failed." };

  const mayBeWrapped = tools.some((tool) => WRAPPED.includes(tool));
  const structured: unknown = result.structuredContent;
  if (structured !== undefined) {
    const wrapped = mayBeWrapped && isWrapper(structured, texts);
    return { status: "ok", value: wrapped ? structured.result : structured, text };
  }
  // Some hosts pass on the text alone. The value's JSON is in it, after any prose.
  const mustBeObject = !mayBeWrapped && !tools.some((tool) => UNTYPED.includes(tool));
  const values = texts.flatMap(parsed).filter((value) => !mustBeObject || isObject(value));
  return values.length > 0 ? { status: "ok", value: values[values.length - 1], text } : { status: "empty", text };
}

/** Older hosts get what is not an object as `{result}`. The text is never wrapped, which tells a lookalike apart. */
function isWrapper(value: unknown, texts: string[]): value is { result: unknown } {
  if (!isObject(value) || Object.keys(value).length !== 1 || !("result" in value)) return false;
  const json = JSON.stringify(value);
  return !texts.flatMap(parsed).some((copy) => JSON.stringify(copy) === json);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function parsed(text: string): [unknown] | [] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}
