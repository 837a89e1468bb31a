// One saved server on the Settings page: its state, sign-in, the doctor's findings and its tools.
import { attempt, badge, button, count, dialog, fill, h, link, notice, section } from './dom.js';
import { editServer, ownTools } from './editor.js';
import { field } from './forms.js';
import { command, job, replace, report } from './link.js';

const LEVELS = { error: 'bad', warning: 'warn', info: 'quiet' };

const findings = (issues) => issues.length
  ? issues.map(({ level, message }) => notice(LEVELS[level], message)) : h('p.note', 'The doctor has found nothing wrong.');

// One that is left waiting would keep the port that the next needs.
let pendingSignIn;

function signIn({ name, authStatus }, act) {
  const place = h('div');
  const start = () => {
    const [stop, steps, address] = [new AbortController(), h('div.fields'), h('input', { name: 'address', required: true, autocomplete: 'off' })];
    pendingSignIn?.abort();
    pendingSignIn = stop;
    const onsubmit = (event) => (event.preventDefault(), act(['mcp', 'login', `--code=${address.value}`, '--', name]));
    const onUpdate = ({ line }) => /^https?:\S+$/.test(line) && fill(steps,
      h('div.row', link(line, `Continue at ${new URL(line).host}`), button('Cancel', () => stop.abort())),
      h('form', { onsubmit }, field('If that page cannot reach this machine, paste the address that it ends at, and press Enter', address)));
    attempt(place, fill(steps, h('p.busy', 'Asking the server where to sign in…')), async () => {
      await command(['mcp', 'login', '--', name], { onUpdate, signal: stop.signal });
      // With its port taken, the command ends at once and the address has to be pasted.
      const { servers } = await report(['mcp', 'status']);
      return servers.find((each) => each.name === name)?.authStatus?.hasTokens ? act() : steps;
    });
  };
  return section('Sign-in', h('div.row', authStatus?.hasTokens
    ? [badge('signed in', 'good'), button('Sign out', () => act(['mcp', 'logout', '--', name]))]
    : [badge('not signed in', 'warn'), button('Sign in', start, 'primary')]), place);
}

const matches = (glob, name) => new RegExp(`^${glob.trim().split('*').map((part) => part.replace(/\W/g, '\\$&')).join('.*')}$`, 's').test(name);

/** Changes a filter as little as the ticks allow, so what it says of tools that are not listed today stays. */
function filter({ include, exclude = [] } = {}, on, off) {
  const isClosed = Boolean(include) || exclude.includes('*');
  const adjusted = (globs, wanted, unwanted) => {
    const kept = globs.filter((glob) => glob !== '*' && !unwanted.some((name) => matches(glob, name)));
    const added = wanted.filter((name) => !kept.some((glob) => matches(glob, name)));
    const odd = added.find((name) => /\*|\$\{|^\s|\s$/.test(name));
    if (odd !== undefined) throw new Error(`A filter cannot name the tool ${JSON.stringify(odd)} alone.`);
    return kept.length + added.length ? [...kept, ...added] : undefined;
  };
  const next = { include: isClosed ? adjusted(include ?? [], on, off) : undefined, exclude: adjusted(exclude, isClosed ? [] : off, on) };
  if (isClosed && !next.include) return { exclude: ['*'] };
  return next.include || next.exclude ? next : undefined;
}

function toolTicks(name, entry, tools, act) {
  const ticks = tools.map((tool) => h('input', { type: 'checkbox', name: tool.name, checked: tool.admitted }));
  const named = (checked) => tools.filter((tool, i) => ticks[i].checked === checked);
  const catalogue = h('div.fields');
  const draw = () => {
    const offered = named(true).filter((tool) => tool.allowed);
    const own = ownTools(offered).length;
    fill(catalogue, h('h3', `Agents get ${count(own, 'tool')}${own < offered.length ? `, and ${offered.length - own} for resources and prompts` : ''}`), h('p.chips', offered.map((tool) => h('code', tool.qualified))));
  };
  const setAll = (checked) => (ticks.forEach((tick) => (tick.checked = checked)), draw());
  const onsubmit = (event) => {
    event.preventDefault();
    const [on, off] = [true, false].map((checked) => named(checked).map((tool) => tool.name));
    act(() => replace(name, entry, { ...entry, toolFilter: filter(entry.toolFilter, on, off) }), true);
  };
  draw();
  return h('form', { onsubmit, onchange: draw },
    h('div.ticks', tools.map((tool, i) => h('label.tick', ticks[i], h('code', tool.name),
      !tool.allowed && badge('withheld by policy', 'warn'), h('span.note', tool.description)))),
    h('div.row', h('button.primary', 'Save filter'), button('All', () => setAll(true), 'small'), button('None', () => setAll(false), 'small')), catalogue);
}

/** refresh(name, warnings, probes) reads the config again, and shows that server. */
export function serverPanel({ status, entry, issues, mark, failure }, refresh, onProbed, { warnings, probes }) {
  const { name } = status;
  const [problem, doctor, tools] = [h('div', notice('warn', warnings)), h('div', findings(issues)), h('div')];
  const act = (work, thenProbes) => attempt(problem, 'Saving…', async () =>
    refresh(name, await (Array.isArray(work) ? command(work) : work?.()), thenProbes));
  const probe = () => attempt(tools, 'Connecting…', () => job('try', { name, entry }).then(
    (found) => (onProbed(name, { tools: ownTools(found.tools).filter((tool) => tool.admitted).length }), toolTicks(name, entry, found.tools, act)),
    (error) => (onProbed(name, { error: error.message }), Promise.reject(error))));
  const examine = () => attempt(doctor, 'Connecting…', async () => findings((await report(['mcp', 'doctor', '--probe', '--', name])).servers[0].issues));
  const remove = () => {
    const box = dialog(`Remove ${name}?`, h('p', 'Its entry is taken out of the config, and any sign-in ends.'),
      h('div.row', button('Keep', () => box.close()), button('Remove', () => (box.close(), act(['mcp', 'unset', '--', name])), 'danger')));
  };
  if (probes) probe();
  else if (failure()) fill(tools, notice('bad', failure()));
  else fill(tools, h('p.note', entry.toolFilter ? `Its filter is ${JSON.stringify(entry.toolFilter)}. ` : '', 'Probe it to see its tools, and to choose among them.'));
  return [
    h('h2', name, mark(), status.transport && badge(status.transport), status.proxied && badge('through chela proxy')),
    h('p.description', h('code', status.proxied ?? status.launch ?? '')),
    h('div.row', button('Probe', probe, 'primary'), status.ok && h('a.button', { href: `#inspect/${encodeURIComponent(name)}` }, 'Inspect'),
      button('Edit', () => editServer(name, entry, refresh)),
      button(status.enabled ? 'Disable' : 'Enable', () => act(['mcp', 'configure', status.enabled ? '--disable' : '--enable', '--', name])),
      button('Remove', remove, 'danger')),
    problem,
    status.auth && signIn(status, act),
    section('Tools', tools),
    section(['Doctor', status.enabled && button('Check by connecting', examine, 'small')], doctor),
  ];
}
