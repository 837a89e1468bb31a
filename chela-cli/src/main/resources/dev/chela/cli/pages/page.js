// What every page does: it says when Chela has stopped, and "/" goes to the filter box.
import { h, notice } from './dom.js';
import { on } from './link.js';

on('closed', () => {
  const text = 'Chela has stopped. Start it again, and open the address that it prints.';
  document.body.prepend(h('div.ended', notice('bad', text)));
});

addEventListener('keydown', (event) => {
  const target = /** @type {Element} */ (event.target);
  if (event.key === '/' && !target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    /** @type {HTMLInputElement | null} */
    const filter = document.querySelector('input[type=search]');
    filter?.focus();
  }
});
