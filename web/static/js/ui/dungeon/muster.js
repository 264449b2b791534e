// The screen before a run: the jobs, and the countdown.

import { nameGoal } from '../../game/trip.js';
import { returnKeys } from '../../input/focus.js';
import { text } from '../../text/language.js';
import { button, byId, make, part, setText } from '../dom.js';
import { jobPicker } from './jobs.js';
import { outfitLine } from './outfit.js';

/** @param {import('../../game/game.js').Game} game @param {import('../menu.js').Menu} menu */
export function showMuster(game, menu) {
  const { world, session, charter, clock } = game;
  const [title, count] = [make('p', 'hint'), part('p', 'run-count')];
  const start = button('start', text.expedition.start, () => charter.startRun(), 'primary');
  const header = make('header', '', make('div', '', make('h2', '', text.dungeon.pickJob), title), count, start);
  const panel = part('section', 'muster');
  panel.append(
    make(
      'div',
      'card',
      header,
      jobPicker(game, () => !panel.hidden),
      outfitLine(game, menu),
    ),
  );
  Object.assign(panel, { hidden: true, ariaLabel: text.dungeon.pickJob });
  count.role = 'timer';
  byId('lobby').before(panel);

  const show = () => {
    const { run, delve } = world;
    const focused = document.activeElement;
    panel.hidden = !session.live || (run?.phase !== 'waiting' && run?.phase !== 'countdown');
    // A run waits for its first gopher, so whoever watches may start it.
    start.hidden = run?.phase !== 'waiting';
    count.hidden = !start.hidden;
    if (panel.contains(focused) && focused?.closest('[hidden]')) returnKeys();
    if (!run || !delve.chamber) return;
    setText(title, nameGoal(delve.chamber));
    setText(count, text.dungeon.startsIn(Math.max(clock.seconds, 1)));
  };
  world.on('round', show);
  session.on('change', show);
  clock.on('second', show);
}
