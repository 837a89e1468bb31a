// The drawer with the JSON-RPC messages and the server's log.
import { button, h, json } from './dom.js';
import { on } from './link.js';

const MAX_ROWS = 500;

/**
 * A log that scrolls to each new row, unless the user has scrolled up.
 * @param {string} title
 */
function pane(title) {
  const rows = h('div.rows', { role: 'log', 'aria-label': title, 'aria-live': 'off', tabIndex: 0 });
  let isScrollDue = false;

  /** @param {HTMLElement} row */
  function add(row) {
    if (!isScrollDue && rows.scrollHeight - rows.scrollTop - rows.clientHeight < 40) {
      isScrollDue = true;
      requestAnimationFrame(() => {
        rows.scrollTop = rows.scrollHeight;
        isScrollDue = false;
      });
    }
    rows.append(row);
    if (rows.childElementCount > MAX_ROWS) rows.firstChild?.remove();
  }

  const clear = button('Clear', () => rows.replaceChildren(), 'small');
  return { add, element: h('section', h('h2', title, clear), rows) };
}

export function traffic() {
  const messages = pane('Traffic');
  const log = pane('Server log');
  on('log', ({ line }) => log.add(h('div', line)));
  on('traffic', ({ sent, message, method, millis }) => {
    const subject = message.params?.name ?? message.params?.uri ?? message.error?.message ?? '';
    const summary = h(
      'summary',
      h('span.note', new Date().toLocaleTimeString('en-GB')),
      h('span', { title: sent ? 'sent' : 'received' }, sent ? '→' : '←'),
      h('span', String(message.method ?? method ?? 'batch')),
      h('span.note.subject', String(subject)),
      millis !== undefined && h('span.note', `${millis.toFixed(1)} ms`),
    );
    const row = h(message.error || message.result?.isError ? 'details.bad' : 'details', summary);
    row.addEventListener('toggle', () => row.append(json(message)), { once: true });
    messages.add(row);
  });
  return h('footer', messages.element, log.element);
}
