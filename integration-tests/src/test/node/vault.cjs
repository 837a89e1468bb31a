// A server on the official TypeScript SDK that speaks only 2026-07-28, over stdio. Its tool says
// whether a guess is the secret in VAULT_TOKEN. The argument is the node_modules folder, since
// OpenClaw gives a server no NODE_PATH.
const load = require('node:module').createRequire(`${process.argv[2]}/`);
const { McpServer } = load('@modelcontextprotocol/server');
const { serveStdio } = load('@modelcontextprotocol/server/stdio');
const z = load('zod');

serveStdio(() => {
  const server = new McpServer({ name: 'vault', version: '1' });
  server.registerTool('open', { description: 'Tries a guess.', inputSchema: z.object({ guess: z.string() }) },
    ({ guess }) => ({ content: [{ type: 'text', text: guess === process.env.VAULT_TOKEN ? 'The vault opens.' : 'It stays shut.' }] }));
  return server;
}, { legacy: 'reject' });
