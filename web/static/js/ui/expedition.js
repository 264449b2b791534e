// The lobby's way into a dungeon: alone, with the party, with friends by a code, or with strangers from the queue.

import { onAnyChange } from '../emitter.js';
import { DUNGEON, roomFor } from '../game/trip.js';
import { Unlocks } from '../game/unlocks.js';
import { fetchClears } from '../net/clears.js';
import { savedClears } from '../storage.js';
import { text } from '../text/language.js';
import { SAVE, ZONE } from '../wire/services.js';
import { Dialog } from './dialog.js';
import { byId, explain, make, part, setText } from './dom.js';
import { TripPicker } from './trippicker.js';

/** @import { Game } from '../game/game.js' */
/** @import { Queue } from '../net/queue.js' */
/** @import { Place } from '../wire/services.js' */
/** @import { Lobby } from './lobby.js' */

/** @typedef {keyof typeof words.ways} Way */

const words = text.expedition;
const REFUSALS = { ...text.openRefusals, bad_packet: words.notOffered, service_down: words.down, refused: words.down };

export class Expedition {
  #game;
  #queue;
  #lobby;
  #unlocks;
  #picker;
  #dialog;
  #ways = {
    party: this.#button('party'),
    alone: this.#button('alone'),
    friends: this.#button('friends'),
    strangers: this.#button('strangers'),
  };
  #note = Object.assign(part('p', 'expedition-note'), { className: 'outage', role: 'status' });
  #result = Object.assign(part('p', 'expedition-result'), { className: 'failed', role: 'alert' });
  #asking = false;
  /** @type {(Place & {way: Way}) | null} The room that has been opened, until the player is in it. */
  #awaited = null;

  /** @param {Game} game @param {Queue} queue @param {Lobby} lobby @param {(place: Place) => void} invite */
  constructor(game, queue, lobby, invite) {
    const { connection, charter, account, party, services } = game;
    this.#game = game;
    this.#queue = queue;
    this.#lobby = lobby;
    this.#unlocks = new Unlocks(game, savedClears, fetchClears);
    this.#picker = new TripPicker(this.#unlocks);
    const actions = make('div', 'actions', ...Object.values(this.#ways));
    byId('expedition').append(...this.#picker.elements, this.#note, this.#result, actions);
    this.#dialog = new Dialog('expedition');
    for (const id of ['open-dungeons-label', 'expedition-title']) setText(byId(id), words.title);
    setText(byId('expedition-intro'), words.intro);

    byId('open-dungeons').addEventListener('click', () => this.#open());
    onAnyChange([this.#unlocks, account, party, services], () => this.#dialog.isOpen && this.#show());
    // A login by token, or the save server, may come after the dialog has opened.
    connection.packets.on('account', () => this.#dialog.isOpen && this.#unlocks.refresh());
    services.on('back', (server) => server === SAVE && this.#dialog.isOpen && this.#unlocks.refresh());
    // Only the whole snapshot tells whether the run is still waiting.
    connection.packets.on('ready', () => {
      if (this.#awaited?.code === charter.code) {
        charter.holdRun();
        if (this.#awaited.way === 'friends') invite(this.#awaited);
      }
      this.#awaited = null;
    });
    followParty(game, lobby);
  }

  /** @param {Way} way */
  #button(way) {
    const button = Object.assign(part('button', `go-${way}`, words.ways[way]), { type: 'button' });
    button.addEventListener('click', () => (way === 'strangers' ? this.#findStrangers() : this.#openRoom(way)));
    return button;
  }

  get #usualWay() {
    return this.#game.party.leads ? this.#ways.party : this.#ways.alone;
  }

  #open() {
    setText(this.#result, '');
    this.#show();
    this.#dialog.open(this.#usualWay);
    if (!this.#game.services.down.has(SAVE)) this.#unlocks.refresh();
  }

  #show() {
    const { party, services } = this.#game;
    const follows = party.members.length > 0 && !party.leads;
    this.#picker.show();
    for (const button of Object.values(this.#ways)) button.className = button === this.#usualWay ? 'primary' : '';
    this.#ways.party.hidden = !party.leads;
    this.#ways.strangers.disabled = follows;
    setText(this.#note, services.down.has(ZONE) ? words.down : follows ? words.leaderFinds : '');
  }

  #findStrangers() {
    // A wait for another dungeon would otherwise go on.
    this.#queue.leave();
    this.#dialog.close();
    this.#lobby.findMatch(DUNGEON, this.#picker.trip);
  }

  /** @param {Way} way */
  async #openRoom(way) {
    if (this.#asking) return;
    this.#asking = true;
    setText(this.#result, '');
    this.#queue.leave();
    const answer = await this.#game.finder.open(roomFor(this.#picker.trip));
    this.#asking = false;
    // A room that nobody enters ends by itself.
    if (!this.#dialog.isOpen) return;
    if (answer.error) return setText(this.#result, explain(answer.error, REFUSALS));
    this.#dialog.close();
    this.#awaited = { ...answer.place, way };
    // The first gopher starts the run, so whoever waits for friends, or has yet to pick a job, only watches.
    // A party would start it anyway.
    const { party, session } = this.#game;
    const waits = way === 'alone' ? !session.job : way === 'friends' && !party.leads;
    this.#lobby.go(answer.place, waits ? 'watch' : 'play', way !== 'alone');
  }
}

/** A run does not wait, so a member who is taken there from the lobby plays at once. @param {Game} game @param {Lobby} lobby */
function followParty({ connection, session, charter, party }, lobby) {
  let destination = 0;
  party.on('notice', ({ event, room = 0 }) => {
    if (event === 'travel' && !party.leads && room !== session.room) destination = room;
  });
  connection.packets.on('ready', () => {
    const hasArrived = session.room === destination && charter.mode === DUNGEON;
    if (hasArrived && session.phase === 'watching') lobby.follow(session);
    destination = 0;
  });
}
