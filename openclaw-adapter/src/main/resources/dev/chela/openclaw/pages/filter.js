// The form that chooses which of a server's tools agents get.
/** @import { Entry, ProbedTool, ToolFilter } from './commands.js' */
/** @import { Save } from './server.js' */
import { ownTools, replace } from './commands.js';
import { badge, button, count, fill, h } from './dom.js';

/**
 * @param {string} glob
 * @param {string} name
 */
function matches(glob, name) {
  const literals = glob
    .trim()
    .split('*')
    .map((part) => part.replace(/\W/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 's').test(name);
}

/**
 * Gives globs that match every wanted name and no unwanted one, keeping those that already fit.
 * @param {string[]} globs
 * @param {string[]} wanted
 * @param {string[]} unwanted
 */
function adjusted(globs, wanted, unwanted) {
  const kept = globs.filter(
    (glob) => glob !== '*' && !unwanted.some((name) => matches(glob, name)),
  );
  const added = wanted.filter((name) => !kept.some((glob) => matches(glob, name)));
  // In a filter, * is a wildcard, ${ starts a variable, and spaces at the ends are dropped.
  const unwritable = added.find((name) => /\*|\$\{|^\s|\s$/.test(name));
  if (unwritable !== undefined) {
    throw new Error(`A filter cannot name the tool ${JSON.stringify(unwritable)} alone.`);
  }
  return kept.length + added.length ? [...kept, ...added] : undefined;
}

/**
 * Makes a filter agree with the checkboxes, changing as little as possible. Its other patterns
 * stay, because they may be about tools that the server does not list at the moment.
 * @param {ToolFilter | undefined} filter
 * @param {string[]} on
 * @param {string[]} off
 * @returns {ToolFilter | undefined}
 */
function updatedFilter({ include, exclude = [] } = {}, on, off) {
  const isAllowList = Boolean(include) || exclude.includes('*');
  const next = {
    include: isAllowList ? adjusted(include ?? [], on, off) : undefined,
    exclude: adjusted(exclude, isAllowList ? [] : off, on),
  };
  if (isAllowList && !next.include) return { exclude: ['*'] };
  return next.include || next.exclude ? next : undefined;
}

/**
 * @param {string} name
 * @param {Entry} entry
 * @param {ProbedTool[]} tools
 * @param {Save} save
 */
export function filterForm(name, entry, tools, save) {
  const boxes = tools.map((tool) =>
    h('input', { type: 'checkbox', name: tool.name, checked: tool.admitted }),
  );
  const preview = h('div.fields');

  /** @param {boolean} checked */
  const toolsThatAre = (checked) => tools.filter((tool, i) => boxes[i].checked === checked);

  function drawPreview() {
    const offered = toolsThatAre(true).filter((tool) => tool.allowed);
    const own = ownTools(offered).length;
    const others =
      own < offered.length ? `, and ${offered.length - own} for resources and prompts` : '';
    const names = offered.map((tool) => h('code', tool.qualified));
    fill(preview, h('h3', `Agents get ${count(own, 'tool')}${others}`), h('p.chips', names));
  }

  /** @param {boolean} checked */
  function setAll(checked) {
    for (const box of boxes) box.checked = checked;
    drawPreview();
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const on = toolsThatAre(true).map((tool) => tool.name);
    const off = toolsThatAre(false).map((tool) => tool.name);
    save(
      () =>
        replace(name, entry, { ...entry, toolFilter: updatedFilter(entry.toolFilter, on, off) }),
      true,
    );
  }

  drawPreview();
  const rows = tools.map((tool, i) =>
    h(
      'label.tick',
      boxes[i],
      h('code', tool.name),
      !tool.allowed && badge('withheld by policy', 'warn'),
      h('span.note', tool.description),
    ),
  );
  return h(
    'form',
    { onsubmit, onchange: drawPreview },
    h('div.ticks', rows),
    h(
      'div.row',
      h('button.primary', 'Save filter'),
      button('All', () => setAll(true), 'small'),
      button('None', () => setAll(false), 'small'),
    ),
    preview,
  );
}
