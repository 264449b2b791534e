import { en } from './en.js';
import { ja } from './ja.js';

/** @type {Record<string, import('./en.js').Words>} */
const LANGUAGES = { en, ja };

/** The first of the browser's languages that the page speaks. @param {readonly string[]} tags */
export function pickLanguage(tags) {
  return tags.map((tag) => tag.toLowerCase().split('-')[0]).find((code) => Object.hasOwn(LANGUAGES, code)) ?? 'en';
}

export const language = pickLanguage(globalThis.navigator?.languages ?? []);
export const text = LANGUAGES[language];
