// The official TypeScript client. Takes {mode, server, calls} as JSON, makes the calls in order,
// and prints what it got. The server is {command, args} or {url}.
const { Client, SSEClientTransport, StreamableHTTPClientTransport } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');

function transport(server) {
  if (!server.url) return new StdioClientTransport(server);
  const Transport = server.url.endsWith('/sse') ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(server.url));
}

async function converse({ mode, server, calls }) {
  const client = new Client({ name: 'typescript', version: '1' }, { versionNegotiation: { mode } });
  const progress = [];
  const onprogress = (update) => progress.push(update);
  await client.connect(transport(server));
  try {
    // Listing first is what makes the client check results against their output schemas.
    const { tools } = await client.listTools();
    const results = {};
    for (const [name, args] of Object.entries(calls)) {
      results[name] = await client.callTool({ name, arguments: args }, { onprogress });
    }
    return { tools, results, progress };
  } finally {
    await client.close();
  }
}

converse(JSON.parse(process.argv[2])).then((transcript) => console.log(JSON.stringify(transcript)));
