// What the player's room on demand is, and who runs it.

import { Emitter } from '../emitter.js';
import { DUNGEON, nameGoal } from '../game/trip.js';
import { text } from '../text/language.js';
import { wordFor } from '../text/lookup.js';
import { MATCH_MODES } from '../wire/services.js';

/** @import { World } from '../game/world.js' */
/** @import { Connection } from './connection.js' */
/** @import { Session } from './session.js' */

/**
 * @typedef {object} CharterEvents
 * @property {void} change
 * @property {void} arrived The player is in another room than before.
 * @property {void} inherited The room has passed from another player to this one.
 * @property {void} setOut The run that the player held has started.
 */

const NOBODY = { id: 0, player: '' };

/** @extends {Emitter<CharterEvents>} */
export class Charter extends Emitter {
  /** '' in a standing room. */
  code = '';
  /** A dungeon goes by its own name. */
  title = '';
  mode = '';
  /** Whether the queue has opened it. It has no owner then, and is named for its mode. */
  matchmade = false;
  unranked = false;
  owner = NOBODY;
  /** Whether the player is the owner. */
  owned = false;

  #session;
  #world;
  #holdsRun = false;

  /** @param {Connection} connection @param {World} world @param {Session} session */
  constructor({ packets }, world, session) {
    super();
    this.#session = session;
    this.#world = world;
    packets.on('welcome', (welcome) => this.#enter(welcome));
    session.on('vacated', () => this.#enter({}));
    world.on('round', ({ phase }) => this.#holdsRun && phase !== 'waiting' && this.startRun());
    packets.on('field', ({ matchmade }) => {
      if (!matchmade || this.matchmade) return;
      this.matchmade = true;
      this.title = text.matchTitle(wordFor(text.match.modes, this.mode));
      this.emit('change');
    });
    packets.on('chamber', (chamber) => {
      if (this.title === nameGoal(chamber)) return;
      this.title = nameGoal(chamber);
      this.emit('change');
    });
    packets.on('owner', (owner) => {
      const wasAnothers = this.owner.id !== 0 && !this.owned;
      this.owner = owner;
      this.owned = owner.id === world.id;
      this.emit('change');
      if (this.owned && wasAnothers) this.emit('inherited');
    });
  }

  /** Tells whether the player watches a dungeon's run that waits. If so, it goes along when another player starts that. */
  holdRun() {
    const waits = this.mode === DUNGEON && this.#session.phase === 'watching' && this.#world.round?.phase === 'waiting';
    this.#holdsRun ||= waits;
    return waits;
  }

  /** A run starts with its first gopher. */
  startRun() {
    this.#holdsRun = false;
    this.emit('setOut');
    if (this.#session.phase === 'watching') this.#session.play();
  }

  /** @param {string} player */
  remove(player) {
    this.#session.send('manage', { op: 'remove', player });
  }

  end() {
    this.#session.send('manage', { op: 'end' });
  }

  /** @param {Partial<import('../wire/packets.js').Welcome>} welcome */
  #enter({ code = '', title = '', mode = '', unranked = false }) {
    // A resume keeps the owner, so that a change during the gap is told.
    if (code === this.code) return;
    // No kill in a match reaches the leaderboard, so there that is no news.
    this.unranked = unranked && !MATCH_MODES.includes(mode);
    Object.assign(this, { code, title, mode, matchmade: false, owner: NOBODY, owned: false });
    this.#holdsRun = false;
    this.emit('change');
    this.emit('arrived');
  }
}
