// The official TypeScript client takes a bridge to OpenClaw through all of its tools, and prints
// what each step gave. Takes {server: {command, args, env}, facts, approval} as JSON, where facts
// are gateway-up's, and approval is added to each request for one.
const assert = require('node:assert/strict');
const { Client } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');

const { server, facts, approval } = JSON.parse(process.argv[2]);
const [dm, topic] = [facts.DM_SESSION_KEY, facts.TOPIC_SESSION_KEY];
const control = async (path, body) =>
  (await fetch(facts.CONTROL_URL + path, body && { method: 'POST', body: JSON.stringify(body) })).json();

async function eventually(find) {
  for (const deadline = Date.now() + 60_000; ; await new Promise((done) => setTimeout(done, 50))) {
    const found = await find();
    if (found) return found;
    assert(Date.now() < deadline, `timed out: ${find}`);
  }
}

async function converse(client) {
  const steps = {};
  const notices = [];
  let cursor = 0;
  const call = async (name, args, step = name) => {
    const result = await client.callTool({ name, arguments: args });
    assert(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
    return (steps[step] = result.structuredContent);
  };
  const next = async (step, wanted) => {
    for (;;) {
      const { event } = await call('events_wait', { after_cursor: cursor, timeout_ms: 50_000 }, step);
      assert(event, `no event for ${step}`);
      cursor = event.cursor;
      if (wanted(event)) return event;
    }
  };
  client.fallbackNotificationHandler = async (notice) => notices.push(notice);
  await client.connect(new StdioClientTransport(server));
  steps.capabilities = client.getServerCapabilities();
  // Listing first is what makes the client check results against their output schemas.
  steps.inputs = Object.fromEntries((await client.listTools()).tools.map(({ name, inputSchema }) => [name, {
    ...Object.fromEntries(Object.entries(inputSchema.properties ?? {}).map(([key, value]) => [key, `${value.type} ${value.enum}`])),
  }]));

  const { conversations } = await call('conversations_list', {});
  assert.deepEqual(conversations.map((each) => each.sessionKey).sort(), [dm, topic]);
  steps.conversations_list = { conversations: conversations.filter((each) => each.sessionKey === topic) };
  assert.equal((await call('conversation_get', { session_key: topic })).conversation.threadId, 7);
  assert.equal((await call('events_wait', { timeout_ms: 1 }, 'nothing yet')).event, null);

  const { messages } = await call('messages_read', { session_key: dm, limit: 200 });
  steps.messages_read = { messages: messages.slice(0, 4) };
  const photo = messages.find((each) => each.content === 'a picture for you').__openclaw.id;
  const { attachments } = await call('attachments_fetch', { session_key: dm, message_id: photo });
  assert.equal(attachments[0].media.contentType, 'image/png');

  const text = `a "reply" é ${process.pid}`;
  await call('messages_send', { session_key: topic, text });
  const delivered = (await control('/sent')).filter((each) => each.text.endsWith(`é ${process.pid}`));
  assert.deepEqual(delivered.map((each) => Number(each.message_thread_id)), [7]);

  await control('/inbound', { text: `live ${process.pid}` });
  const live = await next('live event', (event) => event.text === `live ${process.pid}`);
  steps.channel = await eventually(() => notices.find((each) => each.params.content === live.text));
  await call('events_poll', { after_cursor: live.cursor - 1, session_key: dm, limit: 1 });
  await next('echo', (event) => event.text === `echo: ${live.text}`);

  for (const [kind, decision] of [['exec', 'allow-once'], ['plugin', 'deny']]) {
    const { id } = await control('/approval', { kind, ...approval });
    await next(`${kind} requested`, (event) => event.type === `${kind}_approval_requested`);
    assert.deepEqual((await call('permissions_list_open', {}, `${kind} open`)).approvals.map((each) => each.id), [id]);
    await call('permissions_respond', { kind, id, decision }, `${kind} answered`);
    await next(`${kind} resolved`, (event) => event.type === `${kind}_approval_resolved`);
    assert.equal(await eventually(async () => (await control(`/approval/${id}`)).decision), decision);
  }

  const request = { request_id: 'abcde', tool_name: 'Bash', description: 'List files', input_preview: 'ls' };
  const answers = () => notices.filter((each) => each.method === 'notifications/claude/channel/permission');
  await client.notification({ method: 'notifications/claude/channel/permission_request', params: request });
  await next('permission request', (event) => event.requestId === 'abcde');
  await control('/inbound', { text: 'yes abcde', chat: 'topic', owner: false });
  await next('guest', (event) => event.role === 'user' && event.text.endsWith('yes abcde'));
  await next('guest echo', (event) => event.role === 'assistant');
  assert.deepEqual(answers(), []);
  await control('/inbound', { text: 'NO abcde' });
  steps.permission = await eventually(() => answers()[0]);
  assert.deepEqual(steps.permission.params, { request_id: 'abcde', behavior: 'deny' });
  await next('owner echo', (event) => event.text === 'echo: NO abcde');
  return steps;
}

const client = new Client({ name: 'typescript', version: '1' }, { versionNegotiation: { mode: 'legacy' } });
converse(client).then((steps) => console.log(JSON.stringify(steps))).finally(() => client.close());
