import { ROOT, VSIX, fromRoot, run } from './project.mjs';

/** Packages the extension in `folder` as it is, without building it. */
export function writeVsix(folder = ROOT, out = VSIX) {
  // While the manifest has no `repository`, vsce cannot make the README's relative links absolute.
  const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links', '--skip-license'];
  run(process.execPath, [fromRoot('node_modules/@vscode/vsce/vsce'), 'package', ...flags, '--out', out], { cwd: folder, stdio: 'pipe' });
  return out;
}
