// Chooses the view: the inspector for "chela dev", and for "chela ui" what the address names.
import { h, notice } from './dom.js';
import { inspector } from './inspector.js';
import { job, on } from './link.js';
import { settings } from './settings.js';

let isInspecting = false;

function show() {
  const [, name] = /^#inspect\/(.+)/.exec(location.hash) ?? [];
  if (isInspecting && !name) job('inspect');
  isInspecting = Boolean(name);
  document.body.replaceChildren(name ? inspector(decodeURIComponent(name), true) : settings());
}

on('hello', ({ target }) => {
  if (target) return document.body.replaceChildren(inspector(target, false));
  addEventListener('hashchange', show);
  show();
});

on('closed', () => document.body.prepend(
  h('div.ended', notice('bad', 'Chela has stopped. Start it again, and open the address that it prints.'))));

addEventListener('keydown', (event) => {
  if (event.key === '/' && !event.target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    document.querySelector('input[type=search]')?.focus();
  }
});
