// Shows the inspector. A program that has more views replaces this file with its own.
import { inspector } from './inspector.js';
import { on } from './link.js';
import './page.js';

on('hello', ({ target }) => {
  if (target) document.body.replaceChildren(inspector(target, false));
});
