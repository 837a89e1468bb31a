// The list at the side of a page.
/** @import { Child } from './dom.js' */
import { fill, h } from './dom.js';

/** @typedef {{ key: string, group: string, label: string, note?: string, mark?: Child }} Item */

/**
 * A list with a filter box. Tab stops at one item only; the arrow keys move between items.
 * @param {string} label
 * @param {(key: string | undefined) => void} onPick
 */
export function picker(label, onPick) {
  const search = h('input', {
    type: 'search',
    placeholder: `${label}  ( / )`,
    'aria-label': label,
    oninput: draw,
  });
  const list = h('div.items');
  /** @type {Item[]} */
  let items = [];
  /** @type {string | undefined} */
  let chosen;

  /**
   * @param {Item} item
   * @param {boolean} isTabStop
   */
  const row = (item, isTabStop) =>
    h(
      'button.item',
      {
        type: 'button',
        tabIndex: isTabStop ? 0 : -1,
        'aria-current': String(item.key === chosen),
        onclick: () => pick(item.key),
      },
      h('span.label', String(item.label)),
      item.mark,
      item.note && h('span.note', String(item.note)),
    );

  function draw() {
    const wanted = search.value.toLowerCase();
    const shown = items.filter((item) =>
      `${item.label} ${item.note ?? ''}`.toLowerCase().includes(wanted),
    );
    const tabStop = shown.find((item) => item.key === chosen) ?? shown[0];
    const hadFocus = list.contains(document.activeElement);
    const rows = shown.map((item, i) => [
      item.group !== shown[i - 1]?.group && h('h2', item.group),
      row(item, item === tabStop),
    ]);
    fill(list, rows, items.length > 0 && !shown.length && h('p.note', 'Nothing matches.'));
    if (hadFocus) [...list.querySelectorAll('button')].find((each) => each.tabIndex === 0)?.focus();
  }

  /** @param {string | undefined} key */
  function pick(key) {
    chosen = key;
    draw();
    list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
    onPick(key);
  }

  /** @param {Item[]} next */
  function set(next) {
    items = next;
    draw();
  }

  const element = h('nav', search, list);
  element.addEventListener('keydown', (event) => {
    const stops = [search, ...list.querySelectorAll('button')];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
  });
  return { element, pick, chosen: () => chosen, set };
}
