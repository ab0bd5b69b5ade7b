// The bundler runs a required module on first use, which keeps it out of start-up.

export const crypto = (): typeof import('node:crypto') => require('node:crypto');
export const ipaddr = (): typeof import('ipaddr.js') => require('ipaddr.js');
export const jmespath = (): typeof import('jmespath') => require('jmespath');
export const pep440 = (): typeof import('@renovatebot/pep440') => require('@renovatebot/pep440');
export const semverParse = (): typeof import('semver/functions/parse') => require('semver/functions/parse');
