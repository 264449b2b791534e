// The menu's page with the leaderboard, and any account's record.

import { fetchLeaderboard, fetchRecord } from '../net/relay.js';
import { text } from '../text/language.js';
import { SAVE } from '../wire/services.js';
import { button, byId, byIdAs, make, redraw, setText } from './dom.js';
import { Pager } from './pager.js';
import { formatNumber, recordOf } from './record.js';

/** @import { PlayerRecord } from '../net/relay.js' */

const PAGE_SIZE = 10;
// Rooms report about once a second; nobody needs a ranking fresher than this.
const REFRESH_MS = 3000;

/** @param {import('../game/game.js').Game} game @param {import('./menu.js').Menu} menu */
export function showLeaderboard({ account, services }, menu) {
  const status = byId('ranking-status');
  const pager = new Pager(byId('ranking-pager'), PAGE_SIZE, () => load());
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let refresh;
  let requests = 0;

  /** @param {PlayerRecord | null} record Null goes back to the list. */
  const showRecord = (record) => {
    byId('ranking-list').hidden = record !== null;
    byId('ranking-record').hidden = record === null;
    byId('record').replaceChildren(...(record ? recordOf(record) : []));
    setText(byId('find-result'), '');
    byId(record ? 'record-back' : 'tab-ranking').focus();
  };

  /** @type {PlayerRecord[]} */
  let records = [];
  /** @param {PlayerRecord} record @param {number} index */
  const row = ({ rank, name, kills, deaths, bestStreak }, index) => {
    const link = button(`record ${name}`, make('bdi', 'name', name), () => showRecord(records[index]), 'link');
    const cells = [formatNumber(rank), link, ...[kills, deaths, bestStreak].map(formatNumber)];
    return make('tr', name === account.name ? 'own' : '', ...cells.map((cell) => make('td', '', cell)));
  };

  const load = async () => {
    clearTimeout(refresh);
    if (menu.page !== 'ranking') return;
    const request = ++requests;
    const page = services.down.has(SAVE) ? 'down' : await fetchLeaderboard(pager.offset, PAGE_SIZE);
    if (request !== requests) return;
    refresh = setTimeout(load, REFRESH_MS);
    if (typeof page === 'string') return setText(status, text.rankingDown);
    records = page.players ?? [];
    setText(status, records.length === 0 ? text.rankingEmpty : '');
    byId('ranking').hidden = records.length === 0;
    redraw(byId('ranking-rows'), records.map(row));
    pager.show(records.length, page.more);
  };

  byId('find-form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const name = byIdAs('find-name', HTMLInputElement).value.trim();
    if (!name) return;
    const record = await fetchRecord(name);
    if (typeof record === 'object') showRecord(record);
    else setText(byId('find-result'), record === 'missing' ? text.noSuchPlayer : text.rankingDown);
  });
  byId('record-back').addEventListener('click', () => showRecord(null));
  services.on('back', (server) => server === SAVE && load());
  menu.on('opened', (page) => {
    if (page !== 'ranking') return;
    showRecord(null);
    load();
  });
}
