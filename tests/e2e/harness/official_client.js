// Puts an official MCP client between a test and deskgate. The test speaks plain JSON-RPC lines to this
// program, and the client makes each request anew, in its own way.
import { createInterface } from "node:readline";

const { library, transport, era, command, env, url, token, name, prompts } = JSON.parse(process.argv[2]);
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");

const libraries = {
  async sdk() {
    const base = "@modelcontextprotocol/sdk";
    return {
      ...(await import(`${base}/client/index.js`)),
      ...(await import(`${base}/client/stdio.js`)),
      ...(await import(`${base}/client/streamableHttp.js`)),
      elicitation: (await import(`${base}/types.js`)).ElicitRequestSchema,
      call: (client, params, options) => client.callTool(params, undefined, options),
    };
  },
  async client() {
    return {
      ...(await import("@modelcontextprotocol/client")),
      ...(await import("@modelcontextprotocol/client/stdio")),
      elicitation: "elicitation/create",
      call: (client, params, options) => client.callTool(params, options),
    };
  },
};
const mcp = await libraries[library]();

const client = new mcp.Client(
  { name, version: "1.0" },
  {
    capabilities: prompts ? { elicitation: { form: {} } } : {},
    versionNegotiation: { mode: era === "modern" ? "auto" : "legacy" },
    listChanged: {
      tools: { autoRefresh: false, debounceMs: 0, onChanged: () => send({ method: "notifications/tools/list_changed" }) },
    },
  },
);
const questions = new Map();
if (prompts) {
  client.setRequestHandler(mcp.elicitation, ({ params }) => {
    const id = `question-${questions.size}`;
    send({ id, method: "elicitation/create", params });
    return new Promise((resolve) => questions.set(id, resolve));
  });
}

const link =
  transport === "stdio"
    ? new mcp.StdioClientTransport({ command, args: ["mcp"], env })
    : new mcp.StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
        requestInit: { headers: { Authorization: `Bearer ${token}` } },
      });

const calls = new Map();
const methods = {
  async initialize() {
    await client.connect(link);
    return {
      protocolVersion: client.getNegotiatedProtocolVersion?.() ?? link.protocolVersion,
      serverInfo: client.getServerVersion(),
      instructions: client.getInstructions(),
    };
  },
  "tools/list": () => client.listTools(),
  "tools/call"({ name, arguments: args }, id) {
    calls.set(id, new AbortController());
    return mcp.call(
      client,
      { name, arguments: args },
      {
        signal: calls.get(id).signal,
        timeout: 600_000,
        onprogress: (params) => send({ method: "notifications/progress", params: { ...params, progressToken: id } }),
      },
    );
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "notifications/cancelled") calls.get(params.requestId).abort();
  if (id === undefined) continue;
  if (method === undefined) {
    questions.get(id)(result);
    continue;
  }
  methods[method](params, id).then(
    (result) => send({ id, result }),
    (error) => send({ id, error: { code: error.code, message: error.message } }),
  );
}
await client.close();
