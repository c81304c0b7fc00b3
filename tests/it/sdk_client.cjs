// Lists and calls a server's tools with the official TypeScript client, which checks each result
// against its tool's schema. usage: node sdk_client.cjs CALLS COMMAND ARGS...
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

/** @returns {Promise<void>} */
async function main() {
  const [calls, command, ...args] = process.argv.slice(2);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args }));
  const { tools } = await client.listTools();
  const results = [];
  for (const call of JSON.parse(calls)) {
    results.push(await client.callTool(call));
  }
  await client.close();
  console.log(JSON.stringify({ names: tools.map((tool) => tool.name), results }));
}

main();
