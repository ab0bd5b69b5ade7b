import { describe, test } from 'vitest';
import { yamlSyntax } from '../../server/src/rules/syntax/yaml-syntax';
import { checker } from './harness';

const one = { hosts: ['debian-12'] };

describe('yaml-syntax', () => {
  const check = checker(yamlSyntax);

  test('quotes a value that starts with a template', () => {
    check(`
      - debug:
          msg: {{ greeting }} world  # shown first`, one, [{ severity: 'error', fixed: 'msg: "{{ greeting }} world"  # shown first', safe: true }]);
  });
});
