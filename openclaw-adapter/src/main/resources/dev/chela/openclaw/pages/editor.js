// The dialog that adds a server, or edits one.
/** @import { Entry } from './commands.js' */
/** @import { Child } from './dom.js' */
import { command, ownTools, probeEntry, replace } from './commands.js';
import { attempt, button, count, dialog, fill, h, notice } from './dom.js';
import { field, jsonBox } from './forms.js';

/** @typedef {{ element: Child, read: () => Entry }} EntryEditor */

const TRANSPORTS = { 'streamable-http': 'Streamable HTTP', sse: 'SSE', stdio: 'Command (stdio)' };
const EDITED_KEYS = [
  'command',
  'args',
  'env',
  'cwd',
  'url',
  'headers',
  'auth',
  'transport',
  'type',
];
const SECRETS_HINT =
  'One on each line. Write a secret as ${NAME}, with its value in OpenClaw’s .env file.';

/**
 * @param {string} name
 * @param {string | undefined} value
 * @param {{ required?: boolean, placeholder?: string }} [more]
 */
const lineBox = (name, value, more) =>
  h('input', { name, value, spellcheck: false, autocomplete: 'off', ...more });

/**
 * @param {string} name
 * @param {string[]} values one for each line
 */
const linesBox = (name, values) =>
  h('textarea.code', { name, rows: 3, spellcheck: false, value: values.join('\n') });

/** @param {HTMLTextAreaElement} box */
const readLines = (box) => box.value.split('\n').filter((line) => line.trim());

/**
 * @template {object} T
 * @param {T} value
 */
const unlessEmpty = (value) => (Object.keys(value).length ? value : undefined);

/**
 * @param {Record<string, string> | undefined} members
 * @param {string} sign
 */
const writePairs = (members, sign) => Object.entries(members ?? {}).map((pair) => pair.join(sign));

/**
 * Reads lines such as NAME=value or Name: value.
 * @param {HTMLTextAreaElement} box
 * @param {'=' | ':'} sign
 * @returns {Record<string, string> | undefined}
 */
function readPairs(box, sign) {
  const pairs = readLines(box).map((line, i) => {
    const at = line.indexOf(sign);
    if (at < 1) {
      throw new Error(`Line ${i + 1} of the ${box.name} needs a name, “${sign}” and a value.`);
    }
    const value = line.slice(at + 1);
    return [line.slice(0, at).trim(), sign === ':' ? value.trim() : value];
  });
  return unlessEmpty(Object.fromEntries(pairs));
}

/** @param {Entry} entry */
function transportOf({ command, url, transport, type }) {
  if (command) return 'stdio';
  return !url || /http/.test(transport ?? type ?? '') ? 'streamable-http' : 'sse';
}

/**
 * Edits an entry in fields. Keys that have no field keep their values.
 * @param {Entry} old
 * @returns {EntryEditor}
 */
function entryForm(old) {
  const options = Object.entries(TRANSPORTS).map(([value, label]) => h('option', { value }, label));
  const kind = h('select', { name: 'kind', value: transportOf(old), onchange: draw }, options);
  const program = lineBox('command', old.command, { required: true, placeholder: 'npx' });
  const folder = lineBox('cwd', old.cwd);
  const args = linesBox('args', old.args ?? []);
  const env = linesBox('environment', writePairs(old.env, '='));
  const headers = linesBox('headers', writePairs(old.headers, ': '));
  const url = lineBox('url', old.url, { required: true, placeholder: 'https://example.com/mcp' });
  const oauth = h('input', { type: 'checkbox', name: 'oauth', checked: old.auth === 'oauth' });
  const rest = h('div.fields');

  function draw() {
    fill(
      rest,
      kind.value === 'stdio'
        ? [
            field('Command', program),
            field('Arguments', args, 'One on each line.'),
            field('Environment', env, `NAME=value. ${SECRETS_HINT}`),
            field('Folder', folder),
          ]
        : [
            field('URL', url),
            field('Headers', headers, `Name: value. ${SECRETS_HINT}`),
            h('label.tick', oauth, 'Sign in with OAuth'),
          ],
    );
  }

  function read() {
    const kept = Object.fromEntries(
      Object.entries(old).filter(([key]) => !EDITED_KEYS.includes(key)),
    );
    return kind.value === 'stdio'
      ? {
          command: program.value,
          args: unlessEmpty(readLines(args)),
          env: readPairs(env, '='),
          cwd: folder.value || undefined,
          ...kept,
        }
      : {
          url: url.value,
          transport: kind.value,
          headers: readPairs(headers, ':'),
          auth: oauth.checked ? 'oauth' : undefined,
          ...kept,
        };
  }

  draw();
  return { element: [field('Transport', kind), rest], read };
}

/**
 * Edits an entry as JSON.
 * @param {Entry} old
 * @returns {EntryEditor}
 */
function entryJson(old) {
  const box = jsonBox(old, '{}', 16);
  return { element: field('Entry', box.input), read: () => /** @type {Entry} */ (box.read()) };
}

/**
 * Tells whether the form would lose part of an entry. With one value on each line, it cannot hold
 * a blank value or one with a line break. Nor can it show a wrapped entry, which has both the
 * proxy's command and the server's.
 * @param {Entry} entry
 */
function needsJson({ args, env, chela }) {
  const words = [...[args ?? []].flat(), ...Object.values(env ?? {})];
  return (
    chela?.wrapped || !Array.isArray(args ?? []) || words.some((word) => /^\s*$|\n/.test(word))
  );
}

/**
 * The options that make "chela mcp add" save this entry.
 * @param {Entry} entry
 */
function flags(entry) {
  const keys = /** @type {const} */ (['command', 'cwd', 'url', 'transport', 'auth']);
  return [
    ...keys.filter((key) => entry[key]).map((key) => `--${key}=${entry[key]}`),
    ...(entry.args ?? []).flatMap((word) => ['--arg', word]),
    ...Object.entries(entry.env ?? {}).map(([name, value]) => `--env=${name}=${value}`),
    ...Object.entries(entry.headers ?? {}).map(([name, value]) => `--header=${name}: ${value}`),
  ];
}

/**
 * Opens the dialog.
 * @param {string | undefined} savedName the server to edit, or undefined to add one
 * @param {Entry} old
 * @param {(name: string, warnings: string) => void} onSaved
 */
export function editServer(savedName, old, onSaved) {
  const name = lineBox('name', savedName, { required: true });
  const entry = needsJson(old) ? entryJson(old) : entryForm(old);
  const outcome = h('div', { 'aria-live': 'polite' });
  const stop = new AbortController();

  function test() {
    if (!form.reportValidity()) return;
    attempt(outcome, 'Connecting…', async () => {
      const names = ownTools(await probeEntry(name.value, entry.read())).map((tool) => tool.name);
      const some = names.slice(0, 6).join(', ') + (names.length > 6 ? ', …' : '');
      return notice('good', `It works, with ${count(names.length, 'tool')}: ${some}`);
    });
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    attempt(outcome, savedName ? 'Saving…' : 'Connecting…', async () => {
      const warnings = savedName
        ? await replace(savedName, old, entry.read())
        : await command(['mcp', 'add', ...flags(entry.read()), '--', name.value], {
            signal: stop.signal,
          });
      box.close();
      onSaved(name.value, warnings);
    });
  }

  const form = h(
    'form',
    { onsubmit },
    h('div.fields', !savedName && field('Name', name), entry.element),
    outcome,
    h(
      'div.row',
      h('button.primary', 'Save'),
      button('Test', test),
      button('Cancel', () => box.close()),
    ),
  );
  const box = dialog(savedName ? `Edit ${savedName}` : 'Add a server', form);
  box.addEventListener('close', () => stop.abort());
}
