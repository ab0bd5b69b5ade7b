import { expect, test } from 'vitest';
import { parseShell, shellWords } from '../../server/src/base/shell';

test.each([
  ['apt-get update && apt-get install -y "a b" \\\n c >/dev/null 2>&1 || true', ['apt-get,update', 'apt-get,install,-y,a b,c', 'true']],
  ['a|b;c # d\n(e) &> log', ['a', 'b', 'c', 'e']],
  ['dnf install kernel-$(uname -r | cut -f1) python3>out', ['dnf,install,kernel-$(uname -r | cut -f1),python3']],
  ["cat <<'EOF' > f\napt install x\nEOF\nls", ['cat', 'ls']],
])('splits the script %j', (text, commands) => expect(parseShell(text).commands.map(String)).toEqual(commands));

test('splits words as shlex does', () => {
  expect(shellWords('a "b \\"c\\$" \'d\\\'e\\ f "" && #g')).toEqual(['a', 'b "c\\$', 'd\\e f', '', '&&', '#g']);
});
