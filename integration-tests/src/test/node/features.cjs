// The official TypeScript client. Takes {mode, server} as JSON, uses every feature of FeatureServer,
// and prints what it got.
const { Client } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');

async function converse({ mode, server }) {
  const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
  const client = new Client({ name: 'typescript', version: '1' }, { capabilities, versionNegotiation: { mode } });
  const stateless = mode !== 'legacy';
  const got = { asked: [], logs: [] };
  const call = async (name, args = {}, _meta) =>
    (await client.callTool({ name, arguments: args, _meta })).content[0].text;
  const next = (method) =>
    new Promise((resolve) => client.setNotificationHandler(`notifications/${method}`, resolve));

  client.setRequestHandler('elicitation/create', ({ params }) => {
    got.asked.push(params.url ?? params.message);
    if (params.mode === 'url') return { action: 'accept' };
    if (params.message.includes('XX0')) return { action: 'decline' };
    const seats = params.requestedSchema.properties.value?.enum;
    return { action: 'accept', content: seats ? { value: seats[1] } : { name: 'Zoë', cabin: 'FIRST' } };
  });
  client.setRequestHandler('sampling/createMessage', ({ params }) =>
    ({ model: 'upper', role: 'assistant', content: { type: 'text', text: params.messages[0].content.text.toUpperCase() } }));
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///project', name: 'project' }] }));
  client.setNotificationHandler('notifications/message', ({ params }) => got.logs.push(`${params.level} ${params.data}`));

  await client.connect(new StdioClientTransport(server));
  try {
    got.revision = client.getNegotiatedProtocolVersion();
    const lists = async () => ({
      tools: (await client.listTools()).tools.map((tool) => tool.name),
      resources: (await client.listResources()).resources.map((resource) => resource.uri),
      templates: (await client.listResourceTemplates()).resourceTemplates.map((template) => template.uriTemplate),
      prompts: (await client.listPrompts()).prompts.map((prompt) => prompt.name),
    });
    got.before = await lists();
    got.firstPage = await client.request({ method: 'resources/list', params: {} });

    const read = async (uri) => (await client.readResource({ uri })).contents[0];
    got.contents = [await read('air://news'), await read('air://logo'), await read('air://city/S%C3%A3o%20Paulo')];
    got.missing = await read('air://absent').catch((error) => error.data);
    got.prompt = (await client.getPrompt({ name: 'trip', arguments: { city: 'Oslo', days: '3' } })).messages;
    const complete = async (ref, value) =>
      (await client.complete({ ref, argument: { name: 'city', value } })).completion.values;
    got.completions = [
      await complete({ type: 'ref/prompt', name: 'trip' }, 'O'),
      await complete({ type: 'ref/resource', uri: 'air://city/{city}' }, 'L'),
    ];

    if (!stateless) await client.setLoggingLevel('warning');
    await call('chatter', {}, stateless ? { 'io.modelcontextprotocol/logLevel': 'warning' } : undefined);

    got.declined = await call('book', { flight: 'XX0' });
    got.booked = await call('book', { flight: 'CH1' });
    got.signedIn = await call('signIn');
    got.summary = await call('summarise', { text: 'crabs' });

    const changes = ['resources/updated', 'tools/list_changed', 'resources/list_changed', 'prompts/list_changed'].map(next);
    const subscription = await (stateless
      ? client.listen({
        resourceSubscriptions: ['air://news'], toolsListChanged: true, resourcesListChanged: true, promptsListChanged: true,
      })
      : client.subscribeResource({ uri: 'air://news' }));
    await call('change');
    got.updated = (await Promise.all(changes))[0].params.uri;
    got.news = (await read('air://news')).text;
    got.after = await lists();
    await (stateless ? subscription.close() : client.unsubscribeResource({ uri: 'air://news' }));
    return got;
  } finally {
    await client.close();
  }
}

converse(JSON.parse(process.argv[2])).then((got) => console.log(JSON.stringify(got)));
