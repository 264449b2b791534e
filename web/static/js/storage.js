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
        open().setItem(prefix + key, value);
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
