import { text } from '../text/language.js';
import { button, make, setText } from './dom.js';

/** Previous and Next under a list. It hides while one page holds everything. */
export class Pager {
  offset = 0;

  #element;
  #range = make('span', '');
  #previous = button('previous', text.previous, () => this.#turn(-1, this.#previous));
  #next = button('next', text.next, () => this.#turn(1, this.#next));
  #size;
  #load;

  /** @param {HTMLElement} element @param {number} size @param {() => void} load Fetches the page at `offset`. */
  constructor(element, size, load) {
    this.#element = element;
    this.#size = size;
    this.#load = load;
    element.append(this.#previous, this.#range, this.#next);
  }

  /** @param {number} rows How many the page at `offset` has. @param {boolean} more */
  show(rows, more) {
    // Unlike a disabled button, these keep the keyboard's focus.
    this.#previous.ariaDisabled = String(this.offset === 0);
    this.#next.ariaDisabled = String(!more);
    this.#element.hidden = this.offset === 0 && !more;
    setText(this.#range, `${this.offset + 1}–${this.offset + rows}`);
    // The list has shrunk.
    if (rows === 0) this.#turn(-1, this.#previous);
  }

  /** @param {number} pages @param {HTMLElement} by */
  #turn(pages, by) {
    if (by.ariaDisabled === 'true') return;
    this.offset = Math.max(this.offset + pages * this.#size, 0);
    this.#load();
  }
}
