// Lists and calls tools with one of the official TypeScript clients, and prints what it got.
const { version, url, command, calls } = JSON.parse(process.argv[2]);

const current = version === "current";
const { Client } = await import(current ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = await import(
  current ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/streamableHttp.js"
);
const { StdioClientTransport } = await import(
  current ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js"
);

const client = new Client({ name: "test", version: "1" }, current ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url))
    : new StdioClientTransport({ command: command[0], args: command.slice(1) }),
);
const { tools } = await client.listTools();
const results = [];
for (const [name, args] of calls) {
  results.push(await client.callTool({ name, arguments: args }));
}
await client.close();
process.stdout.write(JSON.stringify({ names: tools.map((tool) => tool.name), results }));
