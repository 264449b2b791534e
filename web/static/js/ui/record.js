import { language, text } from '../text/language.js';
import { accountBadge, make } from './dom.js';

/** @import { PlayerRecord } from '../net/relay.js' */

const NUMBERS = new Intl.NumberFormat(language);

/** @param {number} n */
export const formatNumber = (n) => NUMBERS.format(n);

/** A heading and the figures of an account. Given a name alone, the figures are dashes. @param {PlayerRecord | {name: string}} record */
export function recordOf(record) {
  /** @type {[string, (record: PlayerRecord) => string][]} */
  const figures = [
    [text.rank, ({ rank }) => formatNumber(rank)],
    [text.kills, ({ kills }) => formatNumber(kills)],
    [text.deaths, ({ deaths }) => formatNumber(deaths)],
    [text.killsPerDeath, ({ kills, deaths }) => (deaths > 0 ? (kills / deaths).toFixed(2) : '–')],
    [text.bestStreak, ({ bestStreak }) => formatNumber(bestStreak)],
    [text.shots, ({ shots }) => formatNumber(shots)],
    [text.hits, ({ hits }) => formatNumber(hits)],
    [
      text.timePlayed,
      ({ seconds }) => text.duration(Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60),
    ],
  ];
  const tiles = figures.map(([label, figure]) =>
    make('div', '', make('dt', '', label), make('dd', '', 'rank' in record ? figure(record) : '–')),
  );
  return [make('h2', 'who', make('bdi', 'name', record.name), accountBadge()), make('dl', 'figures', ...tiles)];
}
