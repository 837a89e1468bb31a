// Times the tools of a warm "chela mcp serve" on a real Gateway, whose channel and model are mocks.
// Then it takes turns with "openclaw mcp serve", from start to first answer.
const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { besideOpenClaw, chela, connect, firstAnswer, inCheckout, installation, medians, part, row, scratch, start, table, time } = require('./harness.cjs');
const { SCALES, answer } = require('./servers.cjs');

async function startGateway(folder) {
  const free = net.createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  await start(['node', inCheckout('integration-tests/src/test/node/gateway-up.cjs'), folder, port], installation()).line(/^READY/);
  return JSON.parse(fs.readFileSync(path.join(folder, 'ready.json')));
}

/** Gives the Gateway 50 more conversations and 200 more messages, which would take minutes through the channel. */
async function fill(facts) {
  const socket = new WebSocket(facts.GATEWAY_URL);
  const frames = on(socket, 'message', { close: ['close'] });
  await frames.next();
  async function request(method, params) {
    socket.send(JSON.stringify({ type: 'req', id: method, method, params }));
    for (;;) {
      const frame = JSON.parse((await frames.next()).value[0].data);
      if (frame.type === 'res') return assert(frame.ok, JSON.stringify(frame));
    }
  }
  await request('connect', { minProtocol: 4, maxProtocol: 4, role: 'operator', scopes: ['operator.admin'],
    auth: { token: fs.readFileSync(facts.TOKEN_FILE, 'utf8') }, client: { id: 'cli', mode: 'cli', version: '0', platform: 'linux' } });
  for (let i = 0; i < 50; i++) await request('send', { channel: 'telegram', to: String(5000 + i), message: 'Hello', idempotencyKey: `fill-${i}` });
  for (let i = 0; i < 200; i++) await request('chat.inject', { sessionKey: facts.DM_SESSION_KEY, message: `${i}: ${answer(1).slice(0, 300)}` });
  socket.close();
}

async function timeTools(bridge, facts) {
  const session_key = facts.DM_SESSION_KEY;
  const call = async (tool, args) => (await bridge.call(tool, args)).structuredContent;
  /** Prints a row, with a figure for the usual size and ten times that, or one figure if there is no size. */
  async function measure(tool, note, size, args, check, { turns = 21, warmUps = 20, pause = 0 } = {}) {
    const [usual, large = ''] = await medians((size ? SCALES : [1]).map((scale) => async () => {
      let result;
      if (pause) await sleep(pause);
      const ms = await time(async () => (result = await call(tool, args(size * scale))));
      if (!await check(result, size * scale)) assert.fail(`${tool} gave ${JSON.stringify(result).slice(0, 2000)}`);
      return ms;
    }), turns, warmUps);
    row(`\`${tool}\`${note && `, ${note}`}`, usual, large);
  }
  const { messages } = await call('messages_read', { session_key });
  const photo = messages.find((each) => each.content === 'a picture for you').__openclaw.id;
  await fill(facts);

  table('Tool of the bridge', 'ms', '× 10');
  await measure('conversations_list', '5 conversations', 5, (limit) => ({ limit }), (result, limit) => result.conversations.length === limit);
  await measure('conversation_get', '', 0, () => ({ session_key }), (result) => result.conversation.sessionKey === session_key);
  await measure('messages_read', '20 messages', 20, (limit) => ({ session_key, limit }), (result, limit) => result.messages.length === limit);
  await measure('attachments_fetch', '', 0, () => ({ session_key, message_id: photo }), (result) => result.attachments.length === 1);
  await measure('events_poll', '20 events', 20, (limit) => ({ limit }), (result, limit) => result.events.length === limit);
  await measure('events_wait', 'with one queued', 0, () => ({}), (result) => result.event.cursor === 1);
  await fetch(`${facts.CONTROL_URL}/approval`, { method: 'POST', body: '{}' });
  await measure('permissions_list_open', 'with one open', 0, () => ({}), (result) => result.approvals.length === 1);
  let text, sends = 0;
  // The Gateway sends one message a second to a Telegram chat, and would hold back any more.
  await measure('messages_send', '300 characters', 300, (length) => ({ session_key, text: (text = `${++sends} ${'crab '.repeat(length / 5 - 1)}end`) }),
    async () => (await (await fetch(`${facts.CONTROL_URL}/sent`)).json()).at(-1).text === text, { turns: 5, warmUps: 1, pause: 1100 });
}

part(async () => {
  const folder = path.join(scratch, 'gateway');
  const facts = await startGateway(folder);
  const options = installation();
  options.env.NODE_OPTIONS = `--require ${JSON.stringify(path.join(folder, 'offline.cjs'))}`;
  const serve = ['mcp', 'serve', '--url', facts.GATEWAY_URL, '--token-file', facts.TOKEN_FILE];

  const bridge = await connect([chela, ...serve, '--admin'], options);
  await timeTools(bridge, facts);
  await bridge.stop();

  await besideOpenClaw('From its start to the first `conversations_list`', [['`mcp serve`', [chela, 'openclaw'].map((program) =>
    () => firstAnswer([program, ...serve], options, ['conversations_list', {}, facts.DM_SESSION_KEY]))]], 3);
});
