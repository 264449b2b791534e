// The party during a fight: its members and their rooms, invitations, and its news.

import { onShortcut } from '../input/keyboard.js';
import { text } from '../text/language.js';
import { accountBadge, byId, explain, focusArena, icon, isolate, make, redraw } from './dom.js';
import { notify } from './messages.js';

/** @import { Game } from '../game/game.js' */
/** @import { Member } from '../wire/services.js' */

/** @param {Game['party']} party @param {Member} member */
export const roleOf = ({ leader }, { player }) =>
  player === leader ? icon('leader', text.leader) : icon('party', text.partyMember);

/** @param {Member} member */
export const whereaboutsOf = ({ room, away }) => (away || !room ? text.away : text.room(room));

/** @param {Game} game */
export function showParty(game) {
  const { party } = game;
  party.on('change', () => {
    const rows = party.members.map((member) => {
      const who = [roleOf(party, member), make('bdi', 'name', member.name), member.account && accountBadge()];
      return make('li', member.away ? 'away' : '', ...who, make('span', 'place', whereaboutsOf(member)));
    });
    redraw(byId('mates'), rows);
    byId('mates').hidden = rows.length === 0;
  });
  showInvitation(game);
  tellNews(game);
}

/** One at a time, oldest first. @param {Game} game */
function showInvitation({ party }) {
  const oldest = () => [...party.invitations.values()][0];
  party.on('change', () => {
    const invitation = oldest();
    byId('invitation').hidden = !invitation;
    if (!invitation) return;
    const { name, account } = invitation;
    redraw(byId('invitation-text'), [make('span', '', account && accountBadge(), text.invitedBy(isolate(name)))]);
  });
  for (const [op, key] of /** @type {const} */ ([
    ['accept', 'y'],
    ['decline', 'n'],
  ])) {
    const answer = () => oldest() && party.ask(op, oldest().player);
    onShortcut(key, answer);
    byId(op).addEventListener('click', () => {
      answer();
      focusArena();
    });
  }
}

/** @param {Game} game */
function tellNews({ party, account }) {
  party.on('notice', ({ event, player, name, room = 0 }) => {
    const words = new Map(Object.entries(text.partyNews)).get(event);
    if (words && player !== account.player) notify(words(isolate(name), room));
  });
  party.on('stranded', (room) => notify(text.cannotJoin(room)));
  party.on('refused', (error) => {
    // An outage has a message of its own.
    if (error.code !== 'service_down') notify(explain(text.socialRefusals, error));
  });
}
