const IN_TEMPLATES = /\/templates\//;
/** A role or project may itself lie in a folder named `templates`. */
const DATA_BELOW_TEMPLATES = /\/templates\/(.*\/)?((tasks|handlers|defaults|vars|meta)\/.+\.ya?ml$|(group|host)_vars\/)/;

export const hasJinjaExtension = (path: string): boolean => /\.(j2|jinja2?)$/.test(path);

/** Whether a file is Jinja as a whole, and not YAML with Jinja in its values. */
export function isTemplateFile(path: string): boolean {
  return hasJinjaExtension(path) || (IN_TEMPLATES.test(path) && !DATA_BELOW_TEMPLATES.test(path));
}
