import { readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT, readJson } from './project.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

function notice(folder) {
  const { name, version, license, author } = readJson(join(folder, 'package.json'));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (files.length === 0)
    texts.push(`By ${author?.name ?? author ?? 'its authors'}. The package names its licence, and includes no text of it.`);
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}

/** The licences of every package that one of the bundled files comes from. */
export function notices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const entries = new Set([...folders].map((folder) => notice(resolve(ROOT, folder))));
  return `${['Rolecast includes these packages.', ...[...entries].sort()].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
