// The mirror of what skills add to a room: the items that lie in it, and the effects on its gophers.

import { Emitter } from '../emitter.js';
import { STEP_MS } from '../wire/packets.js';

/** @import { Gopher, Heard, Item } from '../wire/packets.js' */
/** @import { World } from './world.js' */

/**
 * @typedef {{id: number, skill: number, endsAt: number}} Effect `endsAt` is only for drawing; the room says when it is over.
 * @typedef {object} GroundEvents
 * @property {{item: Item, by: Gopher}} taken
 * @property {{user: Gopher, skill: number, target: Gopher}} used
 * @property {{gopher: Gopher, skill: number, early: boolean}} ended
 */

// An effect that ends with more time left than this was cut short, and did not just meet a late packet.
const EARLY_MS = 120;

/** @param {number} id @param {number} skill */
const effectKey = (id, skill) => id * 256 + skill;

/** @extends {Emitter<GroundEvents>} */
export class Ground extends Emitter {
  /** @type {Map<number, Item>} */
  items = new Map();
  /** @type {Map<number, Effect>} */
  effects = new Map();

  /** @param {Emitter<Heard>} packets @param {World} world */
  constructor(packets, world) {
    super();
    world.on('reset', () => {
      this.items.clear();
      this.effects.clear();
    });
    packets.on('items', ({ records }) => {
      for (const item of records) this.items.set(item.id, item);
    });
    packets.on('taken', ({ records }) => {
      for (const record of records) {
        const [item, by] = [this.items.get(record.item), world.gophers.get(record.by)];
        this.items.delete(record.item);
        if (item && by) this.emit('taken', { item, by });
      }
    });
    packets.on('used', ({ records }) => {
      for (const record of records) {
        const [user, target] = [world.gophers.get(record.id), world.gophers.get(record.target)];
        if (user && target) this.emit('used', { user, skill: record.skill, target });
      }
    });
    packets.on('effect', ({ records }) => {
      for (const { id, skill, steps } of records) {
        const [gopher, old, now] = [world.gophers.get(id), this.effectOn(id, skill), performance.now()];
        if (steps > 0) this.effects.set(effectKey(id, skill), { id, skill, endsAt: now + steps * STEP_MS });
        else this.effects.delete(effectKey(id, skill));
        if (steps === 0 && gopher && old) this.emit('ended', { gopher, skill, early: old.endsAt - now > EARLY_MS });
      }
    });
    packets.on('left', () => {
      for (const [key, { id }] of this.effects) if (!world.gophers.has(id)) this.effects.delete(key);
    });
  }

  /** @param {number} id @param {number} skill */
  effectOn(id, skill) {
    return this.effects.get(effectKey(id, skill));
  }
}
