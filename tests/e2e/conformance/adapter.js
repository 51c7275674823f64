// The suite can send no token, and calls its tools with no server's name before them. This adds both, and
// passes all else on as it is. It prints its port.
import { createServer, request } from "node:http";

const [daemon, token] = process.argv.slice(2);
const prefixed = (text) => text.replace(/(^|"name":")(?=test_|json_schema_)/, "$1suite__");

const adapter = createServer(async (incoming, outgoing) => {
  const body = prefixed(Buffer.concat(await incoming.toArray()).toString());
  const headers = { ...incoming.headers, authorization: `Bearer ${token}`, "content-length": Buffer.byteLength(body) };
  delete headers["transfer-encoding"];
  if (headers["mcp-name"]) headers["mcp-name"] = prefixed(headers["mcp-name"]);

  const onward = request(daemon + incoming.url, { method: incoming.method, headers, agent: false }, (answer) => {
    const { "content-length": length, ...rest } = answer.headers;
    outgoing.writeHead(answer.statusCode, rest).flushHeaders();
    const pass = (text) => outgoing.write(text.replaceAll("suite__", ""));
    answer.setEncoding("utf8").on("error", () => outgoing.destroy());
    if (length) {
      answer.toArray().then((parts) => outgoing.end(parts.join("").replaceAll("suite__", "")));
    } else {
      answer.on("data", pass).on("end", () => outgoing.end());
    }
  });
  outgoing.on("close", () => onward.destroy());
  onward.on("error", () => outgoing.destroy()).end(body);
}).listen(0, "127.0.0.1", () => console.log(adapter.address().port));
