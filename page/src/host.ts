// The host's side of one running App: the official AppBridge, with its requests passed on to the real server.
import type { CallToolResult, JSONRPCMessage, Tool } from "@modelcontextprotocol/client";
import {
  AppBridge,
  type McpUiHostContext,
  type McpUiResourceMeta,
  type McpUiToolMeta,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { ask, isReadOnly } from "./api";

export type Message = { from: "App" | "host"; body: JSONRPCMessage };

export type Hosting = {
  meta: McpUiResourceMeta;
  context: McpUiHostContext;
  arguments: Record<string, unknown>;
  result: CallToolResult;
  findTool: (name: string) => Tool | undefined;
  /** Asks the user whether the App may call a tool that is not read-only. */
  permit: (tool: string, text: string) => Promise<boolean>;
  onMessage: (message: Message) => void;
  onReady: (bridge: AppBridge) => void;
  onHeight: (height: number) => void;
};

const TEARDOWN_MILLISECONDS = 500;

const isOpenToApps = (tool: Tool) => (tool._meta?.ui as McpUiToolMeta | undefined)?.visibility?.includes("app") ?? true;

/** Resolves to a function that ends the App, once it has had the chance to save what it holds. */
export async function host(frame: Window, hosting: Hosting): Promise<() => Promise<void>> {
  let isReady = false;
  const { csp, permissions } = hosting.meta;
  const bridge = new AppBridge(
    null,
    { name: "wirepact dev", version: "1" },
    {
      serverTools: {},
      serverResources: {},
      logging: {},
      openLinks: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
      sandbox: { csp, permissions },
    },
    { hostContext: hosting.context },
  );
  bridge.addEventListener("initialized", async () => {
    isReady = true;
    hosting.onReady(bridge);
    await bridge.sendToolInput({ arguments: hosting.arguments });
    await bridge.sendToolResult(hosting.result);
  });
  bridge.addEventListener("sizechange", ({ height }) => height !== undefined && hosting.onHeight(height));
  bridge.oncalltool = async ({ name, arguments: given = {} }, { mcpReq: { signal } }) => {
    const tool = hosting.findTool(name);
    const text = JSON.stringify(given);
    if (!tool || !isOpenToApps(tool)) throw new Error(`No tool ${name} is open to Apps.`);
    if (!isReadOnly(tool) && !(await hosting.permit(name, text))) throw new Error("The user refused the call.");
    return (await ask("call", { tool: name, arguments: text }, signal)).result;
  };
  bridge.onreadresource = ({ uri }) => ask("resource", { uri });
  // There is no chat here, and the page opens nothing. These requests succeed, and show in the log.
  bridge.onmessage = bridge.onopenlink = bridge.onupdatemodelcontext = async () => ({});

  const transport = new PostMessageTransport(frame, frame);
  const send = transport.send.bind(transport);
  transport.onmessage = (body) => hosting.onMessage({ from: "App", body });
  transport.send = (body, options) => {
    hosting.onMessage({ from: "host", body });
    return send(body, options);
  };
  await bridge.connect(transport);
  return async () => {
    if (isReady) await bridge.teardownResource({}, { timeout: TEARDOWN_MILLISECONDS }).catch(() => {});
    await bridge.close();
  };
}
