import type { Semantics } from '../catalog/semantics';

const JINJA_KEYWORDS = new Set('true false none True False None not'.split(' '));
const PYTHON_KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda
  nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** Why Ansible refuses a name under `vars`, in `register` or in `set_fact`. Vars files may have any name. */
export function variableNameFault(name: string, semantics: Semantics): string | undefined {
  if (!/^[a-zA-Z_]\w*$/.test(name))
    return `\`${name}\` is no valid variable name: it may have only letters, digits and \`_\`, and may not start with a digit`;
  const reserved = semantics.refusesPythonKeywords ? PYTHON_KEYWORDS : JINJA_KEYWORDS;
  return reserved.has(name) ? `\`${name}\` is a reserved word, and cannot name a variable` : undefined;
}
