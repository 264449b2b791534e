// The lobby: the name, the rooms, play or watch. The room behind it goes on.

import { settings } from '../storage.js';
import { text } from '../text/language.js';
import { byId, byIdAs, focusArena, make, setText } from './dom.js';
import { notify } from './messages.js';

/** @import { Game } from '../game/game.js' */
/** @import { RoomInfo } from '../wire/packets.js' */

export class Lobby {
  #session;
  #panel = byId('lobby');
  #name = byIdAs('name', HTMLInputElement);
  #list = byId('rooms');
  /** @type {Map<number, ReturnType<typeof roomChoice>>} */
  #choices = new Map();
  /** The room that the player has marked; 0 follows the session's. */
  #picked = 0;

  /** @param {Game} game */
  constructor({ session, connection }) {
    this.#session = session;
    session.on('change', () => this.#show());
    session.on('joinFailed', () => this.open());
    this.#list.addEventListener('change', ({ target }) => {
      if (target instanceof HTMLInputElement) this.#picked = Number(target.value);
      this.#show();
    });
    byId('lobby-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#play();
    });
    byId('watch').addEventListener('click', () => {
      session.watch(this.#room);
      this.close();
    });
    byId('open-lobby').addEventListener('click', () => this.#toggle());
    addEventListener('keydown', ({ key, isComposing, repeat }) => {
      if (key === 'Escape' && !isComposing && !repeat && !document.querySelector('dialog[open]')) this.#toggle();
    });
    // A pong comes every second, which is often enough for the counts.
    connection.on('roundTrip', () => {
      if (this.isOpen || !session.room) session.askForRooms();
    });
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  open() {
    this.#picked = 0;
    this.#name.value = this.#session.name;
    this.#setOpen(true);
    this.#session.askForRooms();
    this.#show();
    // On a phone, a focused field would bring up the keyboard over the lobby.
    const wantsTyping = !this.#name.value && !document.body.classList.contains('touch');
    (wantsTyping ? this.#name : byId('play')).focus({ preventScroll: true });
  }

  close() {
    if (!this.isOpen) return;
    this.#takeName();
    this.#setOpen(false);
    focusArena();
  }

  get #room() {
    return this.#picked || this.#session.room;
  }

  #toggle() {
    if (this.isOpen) this.close();
    else this.open();
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#panel.hidden = !open;
    byId('arena').inert = open;
    byId('open-lobby').ariaExpanded = String(open);
    document.body.classList.toggle('in-lobby', open);
  }

  #takeName() {
    this.#session.name = this.#name.value.trim();
    settings.set('name', this.#session.name);
  }

  #play() {
    if (this.#staysInFight() && this.#name.value.trim() !== this.#session.name) notify(text.nameLater);
    this.close();
    this.#session.play(this.#room);
  }

  #staysInFight() {
    return this.#session.phase === 'alive' && this.#room === this.#session.room;
  }

  #show() {
    if (!this.isOpen) return;
    const { rooms } = this.#session;
    // Rebuilding the list would take the keyboard's focus, so that happens only when rooms come or go.
    if (rooms.map(({ id }) => id).join() !== [...this.#choices.keys()].join()) {
      this.#choices = new Map(rooms.map(({ id }) => [id, roomChoice(id)]));
      this.#list.replaceChildren(...[...this.#choices.values()].map(({ label }) => label));
    }
    for (const room of rooms) this.#choices.get(room.id)?.update(room, room.id === this.#room);
    setText(byId('play'), this.#staysInFight() ? text.back : text.play);
  }
}

/** @param {number} id */
function roomChoice(id) {
  const radio = Object.assign(make('input', ''), { type: 'radio', name: 'room', value: String(id) });
  const count = make('span', 'count');
  const label = make('label', 'room', radio, make('strong', '', text.room(id)), count);
  return {
    label,
    /** @param {RoomInfo} room @param {boolean} picked */
    update({ up, players, capacity }, picked) {
      const full = players >= capacity ? ` (${text.roomIsFull})` : '';
      setText(count, up ? text.headCount(players) + full : text.roomIsDown);
      label.dataset.state = !up ? 'down' : players > 0 ? 'busy' : 'empty';
      radio.checked = picked;
    },
  };
}
