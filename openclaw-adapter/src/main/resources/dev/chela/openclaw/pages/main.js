// Shows the view of "chela ui" that the address names.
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

on('hello', () => {
  addEventListener('hashchange', show);
  show();
});
