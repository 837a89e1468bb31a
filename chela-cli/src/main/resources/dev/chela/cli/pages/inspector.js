// One server: its tools, resources and prompts, each with a form.
/** @import { Fields } from './forms.js' */
/** @import { Events } from './link.js' */
/** @import { Progress, Result, Values } from './mcp.js' */
/** @import { Offering } from './offerings.js' */
import {
  attempt,
  badge,
  busy,
  button,
  dialog,
  empty,
  fill,
  h,
  header,
  json,
  link,
  notice,
} from './dom.js';
import { field, fields, jsonBox } from './forms.js';
import { job, on } from './link.js';
import { offerings } from './offerings.js';
import { picker } from './picker.js';
import { result } from './results.js';
import { traffic } from './traffic.js';

/**
 * What a form keeps when the user picks another, or the server is reloaded.
 * @typedef {{ outcome: HTMLElement, values?: Values, isJson?: boolean }} FormState
 */

const HINTS = {
  readOnlyHint: 'read-only',
  destructiveHint: 'destructive',
  idempotentHint: 'idempotent',
  openWorldHint: 'open world',
};

/**
 * Sends a request, and shows its progress and then its result.
 * @param {{ method: string, params: object }} request
 * @param {HTMLElement} outcome
 */
async function send(request, outcome) {
  const stop = new AbortController();
  const start = performance.now();
  const bar = h('progress', { 'aria-label': 'Progress' });
  const message = h('span.note');
  /** @param {Progress} update */
  const onUpdate = (update) => {
    if (update.total) Object.assign(bar, { max: update.total, value: update.progress });
    message.textContent = update.message ?? String(update.progress);
  };
  const waiting = h(
    'div.row',
    bar,
    button('Cancel', () => stop.abort()),
    message,
  );
  await attempt(outcome, waiting, async () => {
    const value = await job('request', request, { onUpdate, signal: stop.signal });
    return result(/** @type {Result} */ (value), performance.now() - start);
  });
  outcome.scrollIntoView({ block: 'nearest' });
}

/**
 * One box for all of a tool's arguments.
 * @param {Values | undefined} values
 * @returns {Fields}
 */
function jsonEditor(values) {
  const box = jsonBox(values ?? {}, '{}', 8);
  return {
    element: field('Arguments', box.input),
    read: () => /** @type {Values} */ (box.read() ?? {}),
  };
}

/**
 * The description, form and last result of a tool, resource or prompt.
 * @param {Offering} item
 * @param {FormState} state
 */
function panel(item, state) {
  const { annotations, description, title } = item.source;
  const place = h('div');
  const toggle = button('', switchEditor, 'small');
  /** @type {Fields} */
  let editor;

  function showEditor() {
    editor = state.isJson ? jsonEditor(state.values) : fields(item.schema, state.values);
    toggle.textContent = state.isJson ? 'Edit as a form' : 'Edit as JSON';
    fill(place, editor.element);
  }

  function switchEditor() {
    state.isJson = !state.isJson;
    showEditor();
  }

  function oninput() {
    try {
      state.values = editor.read();
    } catch {
      // The user is still typing some JSON. Keep the last values that could be read.
    }
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    send(item.request(editor.read()), state.outcome);
  }

  showEditor();
  const hints = Object.entries(HINTS)
    .filter(([key]) => annotations?.[key])
    .map(([key, text]) => badge(text, key === 'destructiveHint' ? 'bad' : 'quiet'));
  const buttons = h('div.row', h('button.primary', item.verb), item.verb === 'Call' && toggle);
  return [
    h('h2', String(item.label), hints),
    h('p.description', [title, description].filter(Boolean).join('\n') || 'It has no description.'),
    h('div.work', h('form.card', { oninput, onsubmit }, place, buttons), state.outcome),
    h('details', h('summary', 'Definition'), json(item.source)),
  ];
}

/**
 * Shows a server's question in a dialog, and sends the answer when the dialog closes.
 * @param {Events['question']} asked
 * @param {string} server
 */
function ask({ question, params }, server) {
  const schema = params.requestedSchema ?? {};
  const defaults = Object.entries(schema.properties ?? {}).map(([name, member]) => [
    name,
    member?.default,
  ]);
  const editor = fields(schema, Object.fromEntries(defaults));
  /** @type {{ action: string, content?: Values }} */
  let answer = { action: 'cancel' };

  /** @param {'accept' | 'decline' | 'cancel'} action */
  function end(action) {
    answer = { action, content: action === 'accept' && !params.url ? editor.read() : undefined };
    box.close();
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    end('accept');
  }

  const form = h(
    'form',
    { onsubmit },
    h('p.description', String(params.message)),
    params.url && h('p', link(params.url, params.url)),
    editor.element,
    h(
      'div.row',
      h('button.primary', params.url ? 'I have been there' : 'Answer'),
      button('Decline', () => end('decline')),
      button('Dismiss', () => end('cancel')),
    ),
  );
  const box = dialog(`${server} asks`, form);
  box.addEventListener('close', () => job('answer', { question, answer }));
  box.dataset.question = question;
}

/**
 * Starts a server, and gives the view of it.
 * @param {string} name
 * @param {boolean} hasServerList whether to link back to a page that lists servers
 */
export function inspector(name, hasServerList) {
  const status = h('span.status', { role: 'status' });
  const problem = h('div');
  const detail = h('div.detail', busy('Starting…'));
  /** @type {Map<string, FormState>} */
  const states = new Map();
  /** @type {ReturnType<typeof offerings>} */
  let items = [];
  /** @type {(typeof items)[number] | undefined} */
  let shown;
  let isReload = false;

  const list = picker('Filter', (key) => {
    shown = items.find((item) => item.key === key);
    if (!shown) return;
    const state = states.get(shown.key) ?? { outcome: h('div', { 'aria-live': 'polite' }) };
    states.set(shown.key, state);
    fill(detail, panel(shown, state));
  });

  on('starting', () => fill(status, badge(isReload ? 'Reloading…' : 'Starting…', 'warn')));

  on('failed', ({ message }) => {
    fill(status, badge('Failed', 'bad'));
    fill(
      problem,
      notice('bad.code', message),
      items.length > 0 && h('p.note', 'Below is the last version that started.'),
    );
    if (!items.length) fill(detail);
    problem.scrollIntoView({ block: 'nearest' });
  });

  on('ready', (server) => {
    const { info, revision, watches, instructions } = server;
    const state = isReload ? `Reloaded at ${new Date().toLocaleTimeString('en-GB')}` : 'Connected';
    const facts = [info.name, info.version, '· MCP', revision, watches && '· reloads on save'];
    fill(status, badge(state, 'good'), h('span.note', facts.filter(Boolean).join(' ')));
    isReload = true;
    fill(
      problem,
      instructions && h('details', h('summary', 'Instructions'), h('p.description', instructions)),
    );
    items = offerings(server);
    list.set(items);
    const next = items.find((item) => item.key === list.chosen()) ?? items[0];
    if (!next) {
      fill(
        detail,
        empty('Nothing is offered', 'This server lists no tools, resources or prompts.'),
      );
      return;
    }
    // Drawing a form again takes the focus from it, so do that only if its definition has changed.
    const hasChanged = JSON.stringify(next.source) !== JSON.stringify(shown?.source);
    if (hasChanged || !detail.querySelector('form')) list.pick(next.key);
  });

  on('question', (asked) => ask(asked, name));

  on('withdrawn', ({ question }) => {
    const boxes = [...document.querySelectorAll('dialog')];
    boxes.find((box) => box.dataset.question === question)?.close();
  });

  document.title = `${name} · Chela`;
  job('inspect', { name });
  return h(
    'div.page',
    header(
      name,
      status,
      hasServerList && h('a', { href: '#' }, 'All servers'),
      button('Restart', () => job('restart')),
    ),
    list.element,
    h('main', problem, detail),
    traffic(),
  );
}
