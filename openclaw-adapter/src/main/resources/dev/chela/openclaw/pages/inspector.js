// One server: its tools, resources and prompts, each with a form.
import { attempt, badge, busy, button, dialog, empty, fill, h, header, json, link, notice, picker } from './dom.js';
import { field, fields, jsonBox } from './forms.js';
import { job, on } from './link.js';
import { result } from './results.js';
import { traffic } from './traffic.js';

const HINTS = { readOnlyHint: 'read-only', destructiveHint: 'destructive', idempotentHint: 'idempotent', openWorldHint: 'open world' };
const EXPRESSION = /\{([+#./;?&]?)([^}]*)}/g;

const variables = (list) => list.split(',').map((name) => name.replace(/\*$|:\d+$/, ''));

const strings = (members) => ({
  properties: Object.fromEntries(members.map(({ name, description }) => [name, { type: 'string', description }])),
  required: members.filter((member) => member.required).map((member) => member.name),
});

/** Fills in a URI template, as RFC 6570 does for strings. */
const expand = (template, values) => template.replace(EXPRESSION, (_, operator, list) => {
  const encode = /[+#]/.test(operator) ? encodeURI : encodeURIComponent;
  const parts = variables(list).filter((name) => name in values).map((name) => (/[;?&]/.test(operator) ? `${name}=` : '') + encode(values[name]));
  return parts.length ? operator.replace('+', '') + parts.join(operator === '?' ? '&' : /[./;&]/.test(operator) ? operator : ',') : '';
});

/** Gives all that a server offers in one shape: a schema, and the request for a form's values. */
const offerings = (server) => [
  ...server.tools.map((tool) => ({ group: 'Tools', label: tool.name, source: tool, verb: 'Call', schema: tool.inputSchema ?? {},
    request: (values) => ['tools/call', { name: tool.name, arguments: values }] })),
  ...[...server.resources, ...server.templates].map((resource) => ({ group: 'Resources', label: resource.uri ?? resource.uriTemplate, source: resource, verb: 'Read',
    schema: strings([...(resource.uriTemplate ?? '').matchAll(EXPRESSION)].flatMap(([, operator, list]) => variables(list).map((name) => ({ name, required: !/[?&]/.test(operator) })))),
    request: (values) => ['resources/read', { uri: resource.uri ?? expand(resource.uriTemplate, values) }] })),
  ...server.prompts.map((prompt) => ({ group: 'Prompts', label: prompt.name, source: prompt, verb: 'Get', schema: strings(prompt.arguments ?? []),
    request: (values) => ['prompts/get', { name: prompt.name, arguments: values }] })),
].map((item) => ({ ...item, key: `${item.group} ${item.label}`, note: item.source.description }));

/** The state is {values, outcome, isJson}, which outlasts a reload. */
function panel(item, state) {
  const { annotations = {}, description, title } = item.source;
  const place = h('div');
  let editor;
  const edit = () => {
    const box = state.isJson && jsonBox(state.values ?? {}, '{}', 8);
    editor = box ? { element: field('Arguments', box.input), read: () => box.read() ?? {} } : fields(item.schema, state.values);
    toggle.textContent = state.isJson ? 'Edit as a form' : 'Edit as JSON';
    fill(place, editor.element);
  };
  const toggle = button('', () => ((state.isJson = !state.isJson), edit()), 'small');
  const oninput = () => {
    try {
      state.values = editor.read();
    } catch {
      // Its JSON is half typed.
    }
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const [method, params] = item.request(editor.read());
    const [stop, start] = [new AbortController(), performance.now()];
    const [bar, message] = [h('progress', { 'aria-label': 'Progress' }), h('span.note')];
    const onUpdate = (update) => {
      if (update.total) Object.assign(bar, { max: update.total, value: update.progress });
      message.textContent = update.message ?? update.progress;
    };
    attempt(state.outcome, h('div.row', bar, button('Cancel', () => stop.abort()), message),
      async () => result(await job('request', { method, params }, { onUpdate, signal: stop.signal }), performance.now() - start))
      .then(() => state.outcome.scrollIntoView({ block: 'nearest' }));
  };
  edit();
  return [
    h('h2', String(item.label), Object.entries(HINTS).map(([key, text]) => annotations?.[key] && badge(text, key === 'destructiveHint' ? 'bad' : 'quiet'))),
    h('p.description', [title, description].filter(Boolean).join('\n') || 'It has no description.'),
    h('div.work', h('form.card', { oninput, onsubmit }, place, h('div.row', h('button.primary', item.verb), item.verb === 'Call' && toggle)),
      state.outcome),
    h('details', h('summary', 'Definition'), json(item.source)),
  ];
}

function ask({ question, params }, server) {
  const editor = fields(params.requestedSchema ?? {}, Object.fromEntries(
    Object.entries(params.requestedSchema?.properties ?? {}).map(([name, member]) => [name, member?.default])));
  let answer = { action: 'cancel' };
  const end = (action) => ((answer = { action, content: action === 'accept' && !params.url ? editor.read() : undefined }), box.close());
  const box = dialog(`${server} asks`, h('form', { onsubmit: (event) => (event.preventDefault(), end('accept')) },
    h('p.description', String(params.message)), params.url && h('p', link(params.url, params.url)), editor.element,
    h('div.row', h('button.primary', params.url ? 'I have been there' : 'Answer'), button('Decline', () => end('decline')), button('Dismiss', () => end('cancel')))));
  box.addEventListener('close', () => job('answer', { question, answer }));
  box.dataset.question = question;
}

export function inspector(name, hasSettings) {
  const [status, problem, detail] = [h('span.status', { role: 'status' }), h('div'), h('div.detail', busy('Starting…'))];
  const states = new Map();
  let items = [];
  let isReload = false;
  let shown;
  const list = picker('Filter', (key) => {
    if (!states.has(key)) states.set(key, { outcome: h('div', { 'aria-live': 'polite' }) });
    shown = items.find((item) => item.key === key);
    fill(detail, panel(shown, states.get(key)));
  });

  on('starting', () => fill(status, badge(isReload ? 'Reloading…' : 'Starting…', 'warn')));
  on('failed', ({ message }) => {
    fill(status, badge('Failed', 'bad'));
    fill(problem, notice('bad.code', message), items.length > 0 && h('p.note', 'Below is the last version that started.'));
    if (!items.length) fill(detail);
    problem.scrollIntoView({ block: 'nearest' });
  });
  on('ready', (server) => {
    fill(status, badge(isReload ? `Reloaded at ${new Date().toLocaleTimeString('en-GB')}` : 'Connected', 'good'),
      h('span.note', [server.info.name, server.info.version, '· MCP', server.revision, server.watches && '· reloads on save'].filter(Boolean).join(' ')));
    isReload = true;
    fill(problem, server.instructions && h('details', h('summary', 'Instructions'), h('p.description', server.instructions)));
    list.set((items = offerings(server)));
    const next = items.find((item) => item.key === list.chosen()) ?? items[0];
    // A form that has not changed keeps its focus.
    if (!next) fill(detail, empty('Nothing is offered', 'This server lists no tools, resources or prompts.'));
    else if (!detail.querySelector('form') || JSON.stringify(next.source) !== JSON.stringify(shown?.source)) list.pick(next.key);
  });
  on('question', (asked) => ask(asked, name));
  on('withdrawn', ({ question }) => [...document.querySelectorAll('dialog')].find((box) => box.dataset.question === question)?.close());

  document.title = `${name} · Chela`;
  job('inspect', { name });
  return h('div.page',
    header(name, status, hasSettings && h('a', { href: '#' }, 'All servers'), button('Restart', () => job('restart'))),
    list.element, h('main', problem, detail), traffic());
}
