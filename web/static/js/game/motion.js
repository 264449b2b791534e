// Where things are drawn. The room steps 50 times a second and packets bunch up on the way; this turns
// that into even movement at the display's rate, and shows the player's own shot before the room knows it.

import { STEP_MS } from '../wire/packets.js';
import { clamp } from './rules.js';
import { shotKey } from './world.js';

/** @import { Gopher, Shot } from '../wire/packets.js' */
/** @import { Point } from './rules.js' */
/** @import { World } from './world.js' */

/**
 * @typedef {object} Flight A shot on screen.
 * @property {Shot} shot
 * @property {number} life With a fraction; the shot is drawn where it has this much left.
 * @property {number} firstLife
 * @property {boolean} predicted The room has not confirmed it yet.
 * @property {Shot} [replaces] The room's shot that a predicted one cancels.
 */

// Gophers close about two thirds of the distance to their true place in this time: under two steps.
const GLIDE_MS = 30;
// A shot speeds up or slows down by this share for each step that it is off; too little to see.
const CATCH_UP = 0.05;
// Further behind than this, in steps, the tab was hidden or stalled, and the shot jumps.
const MAX_LAG = 5;

export class Motion {
  /** @type {Map<number, Flight>} By shotKey. */
  flights = new Map();
  /** @type {WeakMap<Gopher, Point>} A gopher that enters anew is a new object, and so does not glide. */
  #places = new WeakMap();
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on('reset', () => this.flights.clear());
  }

  /** @param {Gopher} gopher @returns {Point} */
  placeOf(gopher) {
    return this.#places.get(gopher) ?? gopher;
  }

  /** @param {Shot} shot One that the player has just fired. */
  predict(shot) {
    const key = shotKey(shot);
    this.flights.set(key, { ...newFlight(shot), predicted: true, replaces: this.#world.shots.get(key) });
  }

  /** Takes back the predicted shots, since the room has refused one. */
  retract() {
    for (const [key, flight] of this.flights) {
      if (flight.predicted) this.flights.delete(key);
    }
  }

  /** @param {number} elapsed Milliseconds since the last frame. */
  advance(elapsed) {
    const share = 1 - Math.exp(-elapsed / GLIDE_MS);
    for (const gopher of this.#world.gophers.values()) {
      const place = this.#places.get(gopher) ?? { x: gopher.x, y: gopher.y };
      place.x += (gopher.x - place.x) * share;
      place.y += (gopher.y - place.y) * share;
      this.#places.set(gopher, place);
    }
    for (const [key, flight] of this.flights) {
      fly(flight, elapsed / STEP_MS);
      if (flight.predicted ? flight.life <= 0 : !this.#world.shots.has(key)) this.flights.delete(key);
    }
    for (const [key, shot] of this.#world.shots) this.#follow(key, shot);
  }

  /** @param {number} key @param {Shot} shot */
  #follow(key, shot) {
    const flight = this.flights.get(key);
    if (!flight?.predicted) {
      if (flight?.shot !== shot) this.flights.set(key, newFlight(shot));
    } else if (shot !== flight.replaces && onSamePath(shot, flight.shot)) {
      flight.shot = shot;
      flight.predicted = false;
    }
  }
}

/** @param {{shot: Shot, life: number}} flight @returns {Point} */
export function placeOfFlight({ shot, life }) {
  return { x: shot.x + shot.vx * (shot.life - life), y: shot.y + shot.vy * (shot.life - life) };
}

/** @param {Shot} shot @returns {Flight} */
function newFlight(shot) {
  return { shot, life: shot.life, firstLife: shot.life, predicted: false };
}

/** @param {Flight} flight @param {number} steps */
function fly(flight, steps) {
  const lag = flight.predicted ? 0 : flight.life - steps - flight.shot.life;
  if (lag > MAX_LAG || (steps > MAX_LAG && !flight.predicted)) flight.life = flight.shot.life;
  else flight.life = Math.max(flight.life - steps * clamp(1 + lag * CATCH_UP, 0, 2), 0);
}

/** @param {Shot} a @param {Shot} b */
function onSamePath(a, b) {
  const { x, y } = placeOfFlight({ shot: b, life: a.life });
  return a.x === x && a.y === y && a.vx === b.vx && a.vy === b.vy;
}
