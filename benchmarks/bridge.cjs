// Times "chela mcp serve" beside "openclaw mcp serve", from the start of the process to the answer
// to its first conversations_list, and adds up the peak memory of its processes. Needs Linux.
// Usage: node benchmarks/bridge.cjs DIR, where DIR is that of a running gateway-up.cjs.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');

const folder = path.resolve(process.argv[2]);
const facts = JSON.parse(fs.readFileSync(path.join(folder, 'ready.json')));
const env = { ...process.env, OPENCLAW_STATE_DIR: facts.CLIENT_STATE_DIR, OPENCLAW_OFFLINE: '1',
  OPENCLAW_NO_AUTO_UPDATE: '1', NODE_OPTIONS: `--require ${path.join(folder, 'offline.cjs')}` };
const programs = { chela: path.join(__dirname, '../chela'), openclaw: 'openclaw' };

function peakMegabytes(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const own = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  return children.reduce((sum, child) => sum + peakMegabytes(child), own);
}

async function measure(program) {
  const start = performance.now();
  const args = ['mcp', 'serve', '--url', facts.GATEWAY_URL, '--token-file', facts.TOKEN_FILE];
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const send = (message) => child.stdin.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
  const clientInfo = { name: 'bench', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  for await (const line of readline.createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/call', params: { name: 'conversations_list', arguments: {} } });
    } else if (id === 2) {
      if (!result.structuredContent?.conversations.length) throw new Error(line);
      const figures = { ms: performance.now() - start, mb: peakMegabytes(child.pid) };
      child.stdin.end();
      await new Promise((done) => child.on('exit', done));
      return figures;
    }
  }
  throw new Error(`${program} ended without answering`);
}

(async () => {
  const runs = { chela: [], openclaw: [] };
  for (let turn = 0; turn < 6; turn++) {
    for (const [name, program] of Object.entries(programs)) runs[name].push(await measure(program));
  }
  for (const [name, [, ...warm]] of Object.entries(runs)) {
    const median = (key) => Math.round(warm.map((run) => run[key]).sort((a, b) => a - b)[2]);
    console.log(`${name}: ${median('ms')} ms, ${median('mb')} MB`);
  }
})();
