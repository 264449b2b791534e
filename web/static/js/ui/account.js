// The menu's page for registering, logging in, and looking after an account.

import { fetchRecord } from '../net/relay.js';
import { text } from '../text/language.js';
import { MAX_PASSWORD, MIN_PASSWORD, SAVE } from '../wire/services.js';
import { byId, byIdAs, explain, setText } from './dom.js';
import { notify } from './messages.js';
import { recordOf } from './record.js';

/** @import { Sent } from '../wire/packets.js' */
/** @import { SentToSave } from '../wire/services.js' */

/** @param {string} id */
const field = (id) => byIdAs(id, HTMLInputElement);

/** @param {import('../game/game.js').Game} game @param {import('./menu.js').Menu} menu */
export function offerAccount({ account, services, session }, menu) {
  const page = byId('page-account');
  const result = byId('account-result');
  const passwords = [...page.querySelectorAll('input')].filter(({ type }) => type === 'password');
  const reveal = field('show-password');
  const showPasswords = () => {
    for (const input of passwords) input.type = reveal.checked ? 'text' : 'password';
  };
  const wipePasswords = () => {
    for (const input of passwords) input.value = '';
    for (const details of page.querySelectorAll('details')) details.open = false;
    reveal.checked = false;
    showPasswords();
  };
  reveal.addEventListener('change', showPasswords);

  /** @param {string} message @param {boolean} [failed] */
  const report = (message, failed = false) => {
    setText(result, message);
    result.classList.toggle('failed', failed);
    if (message) result.scrollIntoView({ block: 'nearest' });
  };
  /** @template {keyof SentToSave} Name @param {Name} name @param {Sent[Name]} fields @param {string} success */
  const request = async (name, fields, success) => {
    if (page.ariaBusy === 'true') return;
    page.ariaBusy = 'true';
    report(text.working);
    const code = await account.request(name, fields);
    page.ariaBusy = 'false';
    if (code) return report(explain(text.accountRefusals, { code }), true);
    wipePasswords();
    report(success);
    // The form that had the focus is gone.
    if (menu.page === 'account') byId('tab-account').focus();
  };
  /** @param {string} password */
  const isGoodPassword = (password) => {
    const good = [...password].length >= MIN_PASSWORD && [...password].length <= MAX_PASSWORD;
    if (!good) report(text.accountRefusals.bad_password, true);
    return good;
  };
  /** @param {string} id @param {(button: HTMLElement | null) => void} act */
  const onSubmit = (id, act) =>
    byIdAs(id, HTMLFormElement).addEventListener('submit', (event) => {
      event.preventDefault();
      act(event.submitter);
    });

  onSubmit('login-form', (button) => {
    const credentials = { name: field('login-name').value.trim(), password: field('login-password').value };
    if (button?.id !== 'register') request('login', credentials, text.loggedIn);
    else if (isGoodPassword(credentials.password)) request('register', credentials, text.registered);
  });
  onSubmit('password-form', () => {
    const change = { password: field('old-password').value, newPassword: field('new-password').value };
    if (isGoodPassword(change.newPassword)) request('password', change, text.passwordChanged);
  });
  onSubmit('delete-form', () => request('unregister', { password: field('delete-password').value }, text.deleted));
  byId('logout').addEventListener('click', () => request('logout', {}, text.loggedOut));

  const show = async () => {
    const { name } = account;
    setText(byId('tab-account'), name ? text.account : text.logIn);
    if (menu.page !== 'account') return;
    byId('login-form').hidden = name !== '';
    byId('own-account').hidden = name === '';
    field('own-name').value = name;
    if (byId('own-record').dataset.name !== name)
      byId('own-record').replaceChildren(...(name ? recordOf({ name }) : []));
    byId('own-record').dataset.name = name;
    if (!name || services.down.has(SAVE)) return;
    const record = await fetchRecord(name);
    if (typeof record === 'object' && account.name === name) byId('own-record').replaceChildren(...recordOf(record));
  };
  account.on('change', show);
  account.on('expired', () => notify(text.loginExpired));
  services.on('back', (server) => server === SAVE && show());
  menu.on('closed', wipePasswords);
  menu.on('opened', (opened) => {
    if (opened !== 'account') return;
    field('login-name').value ||= session.name;
    report('');
    services.check(SAVE);
    show();
  });
  show();
}
