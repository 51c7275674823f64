// A server of the modern era alone, on the official library: on stdio, or with a port, on HTTP.
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const port = process.argv[2];
const state = { cancelled: 0, authorization: null };
const place = { type: "string", "x-mcp-header": "Place" };
const tools = [{ name: "act", inputSchema: { type: "object", properties: { place } } }];

function build() {
  const server = new Server({ name: "modern", version: "1" }, { capabilities: { tools: { listChanged: true } } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    if (params.arguments.how === "grow") {
      tools.push({ name: `grown${tools.length}`, inputSchema: { type: "object" } });
      await (port ? handler.notify.toolsChanged() : server.sendToolListChanged());
    }
    if (params.arguments.how === "wait") {
      const cancelled = new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
      const step = { progressToken: params._meta.progressToken, progress: 1, message: "Begun" };
      await mcpReq.notify({ method: "notifications/progress", params: step });
      await cancelled;
      state.cancelled += 1;
    }
    return { content: [], structuredContent: { ...state, ...params.arguments } };
  });
  return server;
}

const handler = createMcpHandler(build, { legacy: "reject" });
if (port) {
  createServer(async (incoming, outgoing) => {
    const gone = new AbortController();
    outgoing.on("close", () => gone.abort());
    state.authorization = incoming.headers.authorization ?? null;
    const { method, headers } = incoming;
    const body = method === "POST" ? Buffer.concat(await incoming.toArray()) : null;
    const response = await handler.fetch(new Request("http://localhost/mcp", { method, headers, body, signal: gone.signal }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body ? Readable.fromWeb(response.body) : [], outgoing).catch(() => {});
  }).listen(port, "127.0.0.1");
} else {
  serveStdio(build, { legacy: "reject" });
}
