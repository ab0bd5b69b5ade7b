import { orElse } from '../access';
import { flagOf, known, textOf } from '../coerce';
import { TemplateError, typeError, valueError } from '../errors';
import { join } from '../join';
import { either, narrow } from '../logic';
import { exact, isNumeric } from '../numbers';
import { plugin, type Context, type Plugins } from '../plugin';
import { described, touch, truthy, typeName, unknownTruth } from '../python';
import { Unknown, unmodelled } from '../unknown';
import { BLANK, Undefined, type Value } from '../values';

function withDefault({ dialect }: Context, value: Value, fallback: Value = '', boolean: Value = false): Value {
  if (dialect.native && typeof known(boolean) !== 'boolean') {
    throw typeError(`the second argument of default must be a bool, not ${described(boolean)}`);
  }
  if (value instanceof Undefined || (value === BLANK && !dialect.native)) return fallback;
  if (!flagOf(boolean)) return value instanceof Unknown ? orElse(value, fallback) : value;
  const truth = truthy(value);
  if (truth instanceof Unknown) return join(value instanceof Unknown ? narrow(value, true) : value, fallback, truth.cause);
  return !truth ? fallback : value instanceof Unknown ? orElse(value, fallback) : value;
}

function ternary(_: Context, value: Value, yes: Value, no: Value, none: Value = null): Value {
  if (value === null && none !== null) return none instanceof Unknown ? join(none, no, none.cause) : none;
  const truth = truthy(value);
  const result =
    truth instanceof Unknown
      ? either(
          truth,
          () => yes,
          () => no,
        )
      : truth
        ? yes
        : no;
  return value instanceof Unknown && !value.traits.type && none !== null ? join(result, none, value.cause) : result;
}

function bool({ dialect }: Context, value: Value): Value {
  if (value instanceof Unknown) {
    const { type } = value.traits;
    if (type === 'bool') return value;
    return truthy(value) === false || type === 'list' || type === 'dict'
      ? new Unknown(value.cause, { type: 'bool', truthy: false })
      : unknownTruth(value);
  }
  if (value === null && !dialect.native) return null;
  if (typeof value === 'string') return /^(yes|on|1|true)$/i.test(value);
  return isNumeric(value) && exact(value) == 1;
}

function mandatory(_: Context, value: Value, message: Value = null): Value {
  if (!(value instanceof Undefined)) return value;
  const text = message === null ? `${value.message}, but it is mandatory` : textOf(message);
  throw new TemplateError('undefined', text, { template: value.template, span: value.span, undefined: value, cause: 'mandatory' });
}

function registerSecret(_: Context, value: Value, action: Value = 'error'): Value {
  if ((typeof value === 'string' && value.trim() !== '') || action === 'warn' || action === 'ignore') return value;
  throw valueError('a secret must be text that is not blank');
}

function typeDebug({ dialect }: Context, value: Value): Value {
  if (value instanceof Undefined) return dialect.native ? 'UndefinedMarker' : 'AnsibleUndefined';
  // Up to 2.18 a string's class tells where it came from.
  if (!dialect.native && typeof value === 'string') {
    return new Unknown(unmodelled("a string's origin").cause, { type: 'str', candidates: STRING_CLASSES });
  }
  return typeName(touch(value));
}

const STRING_CLASSES = ['str', 'AnsibleUnicode', 'AnsibleUnsafeText'];

export const jinjaLogicFilters = (): Plugins => ({
  'default d': plugin(
    "default_value='', boolean=false",
    'any',
    'The value, or the default if it is undefined (with `true`: or empty, false or null).',
    withDefault,
    { markers: true, unknowns: true },
  ),
});

export const logicFilters = (): Plugins => ({
  bool: plugin('', 'bool', "True for `true`, 1, `'yes'`, `'on'`, `'true'` and `'1'` in any case; false for the rest.", bool, {
    unknowns: true,
  }),
  ternary: plugin('true_val, false_val, none_val=none', 'any', 'The first argument if the value is truthy, else the second.', ternary, {
    markers: true,
    unknowns: true,
  }),
  mandatory: plugin('msg=none', 'any', 'The value; it fails with the message if the value is undefined.', mandatory, {
    markers: true,
    unknowns: true,
  }),
  register_secret: plugin("validation_action='error'", 'any', 'The text, which Ansible hides in its output from then on.', registerSecret, {
    since: 22,
  }),
  mask_secrets: plugin(
    '*args, **kwargs',
    'str',
    'The text with each registered secret hidden.',
    () => unmodelled('the registered secrets', 'str'),
    { since: 22 },
  ),
  type_debug: plugin('', 'str', "The name of the value's Python type.", typeDebug, { markers: true }),
});
