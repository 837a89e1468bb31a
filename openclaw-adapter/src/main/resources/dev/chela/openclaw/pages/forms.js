// Forms from JSON Schemas. Each control has read(), which gives undefined if it is left empty.
import { h } from './dom.js';
import { parse } from './link.js';

const MAX_DEPTH = 3;
let lastId = 0;

/** A labelled control. */
export function field(label, control, hint, isRequired) {
  control.id = `field-${++lastId}`;
  if (hint) control.setAttribute('aria-describedby', `${control.id}-hint`);
  return h('div.field', h('label', { htmlFor: control.id }, label, isRequired && h('span.required', 'required')),
    control, hint && h('p.note', { id: `${control.id}-hint` }, hint));
}

/** Gives {element, read} for the members of an object. */
export function fields(schema, values, root = schema, depth = 0, isOptional = false) {
  const members = Object.entries(schema.properties ?? {}).map(([name, given]) => {
    const member = resolved(given, root);
    const isRequired = Boolean(schema.required?.includes?.(name));
    const label = String(member.title ?? name);
    if (member.properties && depth < MAX_DEPTH) {
      const inner = fields(member, values?.[name], root, depth + 1, isOptional || !isRequired);
      const read = () => (isRequired && !isOptional) || Object.keys(inner.read()).length ? inner.read() : undefined;
      return { name, read, element: h('fieldset', h('legend', label), member.description && h('p.note', String(member.description)), inner.element) };
    }
    const { input, read } = control(member, values?.[name], root);
    input.name = name;
    input.required = isRequired && !isOptional;
    return { name, read, element: field(label, input, member.description && String(member.description), isRequired) };
  });
  return {
    element: h('div.fields', members.map((member) => member.element)),
    read: () => Object.fromEntries(members.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined)),
  };
}

/** A text box whose content is JSON. The browser will not submit it while that is malformed. */
export function jsonBox(value, placeholder, rows = 3) {
  const input = h('textarea.code', { rows, placeholder, spellcheck: false, value: JSON.stringify(value, null, 2) ?? '' });
  const read = () => input.value.trim() ? parse(input.value) : undefined;
  input.addEventListener('input', () => {
    try {
      read();
      input.setCustomValidity('');
    } catch (error) {
      input.setCustomValidity(error.message);
    }
  });
  return { input, read };
}

/** Follows a local $ref, and takes the null out of "this or null". */
function resolved(schema, root) {
  const path = schema?.$ref?.startsWith?.('#') && schema.$ref.split('/').slice(1);
  const whole = { ...(path && path.reduce((part, step) => part?.[step], root)), ...schema };
  const choices = whole.anyOf?.filter?.((choice) => choice?.type !== 'null');
  const types = [whole.type].flat().filter((type) => type !== 'null');
  return choices?.length === 1 && !choices[0].anyOf && !path
    ? { ...resolved(choices[0], root), ...whole, anyOf: undefined, type: resolved(choices[0], root).type }
    : { ...whole, type: types.length === 1 ? types[0] : undefined };
}

function options(schema) {
  const titled = schema.oneOf ?? schema.anyOf;
  if (Array.isArray(schema.enum)) return schema.enum.map((value, i) => [value, schema.enumNames?.[i] ?? value]);
  if (titled?.every?.((choice) => choice?.const !== undefined)) return titled.map((choice) => [choice.const, choice.title ?? choice.const]);
  return schema.type === 'boolean' ? [[true, 'yes'], [false, 'no']] : null;
}

function control(schema, value, root) {
  const placeholder = schema.default === undefined ? undefined : `default: ${JSON.stringify(schema.default)}`;
  const several = schema.type === 'array' && options(resolved(schema.items, root));
  const choices = several || options(schema);
  if (choices) {
    const input = h('select', { multiple: Boolean(several) }, !several && h('option', { value: '' }, placeholder ?? ''));
    input.append(...choices.map(([choice, label], i) => h('option', { value: i, selected: [value].flat().includes(choice) }, String(label))));
    const picked = () => [...input.selectedOptions].filter((option) => option.value).map((option) => choices[option.value][0]);
    return { input, read: () => several ? (picked().length ? picked() : undefined) : picked()[0] };
  }
  if (schema.type === 'integer' || schema.type === 'number') {
    const input = h('input', { type: 'number', step: schema.type === 'integer' ? 1 : 'any', min: JSON.stringify(schema.minimum), max: JSON.stringify(schema.maximum), placeholder, value: JSON.stringify(value) });
    return { input, read: () => input.value === '' ? undefined : /^-?[1-9]\d*$/.test(input.value) ? parse(input.value) : Number(input.value) };
  }
  if (schema.type === 'string') {
    const input = h('textarea.line', { rows: 1, placeholder: placeholder ?? schema.format, spellcheck: false, value });
    // It grows like a text box, and submits like a field.
    input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      input.form.requestSubmit();
    });
    return { input, read: () => input.value || undefined };
  }
  const item = resolved(schema.items, root);
  const example = item.properties ? `{${Object.keys(item.properties).map((name) => `"${name}": …`).join(', ')}}` : item.type === 'string' ? '"…"' : '…';
  return jsonBox(value, placeholder ?? (schema.type === 'array' ? `JSON: [${example}]` : 'JSON'));
}
