// What the parts share: a scratch folder, child processes, a bare MCP client, timing and tables.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');

const inCheckout = (file) => path.join(__dirname, '../..', file);
const chela = inCheckout('chela');

/** Gives a file among the npm packages, which are where .ci/install puts them. */
function installed(file) {
  const hash = createHash('sha256');
  for (const name of ['package.json', 'package-lock.json']) hash.update(fs.readFileSync(inCheckout(`integration-tests/${name}`)));
  const peers = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), `chela/npm-${hash.digest('hex').slice(0, 16)}`);
  assert(fs.existsSync(path.join(peers, 'installed')), `${peers} lacks the npm packages. Run .ci/install.`);
  return path.join(peers, 'node_modules', file);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'chela-benchmark-'));

/** Writes text or JSON, and gives the file's path. */
function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return file;
}

/** Makes a state folder with these saved servers, and gives the options to run a program in it. */
function installation(servers = {}) {
  const cwd = fs.mkdtempSync(path.join(scratch, 'state-'));
  write(path.join(cwd, 'openclaw.json'), { telemetry: { enabled: false }, update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } }, models: { catalogRefresh: { enabled: false } }, mcp: { servers } });
  // Nothing else is inherited, so none of the caller's configs, keys or proxies take part.
  const { PATH, JAVA_HOME } = process.env;
  return { cwd, env: { PATH: `${PATH}:${installed('.bin')}`, JAVA_HOME, HOME: cwd, LANG: 'C.UTF-8', DO_NOT_TRACK: '1',
    OPENCLAW_STATE_DIR: cwd, OPENCLAW_OFFLINE: '1', OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1' } };
}

const running = new Set();

/** Starts a program. stop() closes its input, or sends a signal, and waits for its end. */
function start([program, ...args], options) {
  const child = spawn(program, args, options);
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (errors += text));
  const ended = once(child, 'close').finally(() => running.delete(started));
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const complaint = (what) => `${[program, ...args].join(' ')} ${what}\n${errors}`;
  const started = {
    child, ended, lines, complaint,
    /** Gives the match in the next line of output that has one. */
    async line(pattern) {
      for (;;) {
        const { value, done } = await lines.next();
        if (done) assert.fail(complaint(`ended without printing ${pattern}`));
        const match = pattern.exec(value);
        if (match) return match;
      }
    },
    stop: (signal) => (signal ? child.kill(signal) : child.stdin.end(), ended),
  };
  running.add(started);
  return started;
}

/** Waits for a program's end, and checks its exit code and output. */
async function finish(started, expected, exitCode = 0) {
  let output = '';
  for await (const line of started.lines) output += `${line}\n`;
  const [code] = await started.stop();
  const fits = expected instanceof RegExp ? expected.test(output) : output.includes(expected);
  assert(code === exitCode && fits, started.complaint(`exited with ${code}, and should print ${expected}:\n${output.slice(0, 2000)}`));
}

const run = (command, options, ...outcome) => finish(start(command, options), ...outcome);

/** Starts a stdio server and opens a session. call() gives a tool's result, unless that is an error. */
async function connect(command, options) {
  const server = start(command, options);
  const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  async function request(method, params) {
    send({ id: ++id, method, params });
    for (;;) {
      const { input } = await server.line(/^/);
      const reply = JSON.parse(input);
      if (reply.id !== id) continue;
      assert(reply.result && !reply.result.isError, input);
      return reply.result;
    }
  }
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'benchmark', version: '1' } });
  send({ method: 'notifications/initialized' });
  return { ...server, call: (name, args) => request('tools/call', { name, arguments: args }) };
}

/** Gives the milliseconds that some work takes. */
async function time(work) {
  const begun = performance.now();
  await work();
  return performance.now() - begun;
}

/** Times a server from its start to a tool's result, which must hold a text. Also gives the peak memory by then, and the time to its exit. */
async function firstAnswer(command, options, [tool, args, expected]) {
  let server, result;
  const ms = await time(async () => (result = await (server = await connect(command, options)).call(tool, args)));
  assert(result.content[0].text.includes(expected), JSON.stringify(result));
  const mb = peakMegabytes(server.child.pid);
  return { ms, mb, exit: ms + await time(server.stop) };
}

function peakMegabytes(pid) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const own = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
  return children.reduce((sum, child) => sum + peakMegabytes(child), own);
}

/** Gives the median of numbers, or of each member of objects. */
const median = (values) => typeof values[0] === 'number' ? values.toSorted((a, b) => a - b)[values.length >> 1]
  : Object.fromEntries(Object.keys(values[0]).map((key) => [key, median(values.map((value) => value[key]))]));

/** Lets measurements take turns, and gives the median of each. The first turns only warm up. */
async function medians(measurements, turns, warmUps = 1) {
  const samples = measurements.map(() => []);
  for (let turn = 0; turn < warmUps + turns; turn++) {
    for (const [i, measure] of measurements.entries()) samples[i].push(await measure());
  }
  return samples.map((each) => median(each.slice(warmUps)));
}

const figure = (value) => typeof value === 'number' ? value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 }) : value;
const ratio = (theirs, ours) => `${(theirs / ours).toFixed(1)}x`;
const row = (...cells) => console.log(`| ${cells.map(figure).join(' | ')} |`);

let tables = 0;
function table(...headings) {
  if (tables++) console.log();
  row(...headings);
  console.log(`|---|${'--:|'.repeat(headings.length - 1)}`);
}

/** Prints a table of Chela's {ms, mb} beside OpenClaw's. Each row has a name and the two measurements. */
async function besideOpenClaw(title, rows, turns) {
  table(title, 'Chela', 'OpenClaw', 'Ratio');
  for (const [name, measurements] of rows) {
    const [ours, theirs] = await medians(measurements, turns, 0);
    row(name, ...[ours, theirs].map(({ ms, mb }) => `${figure(ms)} ms, ${figure(mb)} MB`), `${ratio(theirs.ms, ours.ms)}, ${ratio(theirs.mb, ours.mb)}`);
  }
}

/** Runs a part, and leaves no process or file behind. */
async function part(main) {
  const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  try {
    await Promise.race([main(), interrupted.then(() => assert.fail('Interrupted'))]);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  await Promise.allSettled([...running].map((each) => each.stop('SIGTERM')));
  fs.rmSync(scratch, { recursive: true, maxRetries: 3 });
  process.exit();
}

module.exports = { besideOpenClaw, chela, connect, finish, firstAnswer, inCheckout, installation, installed, medians,
  part, ratio, row, run, scratch, start, table, time, write };
