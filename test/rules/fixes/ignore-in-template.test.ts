import { expect, it } from 'vitest';
import { applyEdits, SourceFile } from '../../../server/src/base/source';
import { makeFinding } from '../../../server/src/rules/engine/findings';
import { ignoreFixes } from '../../../server/src/rules/engine/ignore-fix';
import { rolecast } from '../../support/project';

/** The template with a comment for a finding at `HERE`. */
function ignored(text: string) {
  const start = text.indexOf('HERE');
  const location = { file: new SourceFile('/templates/a.j2', text), start, end: start + 4 };
  const [edit] = ignoreFixes(makeFinding('task-fails', { location, severity: 'error', message: '' })).flatMap(({ edits }) => edits);
  return edit && 'edits' in edit ? applyEdits(text, edit.edits) : undefined;
}

async function rendered(text: string) {
  const fixture = `- template: { src: a.j2, dest: /etc/a }\n#- templates/a.j2\n${text}`;
  return (await rolecast(fixture, ['render', '.', '--host', 'debian-12'])).stdout;
}

it.each([
  'a\n  HERE\nb',
  'a\n{%- if true %} HERE{% endif %}',
  'a\n  {{- "HERE" }}',
  'a {% if true -%}\n    HERE{% endif %}',
  '#jinja2: trim_blocks: False\na\nHERE',
  '{% raw %}\nHERE\n{% endraw %}',
  '{% raw %}a{% endraw %}\nHERE',
  '  {{ [\n"HERE"] }}',
])('the comment that ignores a finding prints nothing: %j', async (text) => {
  const before = await rendered(text);
  expect([before, ignored(text)]).toEqual([expect.stringContaining('HERE'), expect.stringContaining('rolecast: ignore')]);
  expect(await rendered(ignored(text)!)).toBe(before);
});

it.each(["#jinja2: comment_start_string: '/*', comment_end_string: '*/'\nHERE", '#jinja2: trim_blocks: False\n  HERE'])(
  'there is none where it would be printed: %j',
  (text) => expect(ignored(text)).toBeUndefined(),
);
