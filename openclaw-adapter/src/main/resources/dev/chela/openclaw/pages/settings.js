// Settings → MCP: the saved servers, and a search box for the router.
/** @import { Hit, Issue, Status } from './commands.js' */
/** @import { LastChange, Probed, Refresh, SavedServer } from './server.js' */
import { report } from './commands.js';
import { attempt, badge, button, count, empty, fill, h, header, notice, section } from './dom.js';
import { editServer } from './editor.js';
import { picker } from './picker.js';
import { serverPanel } from './server.js';

// These are outside settings(), so that they are still there after a visit to the inspector.
/** @type {Map<string, Probed>} */
const probed = new Map();
/** @type {string | undefined} */
let lastChosen;

/**
 * The badge that sums up a server's state.
 * @param {Status} status
 * @param {Issue[]} issues
 */
function mark({ name, enabled, ok, auth, authStatus }, issues) {
  const found = probed.get(name);
  if (!enabled) return badge('off');
  if (auth && authStatus && !authStatus.hasTokens) return badge('sign in', 'warn');
  if (found?.error) return badge('failed', 'bad');
  if (found) return badge(count(found.tools ?? 0, 'tool'), 'good');
  if (!ok || issues.some((issue) => issue.level === 'error')) return badge('broken', 'bad');
  return issues.some((issue) => issue.level === 'warning') ? badge('check', 'warn') : badge('on');
}

/** @param {Hit} hit */
function hitCard({ tool_name, score, server, description }) {
  const inspect = h('a', { href: `#inspect/${encodeURIComponent(server)}` }, 'Inspect');
  return section(
    [h('code', tool_name), badge(`${Math.round(score * 100)}%`), inspect],
    h('p.description', description),
  );
}

function routerPanel() {
  const summary = h('div');
  const hits = h('div', { 'aria-live': 'polite' });
  const query = h('input', {
    name: 'query',
    required: true,
    placeholder: 'What should a tool do?',
    'aria-label': 'Search the router',
    autocomplete: 'off',
  });

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    await attempt(hits, 'Searching…', async () => {
      const { tools, notes = [] } = await report('router search', '--limit=10', '--', query.value);
      return [
        notes.map((note) => notice('warn', note)),
        !tools.length && h('p.note', 'No tool fits.'),
        tools.map(hitCard),
      ];
    });
    showSummary();
  }

  function showSummary() {
    attempt(summary, 'Reading the index…', async () => {
      const { servers, tools } = await report('router list');
      const indexed = `${count(tools, 'tool')} of ${count(servers.length, 'server')}`;
      return h(
        'p.description',
        servers.length
          ? `It has indexed ${indexed}. See what a model would find.`
          : 'No servers are routed yet. Run chela router setup to put some behind it.',
      );
    });
  }

  showSummary();
  queueMicrotask(() => query.focus());
  return [
    h('h2', 'Router'),
    summary,
    h('form.row.search', { onsubmit }, query, h('button.primary', 'Search')),
    hits,
  ];
}

/** @returns {Promise<{ path: string, servers: SavedServer[] }>} */
async function readConfig() {
  const [{ path, servers }, entries, doctor] = await Promise.all([
    report('mcp status'),
    report('mcp list'),
    report('mcp doctor'),
  ]);
  return {
    path,
    servers: servers.map((status) => {
      const issues = doctor.servers.find((other) => other.name === status.name)?.issues ?? [];
      return {
        status,
        entry: entries[status.name],
        issues,
        mark: () => mark(status, issues),
        failure: () => probed.get(status.name)?.error,
      };
    }),
  };
}

export function settings() {
  const detail = h('div.detail');
  const problem = h('div');
  const path = h('span.status.note');
  /** @type {SavedServer[]} */
  let servers = [];
  /** @type {LastChange} */
  let lastChange = {};

  /** @param {string | undefined} name */
  const named = (name) => servers.find((server) => server.status.name === name);
  const add = () => editServer(undefined, {}, (name, warnings) => refresh(name, warnings, true));

  const list = picker('Filter servers', (name) => {
    const server = named(name);
    lastChosen = name;
    const hadFocus =
      detail.contains(document.activeElement) || document.activeElement === document.body;
    fill(detail, server ? serverPanel(server, refresh, onProbed, lastChange) : routerPanel());
    if (hadFocus && server) detail.querySelector('button')?.focus({ preventScroll: true });
    lastChange = {};
  });

  function drawList() {
    list.set(
      servers.map(({ status, mark }) => ({
        key: status.name,
        group: count(servers.length, 'server'),
        label: status.name,
        note: status.proxied ?? status.launch,
        mark: mark(),
      })),
    );
  }

  /**
   * @param {string} name
   * @param {Probed} found
   */
  function onProbed(name, found) {
    probed.set(name, found);
    drawList();
    const server = named(name);
    if (server && name === list.chosen()) {
      detail.querySelector('h2 .badge')?.replaceWith(server.mark());
    }
  }

  /** @type {Refresh} */
  async function refresh(name, warnings, thenProbe) {
    const config = await readConfig();
    servers = config.servers;
    const chosen = (named(name) ?? servers.at(0))?.status;
    // A command has run, so the last probe may be out of date.
    if (name !== undefined && warnings !== undefined) probed.delete(name);
    const canConnect = !chosen?.auth || chosen.authStatus?.hasTokens;
    lastChange = { warnings, thenProbe: thenProbe && canConnect };
    fill(path, config.path);
    drawList();
    if (chosen) {
      list.pick(chosen.name);
    } else {
      const text = 'An MCP server gives OpenClaw’s agents more tools.';
      fill(detail, empty('No servers yet', text, button('Add a server', add, 'primary')));
    }
  }

  function probeAll() {
    attempt(problem, 'Connecting to each server…', async () => {
      const found = await report('mcp probe');
      for (const [name, { tools }] of Object.entries(found.servers)) probed.set(name, { tools });
      for (const { serverName, message } of found.diagnostics) {
        probed.set(serverName, { error: message });
      }
      drawList();
      const answered = `${count(Object.keys(found.servers).length, 'server')} answered`;
      const failed = found.diagnostics.length;
      return failed
        ? notice('warn', `${answered}, and ${failed} failed.`)
        : notice('good', `${answered}.`);
    });
  }

  document.title = 'MCP servers · Chela';
  attempt(problem, 'Reading the config…', () => refresh(lastChosen));
  return h(
    'div.page',
    header(
      'Settings → MCP',
      path,
      button('Router', () => list.pick(undefined)),
      button('Probe all', probeAll),
      button('Add server', add, 'primary'),
    ),
    list.element,
    h('main', problem, detail),
  );
}
