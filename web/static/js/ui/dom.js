// Finding and making elements. Text goes in only as text nodes, never as markup.

import { colorOf } from '../draw/colors.js';
import { language, text } from '../text/language.js';

/** @param {string} id */
export function byId(id) {
  return byIdAs(id, HTMLElement);
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function byIdAs(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`index.html has no ${type.name} with the id "${id}"`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves the same text alone, so that screen readers do not repeat it. @param {HTMLElement} element @param {string} content */
export function setText(element, content) {
  if (element.textContent !== content) element.textContent = content;
}

/** A name in its player's colour. As a <bdi>, a right-to-left name does not reorder its neighbours. @param {import('../wire/packets.js').Gopher} gopher */
export function nameOf(gopher) {
  const name = make('bdi', 'name', gopher.name);
  name.style.color = colorOf(gopher);
  return name;
}

/** Gives the keys back to the game. */
export function focusArena() {
  byId('arena').focus({ preventScroll: true });
}

/** Fills in the words that index.html names: data-text is the content, data-name the accessible name, data-title the tooltip, and data-label both. */
export function translatePage() {
  document.documentElement.lang = language;
  const words = new Map(Object.entries(text));
  const uses = { text: ['textContent'], name: ['ariaLabel'], title: ['title'], label: ['ariaLabel', 'title'] };
  for (const [use, properties] of Object.entries(uses)) {
    for (const element of document.querySelectorAll(`[data-${use}]`)) {
      const word = words.get(element.getAttribute(`data-${use}`) ?? '');
      for (const property of properties) Object.assign(element, { [property]: word });
    }
  }
}
