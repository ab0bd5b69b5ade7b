import type { Location } from '../../base/source';
import { formatScalar } from '../../yaml/edit';
import { fixIn } from '../findings';
import type { Fix, Rule } from '../rule';

/** Quotes a value that starts with `{{`, up to the end of its line or its comment. */
function quote(place: Location): Fix[] {
  const { file, start } = place;
  const rest = file.text.slice(start, file.lineSpan(file.positionAt(start).line).end);
  const value = /^\{\{.*\}\}.*?(?=\s+#|\s*$)/.exec(rest)?.[0];
  return value === undefined ? [] : [fixIn(place, 'Put the value in quotes', true, [{ start, end: start + value.length, text: formatScalar(value) }])];
}

export const yamlSyntax: Rule = {
  id: 'yaml-syntax',
  manual: {
    summary: 'YAML that Ansible would refuse to load.',
    why: 'Ansible stops when it loads the file. The commonest cause is a value that starts with `{{`, which YAML reads as a mapping; the fix quotes it.',
    bad: `
      - name: Install the web server
        package:
          name: {{ web_package }}`,
    good: `
      - name: Install the web server
        package:
          name: "{{ web_package }}"`,
  },
  readsBrokenText: true,
  checkFile({ file, document, report }) {
    for (const { kind, start, end, message } of document?.problems ?? []) {
      if (kind === 'limit' || kind === 'vault') continue;
      const location = { file, start, end };
      report({ location, severity: 'error', message, fixes: () => (kind === 'unquoted-template' ? quote(location) : []) });
    }
  },
};
