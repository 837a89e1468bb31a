// One saved server on the Settings page: its state, sign-in, the doctor's findings and its tools.
/** @import { Entry, Issue, Status } from './commands.js' */
import { command, ownTools, probeEntry, report } from './commands.js';
import { attempt, badge, button, dialog, fill, h, link, notice, section } from './dom.js';
import { editServer } from './editor.js';
import { filterForm } from './filter.js';
import { field } from './forms.js';

/**
 * @typedef {object} SavedServer
 * @property {Status} status
 * @property {Entry} entry
 * @property {Issue[]} issues
 * @property {() => HTMLElement} mark makes the badge for its state
 * @property {() => string | undefined} failure gives the error of its last probe
 */

/** @typedef {{ tools?: number, error?: string }} Probed */
/** @typedef {{ warnings?: string, thenProbe?: boolean }} LastChange */

/**
 * Reads the config again, and shows the named server.
 * @typedef {(name?: string, warnings?: string, thenProbe?: boolean) => Promise<void>} Refresh
 */

/**
 * Makes a change, if one is given, and then shows the server again with the change's warnings.
 * @typedef {(change?: () => Promise<string>, thenProbe?: boolean) => Promise<void>} Save
 */

const TONES = /** @type {const} */ ({ error: 'bad', warning: 'warn', info: 'quiet' });

/** @param {Issue[]} issues */
const findings = (issues) =>
  issues.length
    ? issues.map(({ level, message }) => notice(TONES[level], message))
    : h('p.note', 'The doctor has found nothing wrong.');

/**
 * A sign-in listens on a port until it ends. The next one needs that port, so it cancels this one.
 * @type {AbortController | undefined}
 */
let pendingSignIn;

/**
 * @param {Status} status
 * @param {Save} save
 */
function signIn({ name, authStatus }, save) {
  const place = h('div');

  function start() {
    const stop = new AbortController();
    const steps = h('div.fields', h('p.busy', 'Asking the server where to sign in…'));
    const address = h('input', { name: 'address', required: true, autocomplete: 'off' });
    pendingSignIn?.abort();
    pendingSignIn = stop;

    /** @param {Event} event */
    function onsubmit(event) {
      event.preventDefault();
      save(() => command(['mcp', 'login', `--code=${address.value}`, '--', name]));
    }

    /** @param {{ line: string }} update */
    function onUpdate({ line }) {
      if (!/^https?:\S+$/.test(line)) return;
      const label =
        'If that page cannot reach this machine, paste the address that it ends at, and press Enter';
      fill(
        steps,
        h(
          'div.row',
          link(line, `Continue at ${new URL(line).host}`),
          button('Cancel', () => stop.abort()),
        ),
        h('form', { onsubmit }, field(label, address)),
      );
    }

    attempt(place, steps, async () => {
      await command(['mcp', 'login', '--', name], { onUpdate, signal: stop.signal });
      // If another program has the callback port, the command ends without signing in. The steps
      // then stay on the page, so that the user can paste the address.
      const { servers } = await report('mcp status');
      return servers.find((each) => each.name === name)?.authStatus?.hasTokens ? save() : steps;
    });
  }

  const signOut = () => save(() => command(['mcp', 'logout', '--', name]));
  const state = authStatus?.hasTokens
    ? [badge('signed in', 'good'), button('Sign out', signOut)]
    : [badge('not signed in', 'warn'), button('Sign in', start, 'primary')];
  return section('Sign-in', h('div.row', state), place);
}

/**
 * @param {SavedServer} server
 * @param {Refresh} refresh
 * @param {(name: string, found: Probed) => void} onProbed
 * @param {LastChange} lastChange
 */
export function serverPanel(server, refresh, onProbed, lastChange) {
  const { status, entry, issues, mark, failure } = server;
  const { name } = status;
  const problem = h('div', notice('warn', lastChange.warnings));
  const doctor = h('div', findings(issues));
  const tools = h('div');

  /** @type {Save} */
  const save = (change, thenProbe) =>
    attempt(problem, 'Saving…', async () => refresh(name, await change?.(), thenProbe));

  function probe() {
    attempt(tools, 'Connecting…', async () => {
      const found = await probeEntry(name, entry).catch((/** @type {Error} */ error) => {
        onProbed(name, { error: error.message });
        throw error;
      });
      onProbed(name, { tools: ownTools(found).filter((tool) => tool.admitted).length });
      return filterForm(name, entry, found, save);
    });
  }

  function examine() {
    attempt(doctor, 'Connecting…', async () => {
      const { servers } = await report('mcp doctor', '--probe', '--', name);
      return findings(servers[0].issues);
    });
  }

  function toggle() {
    const flag = status.enabled ? '--disable' : '--enable';
    save(() => command(['mcp', 'configure', flag, '--', name]));
  }

  function confirmRemoval() {
    const remove = () => {
      box.close();
      save(() => command(['mcp', 'unset', '--', name]));
    };
    const box = dialog(
      `Remove ${name}?`,
      h('p', 'Its entry is taken out of the config, and any sign-in ends.'),
      h(
        'div.row',
        button('Keep', () => box.close()),
        button('Remove', remove, 'danger'),
      ),
    );
  }

  if (lastChange.thenProbe) {
    probe();
  } else if (failure()) {
    fill(tools, notice('bad', failure()));
  } else {
    const filter = entry.toolFilter ? `Its filter is ${JSON.stringify(entry.toolFilter)}. ` : '';
    fill(tools, h('p.note', filter, 'Probe it to see its tools, and to choose among them.'));
  }
  return [
    h(
      'h2',
      name,
      mark(),
      status.transport && badge(status.transport),
      status.proxied && badge('through chela proxy'),
    ),
    h('p.description', h('code', status.proxied ?? status.launch ?? '')),
    h(
      'div.row',
      button('Probe', probe, 'primary'),
      status.ok && h('a.button', { href: `#inspect/${encodeURIComponent(name)}` }, 'Inspect'),
      button('Edit', () => editServer(name, entry, refresh)),
      button(status.enabled ? 'Disable' : 'Enable', toggle),
      button('Remove', confirmRemoval, 'danger'),
    ),
    problem,
    status.auth && signIn(status, save),
    section('Tools', tools),
    section(['Doctor', status.enabled && button('Check by connecting', examine, 'small')], doctor),
  ];
}
