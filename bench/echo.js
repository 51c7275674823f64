// Times `echo` from the official MCP client along several ways, and prints each one's median in milliseconds.
// A way is {tool, command, env} for stdio, or {tool, url, headers} for Streamable HTTP.
import assert from "node:assert";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { ways, rounds, inTurn } = JSON.parse(process.argv[2]);

async function connect({ tool, command, env, url, headers }) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
      : new StdioClientTransport({ command: command[0], args: command.slice(1), env, stderr: "ignore" }),
  );
  return { client, tool, times: [] };
}

const callers = await Promise.all(ways.map(connect));
for (let done = 0; done < rounds; done += inTurn) {
  for (const { client, tool, times } of callers) {
    for (let call = 0; call < inTurn; call++) {
      const start = performance.now();
      const { content } = await client.callTool({ name: tool, arguments: { message: "hello" } });
      times.push(performance.now() - start);
      assert.equal(content[0].text, "Echo: hello");
    }
  }
}
console.log(JSON.stringify(callers.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1])));
await Promise.all(callers.map(({ client }) => client.close()));
