import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** From the bottom up. A folder may import only from earlier rows. */
const LAYERS = [
  ['base'],
  ['jinja', 'yaml'],
  ['catalog'],
  ['model'],
  ['project'],
  ['package-index', 'git'],
  ['plan'],
  ['semantic'],
  ['rules'],
  ['review'],
  ['ide'],
  ['lsp'],
  ['cli'],
];
const DOORS = ['lsp', 'cli', 'git', 'package-index'];

const layerRules = LAYERS.flatMap((row, level) =>
  row.map((folder) => {
    const forbidden = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [];
    if (forbidden.length > 0)
      patterns.push({ regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`, message: 'Imports go only downward: see docs/architecture.md.' });
    if (!DOORS.includes(folder))
      patterns.push({
        regex: '^(vscode|node:(child_process|net|https?)$)',
        message: `Only ${DOORS.join(', ')} know protocols and processes.`,
      });
    if (folder !== 'plan') patterns.push({ regex: '^(\\.\\./)+plan/(?!query/)', message: 'Other layers import only plan/query.' });
    return { files: [`server/src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default tseslint.config(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ['client/src/**', 'server/src/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['server/src/**'],
    rules: {
      // Heavy libraries are loaded on first use, from code that cannot wait for `import()`.
      '@typescript-eslint/no-require-imports': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Literal[regex.pattern=/[^ -~]/]',
          message: 'Write it as a \\u escape. The bundler leaves it, and V8 then takes two bytes for each character of the bundle.',
        },
      ],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  layerRules,
);
