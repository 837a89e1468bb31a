// Builds forms from JSON Schemas.
/** @import { Schema, Values } from './mcp.js' */
import { h } from './dom.js';
import { parse } from './link.js';

/**
 * @typedef {object} Control
 * @property {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} input
 * @property {() => unknown} read gives the value, or undefined if the control is empty
 */

/** @typedef {{ element: HTMLElement, read: () => Values }} Fields */
/** @typedef {[value: unknown, label: unknown]} Choice */

/** Objects that are nested deeper than this are edited as JSON. */
const MAX_DEPTH = 3;
let lastId = 0;

/**
 * A control with its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 * @param {boolean} [isRequired]
 */
export function field(label, control, hint, isRequired) {
  control.id = `field-${++lastId}`;
  if (hint) control.setAttribute('aria-describedby', `${control.id}-hint`);
  return h(
    'div.field',
    h('label', { htmlFor: control.id }, label, isRequired && h('span.required', 'required')),
    control,
    hint && h('p.note', { id: `${control.id}-hint` }, hint),
  );
}

/**
 * A field for each property of an object.
 * @param {Schema} schema
 * @param {Values | undefined} values what the fields start with
 * @param {Schema} root the schema that $ref points into
 * @param {number} depth
 * @param {boolean} isOptional whether the whole object may be left out
 * @returns {Fields}
 */
export function fields(schema, values, root = schema, depth = 0, isOptional = false) {
  const members = Object.entries(schema.properties ?? {}).map(([name, given]) => {
    const member = resolved(given, root);
    const isRequired = Boolean(schema.required?.includes?.(name));
    const mustBeFilled = isRequired && !isOptional;
    const label = String(member.title ?? name);
    const hint = member.description && String(member.description);
    if (member.properties && depth < MAX_DEPTH) {
      const innerValues = /** @type {Values | undefined} */ (values?.[name]);
      const inner = fields(member, innerValues, root, depth + 1, !mustBeFilled);
      const read = () =>
        mustBeFilled || Object.keys(inner.read()).length ? inner.read() : undefined;
      const element = h(
        'fieldset',
        h('legend', label),
        member.description && h('p.note', hint),
        inner.element,
      );
      return { name, read, element };
    }
    const { input, read } = control(member, values?.[name], root);
    input.name = name;
    input.required = mustBeFilled;
    return { name, read, element: field(label, input, hint, isRequired) };
  });
  return {
    element: h(
      'div.fields',
      members.map((member) => member.element),
    ),
    read: () =>
      Object.fromEntries(
        members.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined),
      ),
  };
}

/**
 * A text box for JSON. The browser will not submit its form while the JSON is malformed.
 * @param {unknown} value
 * @param {string} placeholder
 * @returns {Control}
 */
export function jsonBox(value, placeholder, rows = 3) {
  const input = h('textarea.code', {
    rows,
    placeholder,
    spellcheck: false,
    value: JSON.stringify(value, null, 2) ?? '',
  });
  const read = () => (input.value.trim() ? parse(input.value) : undefined);
  input.addEventListener('input', () => {
    try {
      read();
      input.setCustomValidity('');
    } catch (error) {
      input.setCustomValidity(/** @type {SyntaxError} */ (error).message);
    }
  });
  return { input, read };
}

/**
 * Follows a local $ref, and turns a schema for "T or null" into the schema of T.
 * @param {Schema | undefined} schema
 * @param {Schema} root
 * @returns {Schema}
 */
function resolved(schema, root) {
  const path = schema?.$ref?.startsWith?.('#') ? schema.$ref.split('/').slice(1) : undefined;
  const target = path?.reduce(
    (part, step) => /** @type {Record<string, Schema>} */ (part)?.[step],
    root,
  );
  const whole = { ...target, ...schema };
  const choices = whole.anyOf?.filter?.((choice) => choice?.type !== 'null');
  if (choices?.length === 1 && !choices[0].anyOf && !path) {
    const only = resolved(choices[0], root);
    return { ...only, ...whole, anyOf: undefined, type: only.type };
  }
  const types = [whole.type].flat().filter((type) => type !== 'null');
  return { ...whole, type: types.length === 1 ? types[0] : undefined };
}

/**
 * Lists the values that a schema allows, or gives null if they are not a fixed set.
 * @param {Schema} schema
 * @returns {Choice[] | null}
 */
function choicesOf(schema) {
  if (Array.isArray(schema.enum)) {
    return schema.enum.map((value, i) => [value, schema.enumNames?.[i] ?? value]);
  }
  const titled = schema.oneOf ?? schema.anyOf;
  if (titled?.every?.((choice) => choice?.const !== undefined)) {
    return titled.map((choice) => [choice.const, choice.title ?? choice.const]);
  }
  return schema.type === 'boolean'
    ? [
        [true, 'yes'],
        [false, 'no'],
      ]
    : null;
}

/**
 * Chooses the control that suits a schema.
 * @param {Schema} schema
 * @param {unknown} value
 * @param {Schema} root
 * @returns {Control}
 */
function control(schema, value, root) {
  const placeholder =
    schema.default === undefined ? undefined : `default: ${JSON.stringify(schema.default)}`;
  const itemChoices = schema.type === 'array' && choicesOf(resolved(schema.items, root));
  const choices = itemChoices || choicesOf(schema);
  if (choices) return select(choices, Boolean(itemChoices), value, placeholder);
  if (schema.type === 'integer' || schema.type === 'number') {
    return numberBox(schema, value, placeholder);
  }
  if (schema.type === 'string') return textBox(value, placeholder ?? schema.format);
  const example =
    schema.type === 'array' ? `JSON: [${exampleOf(resolved(schema.items, root))}]` : 'JSON';
  return jsonBox(value, placeholder ?? example);
}

/**
 * @param {Choice[]} choices
 * @param {boolean} multiple
 * @param {unknown} value
 * @returns {Control}
 */
function select(choices, multiple, value, placeholder = '') {
  const input = h('select', { multiple }, !multiple && h('option', { value: '' }, placeholder));
  input.append(
    ...choices.map(([choice, label], i) =>
      h('option', { value: String(i), selected: [value].flat().includes(choice) }, String(label)),
    ),
  );
  function read() {
    const picked = [...input.selectedOptions]
      .filter((option) => option.value)
      .map((option) => choices[Number(option.value)][0]);
    return multiple && picked.length ? picked : picked[0];
  }
  return { input, read };
}

/**
 * @param {Schema} schema
 * @param {unknown} value
 * @param {string | undefined} placeholder
 * @returns {Control}
 */
function numberBox(schema, value, placeholder) {
  const input = h('input', {
    type: 'number',
    step: schema.type === 'integer' ? '1' : 'any',
    min: JSON.stringify(schema.minimum),
    max: JSON.stringify(schema.maximum),
    placeholder,
    value: JSON.stringify(value),
  });
  function read() {
    if (input.value === '') return undefined;
    // Number() would round a long integer.
    return /^-?[1-9]\d*$/.test(input.value) ? parse(input.value) : Number(input.value);
  }
  return { input, read };
}

/**
 * A text box that grows with its text. Enter submits the form, and Shift+Enter adds a line.
 * @param {unknown} value
 * @param {string | undefined} placeholder
 * @returns {Control}
 */
function textBox(value, placeholder) {
  const input = h('textarea.line', {
    rows: 1,
    placeholder,
    spellcheck: false,
    value: /** @type {string | undefined} */ (value),
  });
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    input.form?.requestSubmit();
  });
  return { input, read: () => input.value || undefined };
}

/**
 * Sketches a value of a schema, for a placeholder.
 * @param {Schema} schema
 */
function exampleOf({ properties, type }) {
  if (!properties) return type === 'string' ? '"…"' : '…';
  const members = Object.keys(properties).map((name) => `"${name}": …`);
  return `{${members.join(', ')}}`;
}
