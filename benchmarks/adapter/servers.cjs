// The servers that the parts use. A scale is 1 for the usual size, or 10.
const path = require('node:path');
const { installed, scratch, write } = require('./harness.cjs');

const SCALES = [1, 10];
const VERBS = ['read', 'create', 'update', 'delete', 'list', 'search', 'export', 'archive', 'share', 'restore'];
const NOUNS = ['invoice', 'ticket', 'contact', 'calendar', 'document', 'photo', 'order', 'branch', 'alert', 'report',
  'playlist', 'recipe', 'flight', 'patient', 'course', 'sensor', 'contract', 'shipment', 'survey', 'budget'];
const range = (length, make) => Array.from({ length }, (_, i) => make(i));

/** The text that each of a mock's tools gives: 1,000 characters at the usual size. */
const answer = (scale) => `${'All is well here.. '.repeat(53 * scale).slice(0, 1000 * scale - 8)}The end.`;

/** Gives the entry of a mock with 20 tools at the usual size. No two mocks' descriptions are the same. */
function mock(number, scale) {
  const tools = range(20 * scale, (i) => {
    const [verb, noun] = [VERBS[i % 10], NOUNS[(number + Math.floor(i / 10)) % 20]];
    return {
      name: `${verb}_${noun}`,
      description: `Use this to ${verb} the ${noun} records of workspace ${number}. It gives each ${noun} with its owner and the time of its last change.`,
      inputSchema: { type: 'object', required: ['query'], properties: {
        query: { type: 'string', description: `Words that pick the ${noun}.` },
        limit: { type: 'integer', minimum: 1, description: 'The most records to touch.' },
        order: { type: 'string', enum: ['newest', 'oldest'], description: 'Which records come first.' } } },
      annotations: { readOnlyHint: ['read', 'list', 'search'].includes(verb) },
    };
  });
  const prefix = path.join(scratch, `mock-${number}-${scale}`);
  write(`${prefix}.list`, JSON.stringify({ tools }));
  write(`${prefix}.call`, JSON.stringify({ content: [{ type: 'text', text: answer(scale) }] }));
  return { command: path.join(__dirname, 'mock'), args: [prefix] };
}

/** Gives 5 servers of 20 tools at the usual size. The first, s0, grows too, for the commands that take one server. */
const mocks = (scale) => Object.fromEntries(range(5 * scale, (i) => [`s${i}`, mock(i, i ? 1 : scale)]));

const reference = (name, ...args) => ({ command: 'node', args: [installed(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args] });

/** Gives the text of Sums.java, which has 20 tools at the usual size. */
const source = (scale) => `import dev.chela.mcp.server.Tool;

class Sums {
${range(20 * scale, (i) => `  /** Adds ${i} to a number. */\n  @Tool int add${i}(int number) { return number + ${i}; }\n`).join('\n')}}
`;

module.exports = { SCALES, answer, mock, mocks, range, reference, source };
