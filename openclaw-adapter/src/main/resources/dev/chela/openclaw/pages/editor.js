// The dialog that adds a server, or edits one.
import { attempt, button, count, dialog, fill, h, notice } from './dom.js';
import { field, jsonBox } from './forms.js';
import { command, job, replace } from './link.js';

const KINDS = { 'streamable-http': 'Streamable HTTP', sse: 'SSE', stdio: 'Command (stdio)' };
const ADDRESS = ['command', 'args', 'env', 'cwd', 'url', 'headers', 'auth', 'transport', 'type'];
const SECRETS = 'One on each line. Write a secret as ${NAME}, with its value in OpenClaw’s .env file.';

/** As in "chela mcp probe", a count leaves out the tools that stand for resources and prompts. */
export const ownTools = (tools) => tools.filter((tool) => !/^(resources_(list|read)|prompts_(list|get))$/.test(tool.name));

const lines = (box) => box.value.split('\n').filter((line) => line.trim());
const unlessEmpty = (value) => (Object.keys(value).length ? value : undefined);

function pairs(box, sign) {
  return unlessEmpty(Object.fromEntries(lines(box).map((line, i) => {
    const at = line.indexOf(sign);
    if (at < 1) throw new Error(`Line ${i + 1} of the ${box.name} needs a name, “${sign}” and a value.`);
    return [line.slice(0, at).trim(), sign === ':' ? line.slice(at + 1).trim() : line.slice(at + 1)];
  })));
}

/** Gives {element, read}. What the form has no field for is kept. */
function entryForm(old) {
  const line = (name, value, more) => h('input', { name, value, spellcheck: false, autocomplete: 'off', ...more });
  const box = (name, values) => h('textarea.code', { name, rows: 3, spellcheck: false, value: values.join('\n') });
  const written = (members, sign) => Object.entries(members ?? {}).map((pair) => pair.join(sign));
  const was = old.command ? 'stdio' : !old.url || /http/.test(old.transport ?? old.type) ? 'streamable-http' : 'sse';
  const kind = h('select', { name: 'kind', value: was, onchange: draw }, Object.entries(KINDS).map(([value, label]) => h('option', { value }, label)));
  const [program, folder] = [line('command', old.command, { required: true, placeholder: 'npx' }), line('cwd', old.cwd)];
  const [args, env, headers] = [box('args', old.args ?? []), box('environment', written(old.env, '=')), box('headers', written(old.headers, ': '))];
  const url = line('url', old.url, { required: true, placeholder: 'https://example.com/mcp' });
  const oauth = h('input', { type: 'checkbox', name: 'oauth', checked: old.auth === 'oauth' });
  const rest = h('div.fields');

  function draw() {
    fill(rest, kind.value === 'stdio'
      ? [field('Command', program), field('Arguments', args, 'One on each line.'), field('Environment', env, `NAME=value. ${SECRETS}`), field('Folder', folder)]
      : [field('URL', url), field('Headers', headers, `Name: value. ${SECRETS}`), h('label.tick', oauth, 'Sign in with OAuth')]);
  }

  function read() {
    const kept = Object.fromEntries(Object.entries(old).filter(([key]) => !ADDRESS.includes(key)));
    return kind.value === 'stdio'
      ? { command: program.value, args: unlessEmpty(lines(args)), env: pairs(env, '='), cwd: folder.value || undefined, ...kept }
      : { url: url.value, transport: kind.value, headers: pairs(headers, ':'), auth: oauth.checked ? 'oauth' : undefined, ...kept };
  }

  draw();
  return { element: [field('Transport', kind), rest], read };
}

const flags = (entry) => [
  ...['command', 'cwd', 'url', 'transport', 'auth'].filter((key) => entry[key]).map((key) => `--${key}=${entry[key]}`),
  ...(entry.args ?? []).flatMap((word) => ['--arg', word]),
  ...Object.entries(entry.env ?? {}).map(([name, value]) => `--env=${name}=${value}`),
  ...Object.entries(entry.headers ?? {}).map(([name, value]) => `--header=${name}: ${value}`),
];

/** With no name it adds. onSaved gets the name, and any warnings. */
export function editServer(savedName, old, onSaved) {
  const name = h('input', { name: 'name', required: true, spellcheck: false, autocomplete: 'off', value: savedName });
  // Lines would garble an empty value or one with a line break, and a wrapped entry has two addresses.
  const words = [...[old.args ?? []].flat(), ...Object.values(old.env ?? {})];
  const raw = (old.chela?.wrapped || !Array.isArray(old.args ?? []) || words.some((word) => /^\s*$|\n/.test(word))) && jsonBox(old, '{}', 16);
  const entry = raw ? { element: field('Entry', raw.input), read: raw.read } : entryForm(old);
  const outcome = h('div', { 'aria-live': 'polite' });
  const stop = new AbortController();

  const test = () => form.reportValidity() && attempt(outcome, 'Connecting…', async () => {
    const tools = ownTools((await job('try', { name: name.value, entry: entry.read() })).tools);
    return notice('good', `It works, with ${count(tools.length, 'tool')}: ${tools.slice(0, 6).map((tool) => tool.name).join(', ')}${tools.length > 6 ? ', …' : ''}`);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(outcome, savedName ? 'Saving…' : 'Connecting…', async () => {
      const warnings = await (savedName
        ? replace(savedName, old, entry.read()) : command(['mcp', 'add', ...flags(entry.read()), '--', name.value], { signal: stop.signal }));
      box.close();
      onSaved(name.value, warnings);
    });
  };
  const form = h('form', { onsubmit }, h('div.fields', !savedName && field('Name', name), entry.element), outcome,
    h('div.row', h('button.primary', 'Save'), button('Test', test), button('Cancel', () => box.close())));
  const box = dialog(savedName ? `Edit ${savedName}` : 'Add a server', form);
  box.addEventListener('close', () => stop.abort());
}
