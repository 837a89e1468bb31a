// Building blocks. Strings become text nodes and nothing is parsed as HTML, so a server's text stays text.

/** h('button.primary', {onclick}, 'Run'). Children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, ...children);
  for (const [name, value] of Object.entries(attributes)) {
    // A server's object, given where text was expected, must not set markup.
    if (value === undefined || /html$/i.test(name)) continue;
    if (name.includes('-')) element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, kind = 'plain') => h(`button.${kind}`, { type: 'button', onclick }, label);
export const badge = (text, kind = 'quiet') => h(`span.badge.${kind}`, text);
export const notice = (kind, text) => text && h(`div.notice.${kind}`, { role: kind === 'bad' ? 'alert' : 'status' }, text);
export const busy = (text) => h('p.busy', { role: 'status' }, text);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
export const json = (value) => h('pre', { tabIndex: 0 }, JSON.stringify(value, null, 2));
export const section = (title, ...body) => h('section.card', h('h3', title), body);
export const empty = (title, text, ...rest) => h('div.empty', h('h2', title), h('p', text), rest);

export const header = (title, ...rest) =>
  h('header', h('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }), h('strong', 'Chela'), h('h1', title), rest);

/** Shows a wait in a place, and then what the work gives, or its error. */
export async function attempt(place, waiting, work) {
  const turn = (place.turn = {});
  fill(place, typeof waiting === 'string' ? busy(waiting) : waiting);
  const shown = await work().catch((error) => notice('bad', error.message));
  if (place.turn === turn) fill(place, shown);
}

/** A link only if the address is a web page's. */
export const link = (url, label) => /^https?:\/\//i.test(url)
  ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, label) : h('code', String(url));

/** Opens a modal dialog, which removes itself when closed. */
export function dialog(title, ...body) {
  const element = h('dialog', { 'aria-label': title }, h('h2', title), body);
  element.addEventListener('close', () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * A list with a filter, which is one stop for Tab and is walked with the arrow keys.
 * An item is {key, group, label, note, mark}.
 */
export function picker(label, onPick) {
  const search = h('input', { type: 'search', placeholder: `${label}  ( / )`, 'aria-label': label, oninput: draw });
  const list = h('div.items');
  let items = [];
  let chosen;

  function draw() {
    const wanted = search.value.toLowerCase();
    const shown = items.filter((item) => `${item.label} ${item.note ?? ''}`.toLowerCase().includes(wanted));
    const stop = shown.find((item) => item.key === chosen) ?? shown[0];
    const hadFocus = list.contains(document.activeElement);
    fill(list, shown.map((item, i) => [
      item.group !== shown[i - 1]?.group && h('h2', item.group),
      h('button.item', { type: 'button', tabIndex: item === stop ? 0 : -1, 'aria-current': item.key === chosen, onclick: () => pick(item.key) },
        h('span.label', String(item.label)), item.mark, item.note && h('span.note', String(item.note))),
    ]), items.length > 0 && !shown.length && h('p.note', 'Nothing matches.'));
    if (hadFocus) list.querySelector('[tabindex="0"]')?.focus();
  }

  function pick(key) {
    chosen = key;
    draw();
    list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
    onPick(key);
  }

  const element = h('nav', search, list);
  element.addEventListener('keydown', (event) => {
    const stops = [search, ...list.querySelectorAll('button')];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  });
  return { element, pick, chosen: () => chosen, set: (next) => ((items = next), draw()) };
}
