// Building blocks. Strings become text nodes and nothing is parsed as HTML, so text from a server
// cannot add markup.

/** @typedef {Node | string | number | false | null | void | Child[]} Child */
/** @typedef {'good' | 'warn' | 'bad' | 'quiet'} Tone */
/** @typedef {keyof HTMLElementTagNameMap} Tag */

/**
 * The element that a selector such as 'button.primary' makes.
 * @template {string} S
 * @typedef {HTMLElementTagNameMap[(S extends `${infer T}.${string}` ? T : S) & Tag]} ElementOf
 */

/**
 * @template E
 * @typedef {Partial<E> & { [name: `aria-${string}`]: string }} Attributes
 */

/**
 * Makes an element, as in h('button.primary', { onclick }, 'Run'). The attributes are optional.
 * @template {Tag | `${Tag}.${string}`} S
 * @param {S} selector
 * @param {[first?: Attributes<ElementOf<S>> | Child, ...rest: Child[]]} children
 * @returns {ElementOf<S>}
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, /** @type {Child[]} */ (children));
  for (const [name, value] of Object.entries(/** @type {object} */ (attributes))) {
    // If a server sends an object where text belongs, it arrives here as the attributes. It must
    // not be able to set innerHTML.
    if (value === undefined || /html$/i.test(name)) continue;
    if (name.includes('-')) element.setAttribute(name, value);
    else Object.assign(element, { [name]: value });
  }
  return /** @type {ElementOf<S>} */ (element);
}

/**
 * Replaces an element's children. Those that are null, undefined, false or '' are left out.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const flat = /** @type {unknown[]} */ (children).flat(Infinity);
  const shown = /** @type {(Node | string)[]} */ (flat.filter((child) => child || child === 0));
  element.replaceChildren(...shown);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {'plain' | 'primary' | 'danger' | 'small'} kind
 */
export const button = (label, onclick, kind = 'plain') =>
  h(`button.${kind}`, { type: 'button', onclick }, label);

/**
 * @param {string} text
 * @param {Tone} tone
 */
export const badge = (text, tone = 'quiet') => h(`span.badge.${tone}`, text);

/**
 * A message in a coloured box, or nothing if there is no text.
 * @param {Tone | `${Tone}.code`} tone
 * @param {string | undefined} text
 */
export const notice = (tone, text) =>
  text && h(`div.notice.${tone}`, { role: tone === 'bad' ? 'alert' : 'status' }, text);

/** @param {string} text */
export const busy = (text) => h('p.busy', { role: 'status' }, text);

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** @param {unknown} value */
export const json = (value) => h('pre', { tabIndex: 0 }, JSON.stringify(value, null, 2));

/**
 * @param {Child} title
 * @param {Child[]} body
 */
export const section = (title, ...body) => h('section.card', h('h3', title), body);

/**
 * What a view shows when it has nothing to list.
 * @param {string} title
 * @param {string} text
 * @param {Child[]} rest
 */
export const empty = (title, text, ...rest) => h('div.empty', h('h2', title), h('p', text), rest);

/**
 * @param {string} title
 * @param {Child[]} rest
 */
export const header = (title, ...rest) =>
  h(
    'header',
    h('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }),
    h('strong', 'Chela'),
    h('h1', title),
    rest,
  );

/** @type {WeakMap<HTMLElement, object>} */
const latestAttempts = new WeakMap();

/**
 * Fills an element with `waiting` while the work runs, and then with its result or its error. If
 * another attempt has started in the same element meanwhile, this one's result is dropped.
 * @param {HTMLElement} place
 * @param {string | Node} waiting
 * @param {() => Promise<Child>} work
 */
export async function attempt(place, waiting, work) {
  const token = {};
  latestAttempts.set(place, token);
  fill(place, typeof waiting === 'string' ? busy(waiting) : waiting);
  const shown = await work().catch((/** @type {Error} */ error) => notice('bad', error.message));
  if (latestAttempts.get(place) === token) fill(place, shown);
}

/**
 * A link to an http or https address. Any other address, such as javascript:, is shown as text.
 * @param {string} url
 * @param {string} label
 */
export const link = (url, label) =>
  /^https?:\/\//i.test(url)
    ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, label)
    : h('code', String(url));

/**
 * Opens a modal dialog, which removes itself when closed.
 * @param {string} title
 * @param {Child[]} body
 */
export function dialog(title, ...body) {
  const element = h('dialog', { 'aria-label': title }, h('h2', title), body);
  element.addEventListener('close', () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}
