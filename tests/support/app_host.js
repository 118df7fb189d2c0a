// A host for tests: the official bridge, and a sandboxed frame under the policy that a closed `csp` asks for.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const CLOSED = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
// A blocked `eval` that the page catches is not logged, though hosts hear of it.
const WATCH = `<script>addEventListener("securitypolicyviolation", (e) => console.error("Blocked", e.blockedURI))</script>`;

window.bridges = [];

window.openApp = async (html, hostContext) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = `display: block; width: 100%; border: 0; color-scheme: ${hostContext.theme}`;

  const bridge = new AppBridge(null, { name: "tests", version: "0" }, { serverTools: {} }, { hostContext });
  bridge.oncalltool = (params) => window.callTool(params.name, params.arguments);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${CLOSED}">${WATCH}`);
  await initialized;
  return window.bridges.push(bridge) - 1;
};
