// A server on the official TypeScript SDK. With the argument `reject` it speaks only 2026-07-28,
// and with `serve` the older revisions too. A second argument, `http`, serves that in place of stdio.
const http = require('node:http');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { McpServer, acceptedContent, createMcpHandler, inputRequired } = require('@modelcontextprotocol/server');
const { serveStdio } = require('@modelcontextprotocol/server/stdio');
const z = require('zod');

const text = (value) => ({ content: [{ type: 'text', text: value }] });

let grown = false;
let growOverHttp;

function newServer() {
  const server = new McpServer({ name: 'typescript', version: '1' });
  const tool = (name, input, handler, outputSchema) =>
    server.registerTool(name, { description: name, inputSchema: z.object(input), outputSchema }, handler);

  tool('echo', { text: z.string() }, (input) => text(input.text));
  tool('split', { text: z.string() },
    (input) => ({ content: [], structuredContent: input.text.split(' ') }), z.array(z.string()));
  tool('picture', {}, () => ({
    content: [{ type: 'image', mimeType: 'image/png', data: Buffer.from([0, 127, 255]).toString('base64') }],
  }));
  tool('count', { to: z.int() }, async ({ to }, { mcpReq }) => {
    for (let progress = 1; progress <= to; progress++) {
      const params = { progressToken: mcpReq._meta.progressToken, progress, total: to };
      await mcpReq.notify({ method: 'notifications/progress', params });
    }
    return text('counted');
  });
  tool('refuse', {}, () => {
    throw new Error('Not today.');
  });
  const addGrown = () => tool('grown', {}, () => text('new'));
  if (grown) addGrown();
  tool('grow', {}, () => {
    (growOverHttp ?? addGrown)();
    return text('grew');
  });
  tool('interview', {}, (_, { mcpReq }) => {
    const { page, greeting, folders } = mcpReq.inputResponses ?? {};
    if (mcpReq.requestState()) {
      return text([mcpReq.requestState(), page.action, greeting.content.text, folders.roots[0].uri].join(', '));
    }
    const who = acceptedContent(mcpReq.inputResponses, 'who');
    if (!who) {
      const requestedSchema = z.object({ name: z.string(), age: z.number().default(30) });
      return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: 'Who?', requestedSchema }) } });
    }
    const messages = [{ role: 'user', content: { type: 'text', text: `Greet ${who.name}` } }];
    return inputRequired({
      requestState: `${who.name} (${who.age})`,
      inputRequests: {
        page: inputRequired.elicitUrl({ message: 'Look', url: 'http://127.0.0.1/welcome' }),
        greeting: inputRequired.createMessage({ messages, maxTokens: 10 }),
        folders: inputRequired.listRoots(),
      },
    });
  });
  return server;
}

function serveHttp(legacy) {
  const handler = createMcpHandler(newServer, { legacy: legacy === 'serve' ? 'stateless' : legacy });
  // Each request gets a server of its own, so a change has to outlive it.
  growOverHttp = () => {
    grown = true;
    handler.notify.toolsChanged();
  };
  const listener = http.createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = method === 'POST' ? Readable.toWeb(incoming) : undefined;
    const response = await handler.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body, duplex: 'half' }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    // A client ends a stream by hanging up.
    await pipeline(response.body ?? [], outgoing).catch(() => {});
  });
  listener.listen(0, '127.0.0.1', () => console.error(`Listening at http://127.0.0.1:${listener.address().port}/mcp`));
}

const [legacy, transport] = process.argv.slice(2);
if (transport === 'http') serveHttp(legacy);
else serveStdio(newServer, { legacy });
