// Chooses the view: the inspector for "chela dev", and for "chela ui" what the address names.
// This folder is served on top of chela-cli's, so './' finds the files of both.
import { inspector } from './inspector.js';
import { job, on } from './link.js';
import './page.js';
import { settings } from './settings.js';

let isInspecting = false;

function show() {
  const [, name] = /^#inspect\/(.+)/.exec(location.hash) ?? [];
  // Without a name, this job stops the server that was being inspected.
  if (isInspecting && !name) job('inspect');
  isInspecting = Boolean(name);
  document.body.replaceChildren(name ? inspector(decodeURIComponent(name), true) : settings());
}

on('hello', ({ target }) => {
  if (target) return document.body.replaceChildren(inspector(target, false));
  addEventListener('hashchange', show);
  show();
});
