// The choice of a job: what each does, and who has it.

import { isGameKey } from '../../input/keyboard.js';
import { settings } from '../../storage.js';
import { text } from '../../text/language.js';
import { wordFor } from '../../text/lookup.js';
import { JOBS } from '../../wire/dungeon.js';
import { button, icon, make, redraw } from '../dom.js';
import { nameOf } from '../names.js';
import { abilityHelp, abilityIcon, abilityName, jobName } from './words.js';

/** @import { Game } from '../../game/game.js' */

/** @type {Record<string, string[]>} The room tells only those of the jobs that are taken. */
const ABILITIES = {
  guard: ['taunt', 'bulwark'],
  medic: ['heal', 'rally'],
  gunner: ['fury', 'grenade'],
  scout: ['snare', 'mark'],
};

/** @param {string} job */
function describe(job) {
  const abilities = ABILITIES[job].map((name) =>
    make('span', 'ability', abilityIcon(name), make('b', '', abilityName(name)), ' ', abilityHelp(name)),
  );
  return make('span', 'about', make('span', 'part', wordFor(text.dungeon.parts, job)), ...abilities);
}

/**
 * Where space is short, the style sheet shows only the chosen job's description, under the four buttons.
 * @param {Game} game
 * @param {() => boolean} takesKeys Whether the keys 1 to 4 choose just now.
 */
export function jobPicker({ world, session, names }, takesKeys) {
  /** @param {string} job */
  const choose = (job) => {
    settings.set('job', job);
    session.takeJob(job);
  };
  const cards = JOBS.map((job, index) => {
    const holders = make('span', 'holders');
    const card = button(
      `job ${job}`,
      make('span', 'title', icon(`job-${job}`), jobName(job), make('kbd', '', String(index + 1))),
      () => choose(job),
      'job',
    );
    card.append(describe(job), holders);
    return { job, card, holders };
  });
  const chosenJob = make('div', 'chosen');
  const element = make('div', 'jobs', ...cards.map(({ card }) => card), chosenJob);
  Object.assign(element, { role: 'group', ariaLabel: text.dungeon.pickJob });
  element.dataset.passing = '';

  addEventListener('keydown', (event) => {
    const [, digit] = /^(?:Digit|Numpad)([1-4])$/.exec(event.code) ?? [];
    if (digit && takesKeys() && isGameKey(event) && !event.repeat) choose(JOBS[Number(digit) - 1]);
  });

  const show = () => {
    if (!world.run || world.run.phase === 'playing') return;
    const chosen = session.job || world.hero?.job;
    /** @param {number} id */
    const jobOf = (id) => (id === world.id ? chosen : world.delve.heroes.get(id)?.job);
    // A run that waits has only bots, whose jobs would look taken.
    const party = world.run.phase === 'waiting' ? [] : [...world.gophers.values()];
    for (const { job, card, holders } of cards) {
      card.ariaPressed = String(job === chosen);
      const gophers = party.filter(({ id }) => jobOf(id) === job);
      redraw(
        holders,
        gophers.map((gopher) => nameOf(names, gopher, { gopher })),
      );
    }
    redraw(chosenJob, chosen && JOBS.includes(chosen) ? [describe(chosen)] : []);
  };
  session.on('change', show);
  for (const news of /** @type {const} */ (['round', 'roster'])) world.on(news, show);
  world.delve.on('hero', show);
  return element;
}
