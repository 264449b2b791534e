// The client library, with the test in the relay's place.

import FakeTimers from '@sinonjs/fake-timers';
import { start } from '../static/js/client/start.js';
import { decodeMessage, encodePacket } from '../static/js/wire/codec.js';
import { PACKETS } from '../static/js/wire/packets.js';

export const A = { room: 65279, code: 'K7QXW2M4', game: 'tag', mode: 'free' };
const PONG = { data: new Uint8Array(8) };

/** A client on mocked timers, whose relay is the test. */
export function dial(t, options = {}) {
  const clock = FakeTimers.install({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
  });
  t.after(() => clock.uninstall());
  t.mock.method(globalThis, 'fetch', async () => ({ status: 200 }));
  const sent = [];
  const relay = {
    clock,
    socket: null,
    say: (name, fields = {}) => relay.socket.onmessage({ data: encodePacket(name, fields).buffer }),
    refuse: (server, name, code) => relay.say('error', { code, message: code, server, type: PACKETS[name].type }),
    welcome(place, { state = {}, refusal, ...fields } = {}) {
      relay.say('welcome', { ...place, id: 1024, tick: 50, resume: 'token', resumed: false, ...fields });
      relay.say('state', state);
      if (refusal) relay.refuse(place.room, 'spawn', refusal);
      relay.say('ready');
    },
    sent,
    /** What has been asked about rooms since the last call. */
    heard: () => sent.splice(0).filter((line) => /^(open|locate|queue|join|leave|message) /.test(line)),
    async reconnect() {
      relay.socket.onclose();
      await clock.tickAsync(200);
      relay.socket.onopen();
      await clock.tickAsync(0);
    },
  };
  const send = (bytes) => {
    const [{ name, fields }] = decodeMessage(bytes.subarray(2));
    sent.push(`${name} ${fields.resume ?? fields.code ?? fields.game ?? fields.password ?? fields.token ?? ''}`);
    if (name === 'ping') Promise.resolve().then(() => relay.socket.onmessage && relay.say('pong', PONG));
  };
  const platform = {
    storage: () => null,
    page: '/games/tag/',
    advice: '',
    dial: () => (relay.socket = { send, close() {} }),
  };
  return { relay, connecting: start(platform, 'http://game.example', options) };
}

export async function connect(t, options) {
  const { relay, connecting } = dial(t, options);
  relay.socket.onopen();
  return { relay, client: await connecting };
}

/** Answers an open, and the join that follows. */
export async function arrive(relay, place, fields) {
  relay.say('opened', place);
  await relay.clock.tickAsync(0);
  relay.welcome(place, fields);
}

/** In room A. `news` has the room's errors and its end. */
export async function enter(t, options) {
  const { relay, client } = await connect(t, options);
  const opening = client.open({ game: 'tag' });
  await arrive(relay, A, { state: { n: 0 } });
  const [room, news] = [await opening, []];
  room.on('error', ({ code }) => news.push(code));
  room.on('ended', (reason) => news.push(reason));
  await relay.clock.tickAsync(0);
  relay.heard();
  return { relay, client, room, news };
}
