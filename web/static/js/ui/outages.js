// Says what is unavailable while the save, chat or zone server is down: once in passing, and all the while where it is used.

import { text } from '../text/language.js';
import { CHAT, SAVE, ZONE } from '../wire/services.js';
import { byId, setText } from './dom.js';
import { flash } from './messages.js';

const PLACES = [
  { server: SAVE, words: text.outages.save, note: 'save-down', button: 'tab-account' },
  { server: CHAT, words: text.outages.chat, note: 'chat-down', button: 'open-chat' },
  { server: ZONE, words: text.outages.zone, note: 'zone-down', button: 'open-people' },
];

/** @param {import('../game/game.js').Game} game */
export function showOutages({ services }) {
  services.on('change', () => {
    for (const { server, words, note, button } of PLACES) {
      const down = services.down.has(server);
      setText(byId(note), down ? text.unavailable([words]) : '');
      byId(button).classList.toggle('down', down);
    }
    const missing = PLACES.filter(({ server }) => services.down.has(server)).map(({ words }) => words);
    flash('outage', missing.length > 0 ? text.unavailable(missing) : text.availableAgain);
  });
}
