// Settings → MCP: the saved servers, and a search box for the router.
import { attempt, badge, button, count, empty, fill, h, header, notice, picker, section } from './dom.js';
import { editServer } from './editor.js';
import { report } from './link.js';
import { serverPanel } from './server.js';

// These outlast a visit to the inspector.
const probed = new Map();
let lastChosen;

function mark({ name, enabled, ok, auth, authStatus }, issues) {
  const found = probed.get(name);
  if (!enabled) return badge('off');
  if (auth && authStatus && !authStatus.hasTokens) return badge('sign in', 'warn');
  if (found) return found.error ? badge('failed', 'bad') : badge(count(found.tools, 'tool'), 'good');
  if (!ok || issues.some((issue) => issue.level === 'error')) return badge('broken', 'bad');
  return issues.some((issue) => issue.level === 'warning') ? badge('check', 'warn') : badge('on');
}

function routerPanel() {
  const [summary, hits] = [h('div'), h('div', { 'aria-live': 'polite' })];
  const query = h('input', { name: 'query', required: true, placeholder: 'What should a tool do?', 'aria-label': 'Search the router', autocomplete: 'off' });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(hits, 'Searching…', async () => {
      const { tools, notes = [] } = await report(['router', 'search', '--limit=10', '--', query.value]);
      return [notes.map((note) => notice('warn', note)), !tools.length && h('p.note', 'No tool fits.'), tools.map((tool) => section(
        [h('code', tool.tool_name), badge(`${Math.round(tool.score * 100)}%`), h('a', { href: `#inspect/${encodeURIComponent(tool.server)}` }, 'Inspect')],
        h('p.description', tool.description)))];
    }).then(describe);
  };
  const describe = () => attempt(summary, 'Reading the index…', async () => {
    const { servers, tools } = await report(['router', 'list']);
    return h('p.description', servers.length ? `It has indexed ${count(tools, 'tool')} of ${count(servers.length, 'server')}. See what a model would find.`
      : 'No servers are routed yet. Run chela router setup to put some behind it.');
  });
  describe();
  queueMicrotask(() => query.focus());
  return [h('h2', 'Router'), summary, h('form.row.search', { onsubmit }, query, h('button.primary', 'Search')), hits];
}

export function settings() {
  const [detail, problem, path] = [h('div.detail'), h('div'), h('span.status.note')];
  let servers = [];
  let news = {};
  const add = () => editServer(undefined, {}, (name, warnings) => refresh(name, warnings, true));
  const draw = () => list.set(servers.map(({ status, mark }) =>
    ({ key: status.name, group: count(servers.length, 'server'), label: status.name, note: status.proxied ?? status.launch, mark: mark() })));
  const onProbed = (name, found) => {
    probed.set(name, found);
    draw();
    const shown = servers.find((server) => server.status.name === name);
    if (name === list.chosen()) detail.querySelector('h2 .badge')?.replaceWith(shown.mark());
  };
  const list = picker('Filter servers', (name) => {
    const server = servers.find((each) => each.status.name === (lastChosen = name));
    const hadFocus = detail.contains(document.activeElement) || document.activeElement === document.body;
    fill(detail, server ? serverPanel(server, refresh, onProbed, news) : routerPanel());
    if (hadFocus && server) detail.querySelector('button').focus({ preventScroll: true });
    news = {};
  });

  async function refresh(name, warnings, probes) {
    const [status, entries, doctor] = await Promise.all(['status', 'list', 'doctor'].map((each) => report(['mcp', each])));
    servers = status.servers.map((each) => {
      const issues = doctor.servers.find((other) => other.name === each.name)?.issues ?? [];
      return { status: each, entry: entries[each.name], issues, mark: () => mark(each, issues), failure: () => probed.get(each.name)?.error };
    });
    const chosen = (servers.find((server) => server.status.name === name) ?? servers[0])?.status;
    if (warnings !== undefined) probed.delete(name);
    news = { warnings, probes: probes && (!chosen?.auth || chosen.authStatus?.hasTokens) };
    fill(path, status.path);
    draw();
    if (chosen) list.pick(chosen.name);
    else fill(detail, empty('No servers yet', 'An MCP server gives OpenClaw’s agents more tools.', button('Add a server', add, 'primary')));
  }

  const probeAll = () => attempt(problem, 'Connecting to each server…', async () => {
    const found = await report(['mcp', 'probe']);
    Object.entries(found.servers).forEach(([name, { tools }]) => probed.set(name, { tools }));
    found.diagnostics.forEach(({ serverName, message }) => probed.set(serverName, { error: message }));
    draw();
    const failed = found.diagnostics.length;
    return notice(failed ? 'warn' : 'good', `${count(Object.keys(found.servers).length, 'server')} answered${failed ? `, and ${failed} failed` : ''}.`);
  });

  document.title = 'MCP servers · Chela';
  attempt(problem, 'Reading the config…', () => refresh(lastChosen));
  return h('div.page', header('Settings → MCP', path, button('Router', () => list.pick(undefined)), button('Probe all', probeAll), button('Add server', add, 'primary')),
    list.element, h('main', problem, detail));
}
