// Writing a line. While the box is open, neither keys nor pointer reach the game.

import { onAnyChange } from '../emitter.js';
import { isGameKey } from '../input/keyboard.js';
import { text } from '../text/language.js';
import { CHAT, MAX_LINE } from '../wire/services.js';
import { showChatLog } from './chatlog.js';
import { byId, byIdAs, explain, focusArena, isolate, isTouch, redraw, setText } from './dom.js';
import { notify } from './messages.js';

/** @import { Game } from '../game/game.js' */
/** @import { Person, Scope } from '../wire/services.js' */

// Safari ends a composition before the Enter that confirms it, and marks that key only by this code.
const COMPOSING_KEY_CODE = 229;
// The counter shows when so few characters are left.
const COUNT_FROM = 40;

export class ChatBox {
  #game;
  #panel = byId('chat');
  #input = byIdAs('chat-input', HTMLInputElement);
  #choice = byIdAs('chat-scope', HTMLSelectElement);
  /** @type {Scope} */
  #scope = 'room';
  /** @type {Person | null} Whom a direct line goes to. */
  #partner = null;

  /** @param {Game} game @param {import('./menu.js').Menu} menu */
  constructor(game, menu) {
    const { chat, party, services, account } = game;
    this.#game = game;
    showChatLog(game, (person) => this.open(person));
    onAnyChange([chat, party, services], () => this.#show());
    chat.on('said', ({ scope, from, name }) => {
      // A stranger's line must not redirect one that is being written.
      if (scope === 'direct' && from !== account.player && this.#scope !== 'direct')
        this.#partner = { player: from, name };
    });
    chat.on('refused', (refusal) => {
      this.#input.value ||= refusal.unsent;
      this.#complain(explain(text.socialRefusals, refusal));
    });
    menu.on('opened', () => this.#setOpen(false));

    addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || !isGameKey(event) || event.repeat || menu.page) return;
      event.preventDefault();
      this.open();
    });
    byId('open-chat').addEventListener('click', () => {
      menu.close();
      if (this.#isOpen) this.#close();
      else this.open();
    });
    this.#panel.addEventListener('keydown', (event) => this.#press(event));
    this.#input.addEventListener('input', () => this.#complain(''));
    this.#choice.addEventListener('change', () => this.#choose(this.#choice.value));
    byId('chat-send').addEventListener('click', () => this.#send());
    byId('chat-mute').addEventListener('click', () => this.#partner && chat.toggleMute(this.#partner.player));
    for (const id of ['chat-close', 'chat-backdrop']) byId(id).addEventListener('click', () => this.#close());
  }

  /** @param {Person} [partner] Starts a direct line. */
  open(partner) {
    if (partner) [this.#scope, this.#partner] = ['direct', partner];
    if (!this.#isOpen) this.#game.services.check(CHAT);
    this.#setOpen(true);
    this.#complain('');
    this.#input.focus({ preventScroll: true });
  }

  get #isOpen() {
    return this.#panel.classList.contains('open');
  }

  /** Characters that the line may still have; negative if it is too long. */
  get #spare() {
    return MAX_LINE - [...this.#input.value.replace(/\p{Cc}/gu, '')].length;
  }

  #close() {
    this.#setOpen(false);
    focusArena();
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#panel.classList.toggle('open', open);
    byId('chat-form').hidden = byId('chat-backdrop').hidden = !open;
    byId('open-chat').ariaExpanded = String(open);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.#isOpen) return;
    event.stopPropagation();
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
    if (event.key === 'Escape') this.#close();
    if (event.target !== this.#input || event.repeat) return;
    if (event.key === 'Enter') this.#send();
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    const { options, selectedIndex } = this.#choice;
    this.#choose(
      options[(selectedIndex + (event.key === 'ArrowDown' ? 1 : options.length - 1)) % options.length].value,
    );
  }

  /** @param {string} scope */
  #choose(scope) {
    this.#scope = /** @type {Scope} */ (scope);
    this.#complain('');
  }

  #send() {
    const { chat, session, services } = this.#game;
    const line = this.#input.value;
    if (!line.trim()) return this.#close();
    const obstacle =
      (this.#spare < 0 && text.socialRefusals.too_long) ||
      (!session.live && text.socialRefusals.not_joined) ||
      (services.down.has(CHAT) && text.socialRefusals.service_down) ||
      (this.#scope === 'range' && !this.#game.world.me && text.watcherHasNoRange);
    if (obstacle) return this.#complain(obstacle);
    chat.say(this.#scope, line, this.#scope === 'direct' ? this.#partner?.player : undefined);
    this.#input.value = '';
    // Opening it again costs a phone's user two taps and a wait for the keyboard.
    if (isTouch()) this.open();
    else this.#close();
  }

  /** @param {string} reason '' takes the last one away. */
  #complain(reason) {
    if (reason && !this.#isOpen) notify(reason);
    setText(byId('chat-result'), reason);
    this.#show();
  }

  #show() {
    if (!this.#isOpen) return;
    const { chat, party } = this.#game;
    const partner = this.#partner;
    const options = [new Option(text.scopes.room, 'room'), new Option(text.scopes.range, 'range')];
    // A party that ends must not turn a line for it into one for the whole room.
    if (party.members.length > 0 || this.#scope === 'party') options.push(new Option(text.scopes.party, 'party'));
    if (partner) options.push(new Option(text.toPlayer(isolate(partner.name)), 'direct'));
    redraw(this.#choice, options);
    this.#choice.value = this.#panel.dataset.scope = this.#scope;

    byId('chat-mute').hidden = this.#scope !== 'direct';
    setText(byId('chat-mute'), partner && chat.isMuted(partner.player) ? text.unmutePlayer : text.mutePlayer);
    setText(byId('chat-count'), this.#spare <= COUNT_FROM ? String(this.#spare) : '');
    byId('chat-count').classList.toggle('failed', this.#spare < 0);
  }
}
