import { baseName } from '../base/paths';

/** From the Filesystem Hierarchy Standard 3.0. */
const STANDARD =
  /^\/(boot|etc(\/opt)?|home|lib|mnt|opt|root|run|srv|tmp|usr(\/local)?(\/(etc|include|lib|libexec|share|src))?|var(\/(cache|lib|log|opt|spool|tmp))?)$/;

/** Those of programs, of drop-in files, and of units as in systemd.unit(5). */
const BY_NAME = /(\/|\/s?bin|\.d|\/systemd\/(system|user))$/;

/** Whether a path is a folder on any host that has it, so that a file which is copied there keeps its name. */
export const isUsualFolder = (path: string): boolean => STANDARD.test(path) || BY_NAME.test(path);

/** Where a copy into a folder lands. Both may have unknown parts, so neither is normalized. */
export const placeInFolder = (folder: string, source: string): string => `${folder.replace(/\/$/, '')}/${baseName(source)}`;

/** Whether the source of a copy stands for what a folder holds, and not for the folder. */
export const namesContents = (source: string): boolean => /\/\.?$/.test(source);
