// The lines that the player has heard, and whom it has muted.

import { Emitter } from '../emitter.js';
import { PACKETS } from '../wire/packets.js';
import { CHAT } from '../wire/services.js';

/** @import { Line, Person, Scope } from '../wire/services.js' */
/** @import { Account } from './account.js' */
/** @import { Connection } from './connection.js' */
/** @import { Services } from './services.js' */

// Five times a room's history. Past this, the oldest line goes.
const MAX_LINES = 100;

/**
 * @typedef {object} ChatEvents
 * @property {void} change
 * @property {Line} said A line that has just been spoken.
 * @property {{code: string, message: string, unsent: string}} refused `unsent` is the line that did not get through, if any.
 */

/** @extends {Emitter<ChatEvents>} */
export class Chat extends Emitter {
  /** @type {Line[]} Oldest first. */
  lines = [];
  /** @type {Person[]} */
  muted = [];

  #connection;
  #lastSent = '';

  /** @param {Connection} connection @param {Account} account @param {Services} services */
  constructor(connection, account, services) {
    super();
    this.#connection = connection;
    const askForMutes = () => connection.send(CHAT, 'mutes', {});
    const askForHistory = () => connection.send(CHAT, 'history', {});

    const { packets } = connection;
    packets.on('said', (line) => this.#hear(line));
    packets.on('muted', ({ players }) => {
      this.muted = players ?? [];
      this.#keep(({ from }) => !this.isMuted(from));
    });
    packets.on('welcome', ({ room, resumed }) => {
      this.#keep((line) => line.room === room || line.scope === 'party' || line.scope === 'direct');
      askForMutes();
      // The room's past comes unasked to a newcomer, but not to a page that has been reloaded.
      if (resumed) askForHistory();
    });
    packets.on('error', ({ server, type, code, message }) => {
      if (server !== CHAT || type === PACKETS.mutes.type || type === PACKETS.history.type) return;
      this.emit('refused', { code, message, unsent: type === PACKETS.say.type ? this.#lastSent : '' });
    });
    account.on('switched', askForMutes);
    services.on('check', (server) => server === CHAT && askForMutes());
    services.on('back', (server) => server === CHAT && askForHistory());
  }

  /** @param {Scope} scope @param {string} text @param {string} [to] The player that a direct line is for. */
  say(scope, text, to) {
    this.#lastSent = text;
    this.#connection.send(CHAT, 'say', { scope, text, to });
  }

  /** @param {string} player */
  isMuted(player) {
    return this.muted.some((person) => person.player === player);
  }

  /** @param {string} player */
  toggleMute(player) {
    this.#connection.send(CHAT, this.isMuted(player) ? 'unmute' : 'mute', { player });
  }

  /** @param {Line} line */
  #hear(line) {
    if (this.lines.some(({ at }) => at === line.at)) return;
    this.lines = [...this.lines, line].sort((a, b) => a.at - b.at).slice(-MAX_LINES);
    this.emit('change');
    if (!line.past) this.emit('said', line);
  }

  /** @param {(line: Line) => boolean} wanted */
  #keep(wanted) {
    this.lines = this.lines.filter(wanted);
    this.emit('change');
  }
}
