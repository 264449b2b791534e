// What the page remembers. A browser may refuse storage; the page then works and forgets.

/** @param {() => Storage} open */
function shelf(open) {
  // Two servers under different prefixes of one host share their storage.
  const prefix = `gopherwar${new URL('.', location.href).pathname}`;
  return {
    /** @param {string} key */
    get(key) {
      try {
        return open().getItem(prefix + key) ?? '';
      } catch {
        return '';
      }
    },
    /** @param {string} key @param {string} value */
    set(key, value) {
      try {
        if (value) open().setItem(prefix + key, value);
        else open().removeItem(prefix + key);
      } catch {
        // Nothing that is remembered is needed to play.
      }
    },
  };
}

/** Kept until the player clears it. */
export const settings = shelf(() => localStorage);
/** Kept through a reload, for this tab alone. */
export const tab = shelf(() => sessionStorage);

/**
 * The login's token. All tabs share it, but for one that has been opened as a guest.
 * @type {import('./net/account.js').TokenStore}
 */
export const savedLogin = {
  read: () => (tab.get('guest') ? '' : settings.get('login')),
  save(token) {
    tab.set('guest', '');
    settings.set('login', token);
  },
  forget(token) {
    // Another tab may have saved a newer one.
    if (settings.get('login') === token) settings.set('login', '');
  },
};
