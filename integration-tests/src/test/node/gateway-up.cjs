// gateway-up.cjs DIR PORT
//
// Starts a real OpenClaw Gateway (`openclaw` from PATH) on 127.0.0.1:PORT with all of its state
// under DIR and outside hosts refused. One mock HTTP server on a free loopback port
// plays the Telegram Bot API and an OpenAI-compatible model, so routed conversations come about the
// way they do in production: by inbound channel messages. Needs Node 22+ and no npm modules.
//
// When seeding is done it prints KEY=value lines, then READY, and writes the same facts to
// DIR/ready.json. SIGTERM or SIGINT stops the Gateway and exits 0. Gateway output: DIR/gateway.log.
// Run again on the same DIR to restart with the same token and history (no second seeding);
// the config file, which is not in OpenClaw's default place, and its backups are left as they are.
// Variables named FIXTURE_* reach the Gateway. GATEWAY_UP_SEED=0 starts it without conversations.
//
// Control API at CONTROL_URL (POST bodies and all answers are JSON):
//   POST /inbound  {text, chat?: "dm"|"topic", photo?: true, owner?: false}  a person writes in
//                  The model answers "echo: <text>". For the text "run: <command>" it calls the
//                  exec tool instead, which raises a real exec approval. For "call: <tool> <JSON>"
//                  it calls that tool, and answers "tool said: <result>".
//   GET  /sent     everything OpenClaw delivered to the channel: [{method, chat_id, text, ...}]
//   POST /approval {kind: "exec"|"plugin", timeoutMs?, sameDevice?: true, deviceKeyPem?}
//                  Raise an approval; answers {id}. The Gateway shows an approval only to clients
//                  with operator.admin and to the device that asked. To ask as the bridge's device,
//                  pass its Ed25519 PKCS#8 key as deviceKeyPem, or run `openclaw mcp serve` with
//                  OPENCLAW_STATE_DIR=CLIENT_STATE_DIR and pass sameDevice.
//   GET  /approval/<id>  {id, kind, settled, decision} as seen by whoever asked
//   GET  /pending  open approvals as an admin sees them: {exec: [...], plugin: [...]}
//   POST /deny-all deny them all (a "run:" turn holds up its conversation until it is answered)
//   GET  /model    the tool names offered in the latest model request: {requests, tools}
//   POST /restart  stop the Gateway and start it again; the channel goes on taking messages
//   GET  /refused  outside hosts the Gateway asked for and was refused
'use strict';
(async () => {
const { spawn } = await import('node:child_process');
const { createHash, createPublicKey, randomBytes, randomUUID, sign } = await import('node:crypto');
const [fs, http, path] = await Promise.all([import('node:fs'), import('node:http'), import('node:path')]);

const [dirArg, portArg] = process.argv.slice(2);
const port = Number(portArg);
if (!dirArg || !Number.isInteger(port) || port < 1 || port > 65535) {
  console.error('usage: gateway-up.cjs DIR PORT');
  process.exit(2);
}
const dir = path.resolve(dirArg);
const at = (...parts) => path.join(dir, ...parts);
const url = `ws://127.0.0.1:${port}`;
const START_TIMEOUT_MS = Number(process.env.GATEWAY_UP_TIMEOUT_MS ?? 240_000);
const OWNER = { id: 4242, is_bot: false, first_name: 'Ada', username: 'ada' };
const GUEST = { id: 4343, is_bot: false, first_name: 'Bob', username: 'bob' };
const BOT = { id: 123456, is_bot: true, first_name: 'Fixture', username: 'fixture_bot' };
const DM = { id: OWNER.id, type: 'private', first_name: 'Ada', username: 'ada' };
const GROUP = { id: -1001234, type: 'supergroup', title: 'Fixture Room', is_forum: true };
const TOPIC = 7;
const DM_KEY = `agent:main:telegram:direct:${DM.id}`;
const TOPIC_KEY = `agent:main:telegram:group:${GROUP.id}:topic:${TOPIC}`;
const PNG = Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==', 'base64');
const sleep = ms => new Promise(done => setTimeout(done, ms));
const seconds = () => Math.floor(Date.now() / 1000);

for (const sub of ['home', 'state', 'settings', 'client', 'workspace', 'tmp']) fs.mkdirSync(at(sub), { recursive: true, mode: 0o700 });
fs.rmSync(at('ready.json'), { force: true });
if (!fs.existsSync(at('token'))) fs.writeFileSync(at('token'), randomBytes(24).toString('hex'), { mode: 0o600 });
const token = fs.readFileSync(at('token'), 'utf8').trim();

// ---- mock Telegram Bot API
let nextId = seconds() % 1_000_000_000; // ids keep rising over restarts; OpenClaw stores its offset
let updates = [];
let polled = false;
const sent = [];

function inbound({ text = '', chat = 'dm', photo = false, owner = true }) {
  const id = ++nextId;
  const message = { message_id: id, date: seconds(), from: owner || chat === 'dm' ? OWNER : GUEST };
  Object.assign(message, chat === 'dm' ? { chat: DM } : { chat: GROUP, message_thread_id: TOPIC, is_topic_message: true });
  Object.assign(message, photo
    ? { caption: text, photo: [{ file_id: `p${id}`, file_unique_id: `u${id}`, width: 1, height: 1, file_size: PNG.length }] }
    : { text });
  updates.push({ update_id: id, message });
  return { message_id: id, sessionKey: chat === 'dm' ? DM_KEY : TOPIC_KEY };
}

async function telegram(method, body) {
  const chat = String(body.chat_id) === String(GROUP.id) ? GROUP : DM;
  switch (method) {
    case 'getMe': return { ...BOT, can_join_groups: true, can_read_all_group_messages: true };
    case 'getWebhookInfo': return { url: '', has_custom_certificate: false, pending_update_count: 0 };
    case 'getChat': return chat;
    case 'getChatMember': return { status: 'member', user: BOT };
    case 'getMyCommands': return [];
    case 'getFile': return { file_id: body.file_id, file_unique_id: body.file_id, file_size: PNG.length, file_path: 'photos/dot.png' };
    case 'getUpdates':
      polled = true;
      updates = updates.filter(u => u.update_id >= Number(body.offset ?? 0));
      for (let i = 0; i < 100 && !updates.length && Number(body.timeout) > 0; i++) await sleep(50);
      return updates;
  }
  if (method === 'sendChatAction' || !/^(send|edit)/.test(method)) return true;
  sent.push({ method, ...body });
  return { message_id: ++nextId, date: seconds(), from: BOT, chat, text: body.text, message_thread_id: body.message_thread_id };
}

// ---- mock model (OpenAI chat completions, streamed)
const model = { requests: 0, tools: [] };
const said = [];

function complete(body, res) {
  model.requests++;
  model.tools = (body.tools ?? []).map(t => t.function?.name);
  const textOf = m => typeof m.content === 'string' ? m.content : (m.content ?? []).map(p => p.text ?? '').join('\n');
  const turn = body.messages.slice(body.messages.findLastIndex(m => m.role === 'assistant') + 1);
  const prompt = turn.filter(m => m.role === 'user').map(textOf).join('\n');
  const text = said.findLast(s => s && prompt.includes(s)) ?? 'ok';
  const toolResult = turn.find(m => m.role === 'tool');
  let delta = { content: `echo: ${text}` };
  if (toolResult) delta = { content: `tool said: ${textOf(toolResult).slice(0, 2000)}` };
  else if (/^(run|call): /.test(text)) {
    said.splice(said.lastIndexOf(text), 1); // once only, though later prompts may quote it
    const [, name, input] = /^call: (\S+) (.*)/s.exec(text) ?? [, 'exec', JSON.stringify({ command: text.slice(5) })];
    const call = { name, arguments: input };
    delta = { tool_calls: [{ index: 0, id: `call_${++nextId}`, type: 'function', function: call }] };
  }
  const chunk = (choice, extra) => `data: ${JSON.stringify({ id: `c${model.requests}`, object: 'chat.completion.chunk',
    created: seconds(), model: body.model, choices: [{ index: 0, ...choice }], ...extra })}\n\n`;
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  res.write(chunk({ delta: { role: 'assistant', ...delta }, finish_reason: null }));
  res.write(chunk({ delta: {}, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' },
    { usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } }));
  res.end('data: [DONE]\n\n');
}

// ---- minimal Gateway client, used only for approvals
function connectParams({ nonce, ts }, keyPem) {
  const scopes = keyPem ? ['operator.read', 'operator.write', 'operator.approvals'] : ['operator.admin'];
  const [platform, deviceFamily] = { linux: ['linux', 'Linux'], darwin: ['macos', 'Mac'] }[process.platform] ?? [process.platform];
  const client = { id: 'cli', mode: 'cli', version: '0', platform, deviceFamily, displayName: 'gateway-up' };
  const params = { minProtocol: 4, maxProtocol: 4, role: 'operator', auth: { token }, scopes, client };
  if (!keyPem) return params;
  const publicKey = createPublicKey(keyPem).export({ format: 'jwk' }).x;
  const id = createHash('sha256').update(Buffer.from(publicKey, 'base64url')).digest('hex');
  const text = ['v3', id, 'cli', 'cli', 'operator', scopes.join(','), ts, token, nonce, client.platform, deviceFamily?.toLowerCase()].join('|');
  return { ...params, device: { id, publicKey, signature: sign(null, Buffer.from(text), keyPem).toString('base64url'), signedAt: ts, nonce } };
}

async function clientDeviceKey() {
  const { DatabaseSync } = await import('node:sqlite');
  const db = new DatabaseSync(at('client', 'state', 'openclaw.sqlite'), { readOnly: true });
  try { return db.prepare('select private_key_pem as pem from device_identities').get().pem; } finally { db.close(); }
}

function connectGateway(keyPem) {
  return new Promise((resolve, reject) => {
    const ws = new WebSocket(url);
    const waiting = new Map();
    const call = (method, params) => new Promise((ok, no) => {
      const id = randomUUID();
      waiting.set(id, { ok, no });
      ws.send(JSON.stringify({ type: 'req', id, method, params }));
    });
    ws.onerror = ws.onclose = () => {
      const error = new Error('gateway connection closed');
      reject(error);
      for (const w of waiting.values()) w.no(error);
    };
    ws.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.event === 'connect.challenge') {
        Promise.resolve().then(() => call('connect', connectParams(frame.payload, keyPem)))
          .then(() => resolve({ call, close: () => ws.close() }), error => { reject(error); ws.close(); });
      } else if (frame.type === 'res') {
        const w = waiting.get(frame.id);
        waiting.delete(frame.id);
        frame.ok ? w?.ok(frame.payload) : w?.no(new Error(JSON.stringify(frame.error)));
      }
    };
  });
}

const approvals = new Map();
async function raiseApproval({ kind = 'exec', timeoutMs = 120_000, sameDevice, deviceKeyPem }) {
  if (kind !== 'exec' && kind !== 'plugin') throw new Error('kind must be exec or plugin');
  const gateway = await connectGateway(sameDevice ? await clientDeviceKey() : deviceKeyPem);
  const what = kind === 'exec'
    ? { command: 'echo fixture', cwd: at('workspace'), host: 'gateway' }
    : { pluginId: 'fixture', title: 'Fixture approval', description: 'Raised by gateway-up' };
  try {
    const first = await gateway.call(`${kind}.approval.request`, { ...what, agentId: 'main', sessionKey: DM_KEY, timeoutMs, twoPhase: true });
    const record = { id: first.id, kind, settled: false, decision: null };
    approvals.set(record.id, record);
    gateway.call(`${kind}.approval.waitDecision`, { id: record.id })
      .then(r => { record.decision = r.decision; }, e => { record.error = e.message; })
      .finally(() => { record.settled = true; gateway.close(); });
    return record;
  } catch (error) { gateway.close(); throw error; }
}

async function pendingApprovals(deny) {
  const gateway = await connectGateway();
  try {
    const open = {};
    for (const kind of ['exec', 'plugin']) {
      open[kind] = await gateway.call(`${kind}.approval.list`, {});
      if (deny) for (const { id } of open[kind]) await gateway.call(`${kind}.approval.resolve`, { id, decision: 'deny' });
    }
    return open;
  } finally { gateway.close(); }
}

const say = message => { said.push(message.text); return inbound(message); };
const mock = http.createServer(async (req, res) => {
  const json = (status, value) => res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  try {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const raw = Buffer.concat(chunks).toString();
    const { pathname, searchParams } = new URL(req.url, 'http://127.0.0.1');
    const body = raw.startsWith('{') ? JSON.parse(raw) : Object.fromEntries(searchParams);
    const route = `${req.method} ${pathname}`;
    if (pathname.startsWith('/file/bot')) return res.writeHead(200, { 'content-type': 'image/png' }).end(PNG);
    if (pathname.startsWith('/bot')) return json(200, { ok: true, result: await telegram(pathname.split('/').pop(), body) });
    if (route === 'POST /v1/chat/completions') return complete(body, res);
    if (route === 'POST /inbound') return json(200, say(body));
    if (route === 'GET /sent') return json(200, sent);
    if (route === 'GET /pending' || route === 'POST /deny-all') return json(200, await pendingApprovals(req.method === 'POST'));
    if (route === 'GET /refused') return json(200, fs.readFileSync(at('refused.log'), 'utf8').split('\n').filter(Boolean));
    if (route === 'POST /restart') return json(200, await restart());
    if (route === 'GET /model') return json(200, model);
    if (route === 'POST /approval') return json(200, await raiseApproval(body));
    const approval = route.startsWith('GET /approval/') && approvals.get(decodeURIComponent(pathname.slice(10)));
    approval ? json(200, approval) : json(404, { error: 'not found' });
  } catch (error) { json(500, { error: error.message }); }
});
// The config file names the mock's port, so a restart needs the same one.
const mockPort = fs.existsSync(at('mock-port')) ? Number(fs.readFileSync(at('mock-port'), 'utf8')) : 0;
await new Promise(done => mock.listen(mockPort, '127.0.0.1', done));
fs.writeFileSync(at('mock-port'), String(mock.address().port));
const controlUrl = `http://127.0.0.1:${mock.address().port}`;

// ---- the Gateway
const configPath = at('settings', 'gateway.json');
if (!fs.existsSync(configPath)) fs.writeFileSync(configPath, JSON.stringify({
  gateway: { mode: 'local', bind: 'loopback', port, auth: { mode: 'token', token },
    tailscale: { mode: 'off' }, controlUi: { enabled: false } },
  discovery: { mdns: { mode: 'off' } },
  update: { checkOnStart: false, auto: { enabled: false } },
  telemetry: { enabled: false },
  logging: { file: at('openclaw.log') },
  cron: { enabled: false },
  browser: { enabled: false },
  plugins: { allow: ['telegram'], slots: { memory: 'none' }, entries: { telegram: { enabled: true } } },
  models: { mode: 'replace', catalogRefresh: { enabled: false }, providers: { mock: {
    baseUrl: `${controlUrl}/v1`, apiKey: 'mock', api: 'openai-completions',
    models: [{ id: 'echo', name: 'Echo', reasoning: false, input: ['text', 'image'], contextWindow: 200000, maxTokens: 1000,
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }] } } },
  agents: { defaults: { model: { primary: 'mock/echo' }, workspace: at('workspace'), skipBootstrap: true, heartbeat: { every: '0m' } } },
  // Tool Search would hide the MCP tools from the model behind its own three.
  tools: { exec: { mode: 'ask' }, toolSearch: false },
  session: { dmScope: 'per-channel-peer' },
  commands: { native: false, ownerAllowFrom: [`telegram:${OWNER.id}`] },
  channels: { telegram: { enabled: true, botToken: `${BOT.id}:fixture`, apiRoot: controlUrl,
    // "verbatim" also turns off the plugin's retry against a hard-coded public Telegram address.
    network: { dnsResultOrder: 'verbatim' }, streaming: { mode: 'off' }, joinIntro: false,
    dmPolicy: 'allowlist', allowFrom: [String(OWNER.id)], groupPolicy: 'open',
    groups: { [GROUP.id]: { requireMention: false } } } },
}, null, 2) + '\n', { mode: 0o600 });

// At start-up the Gateway fetches a hosted plugin catalog, and no setting turns that off. So its
// Node processes preload this file, which fails every lookup and connection that is not loopback.
// (proxy.proxyUrl would do too, but then SIGTERM cuts the shutdown short, and three such stops in
// five minutes make the Gateway start without channels.)
fs.writeFileSync(at('refused.log'), '');
fs.writeFileSync(at('offline.cjs'), `(${function offline(logFile) {
  const dns = require('node:dns'), net = require('node:net');
  const refuse = host => {
    if (!host || /^(localhost|127(\.\d+){3}|::1)$/.test(host)) return null;
    require('node:fs').appendFileSync(logFile, host + '\n');
    return Object.assign(new Error(`offline fixture refused ${host}`), { code: 'ENOTFOUND' });
  };
  const { lookup } = dns, lookupAsync = dns.promises.lookup, { connect } = net.Socket.prototype;
  dns.lookup = Object.defineProperties(function (host, ...rest) {
    const error = refuse(host);
    return error ? process.nextTick(rest.at(-1), error) : lookup(host, ...rest);
  }, Object.getOwnPropertyDescriptors(lookup));
  dns.promises.lookup = async (host, ...rest) => {
    const error = refuse(host);
    if (error) throw error;
    return lookupAsync(host, ...rest);
  };
  net.Socket.prototype.connect = function (...args) {
    const [first, second] = args.flat();
    const error = refuse(typeof first === 'object' ? !first.path && first.host : typeof second === 'string' && second);
    if (!error) return connect.apply(this, args);
    process.nextTick(() => this.destroy(error));
    return this;
  };
  require('node:module').syncBuiltinESMExports();
}})(${JSON.stringify(at('refused.log'))});\n`);

// A fresh environment, so that no provider key or proxy setting of the caller is picked up.
const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('FIXTURE_'))),
  PATH: process.env.PATH, HOME: at('home'), TMPDIR: at('tmp'), NO_COLOR: '1', DO_NOT_TRACK: '1',
  NODE_OPTIONS: `--require ${JSON.stringify(at('offline.cjs'))}`,
  OPENCLAW_STATE_DIR: at('state'), OPENCLAW_CONFIG_PATH: configPath, OPENCLAW_OFFLINE: '1', OPENCLAW_NO_AUTO_UPDATE: '1',
  OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_RESPAWN: '1', OPENCLAW_SKIP_CANVAS_HOST: '1', OPENCLAW_SKIP_GMAIL_WATCHER: '1' };
const log = fs.openSync(at('gateway.log'), 'a');
let child, running, exited, restarting = false;
function launch() {
  child = spawn('openclaw', ['gateway', 'run'], { cwd: dir, env, stdio: ['ignore', log, log], detached: true });
  running = true;
  exited = new Promise(done => { child.on('exit', done); child.on('error', done); }).then(why => {
    running = false;
    if (!restarting) stop(1, `the Gateway ended early: ${why}`);
  });
}
async function restart() {
  restarting = true;
  child.kill('SIGTERM');
  await exited;
  restarting = false;
  launch();
  return {};
}
launch();
const killGroup = signal => { try { process.kill(-child.pid, signal); } catch { /* already gone */ } };

let stopping = false;
async function stop(code, message) {
  if (stopping) return;
  stopping = true;
  if (message) console.error(`gateway-up: ${message} (see ${at('gateway.log')})`);
  fs.rmSync(at('ready.json'), { force: true });
  // An agent turn waiting for an approval would hold up the Gateway's drain.
  if (running) await Promise.race([pendingApprovals(true).catch(() => {}), sleep(3_000)]);
  if (running) child.kill('SIGTERM');
  await Promise.race([exited, sleep(15_000)]); // the mocks stay up while the Gateway drains
  killGroup('SIGKILL');
  process.exit(code);
}
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop(0));

const deadline = Date.now() + START_TIMEOUT_MS;
async function until(what, check) {
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(250);
  }
}
try {
  await until('the channel to start', () => polled);
  await until('the WebSocket handshake', () => connectGateway().then(g => (g.close(), true), () => false));
  if (process.env.GATEWAY_UP_SEED !== '0' && !fs.existsSync(at('seeded'))) {
    for (const message of [{ text: 'hello from Ada' }, { text: 'a picture for you', photo: true }, { text: 'hello topic', chat: 'topic' }]) {
      say(message);
      await until(`the reply to "${message.text}"`, () => sent.some(s => s.text === `echo: ${message.text}`));
    }
    fs.writeFileSync(at('seeded'), '');
  }
  const facts = { GATEWAY_URL: url, TOKEN_FILE: at('token'), CONTROL_URL: controlUrl, OPENCLAW_STATE_DIR: at('state'),
    OPENCLAW_CONFIG_PATH: configPath, CLIENT_STATE_DIR: at('client'), DM_SESSION_KEY: DM_KEY, TOPIC_SESSION_KEY: TOPIC_KEY };
  fs.writeFileSync(at('ready.tmp'), JSON.stringify(facts, null, 2) + '\n');
  fs.renameSync(at('ready.tmp'), at('ready.json'));
  console.log(Object.entries(facts).map(([key, value]) => `${key}=${value}`).join('\n') + '\nREADY');
} catch (error) { await stop(1, error.message); }
})();
