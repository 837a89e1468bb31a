// A server on the official TypeScript SDK. With the argument `reject` it speaks only 2026-07-28,
// and with `serve` the older revisions too.
const { McpServer, acceptedContent, inputRequired } = require('@modelcontextprotocol/server');
const { serveStdio } = require('@modelcontextprotocol/server/stdio');
const z = require('zod');

const text = (value) => ({ content: [{ type: 'text', text: value }] });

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
  tool('grow', {}, () => {
    tool('grown', {}, () => text('new'));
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

serveStdio(newServer, { legacy: process.argv[2] });
