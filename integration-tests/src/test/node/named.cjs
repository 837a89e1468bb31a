// A 2025-11-25 server over stdio with one tool for each argument, whatever its name. It needs no
// package, since OpenClaw gives a server no NODE_PATH. With EXTRAS set it has resources and prompts.
const { createInterface } = require('node:readline');

const extras = process.env.EXTRAS ? { resources: {}, prompts: {} } : {};
const results = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, ...extras },
    serverInfo: { name: 'named', version: '1' },
  }),
  'tools/list': () => ({ tools: process.argv.slice(2).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': ({ name }) => ({ content: [{ type: 'text', text: `${name} was called` }] }),
  'resources/list': () => ({ resources: [] }),
  'prompts/list': () => ({ prompts: [] }),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
