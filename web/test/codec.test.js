import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decodeMessage, encodePacket, encodeRequest } from '../static/js/wire/codec.js';
import { PACKETS } from '../static/js/wire/packets.js';

const folder = new URL('../../proto/testdata/', import.meta.url);
const samples = readdirSync(folder)
  .filter((name) => /^samples.*\.json$/.test(name))
  .flatMap((name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8')));
const bytesOf = (hex) => Uint8Array.from(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
const decode = (bytes) => [...decodeMessage(bytes)];

for (const sample of samples.filter(({ error }) => !error)) {
  test(`sample: ${sample.name}`, () => {
    const bytes = bytesOf(sample.hex);
    const name = Object.keys(PACKETS).find((key) => PACKETS[key].type === sample.type);
    const fields = PACKETS[name].body === 'data' ? { data: bytesOf(sample.fields.data) } : sample.fields;
    const fromClient = sample.from === 'client';
    const decoded = decode(bytes.subarray(fromClient ? 2 : 0));
    assert.deepEqual(decoded, [{ name, fields }]);
    if (sample.decodeOnly) return;
    // These are the sample's fields, with a map's keys in the order of the bytes.
    const ordered = decoded[0].fields;
    assert.deepEqual(fromClient ? encodeRequest(sample.server, name, ordered) : encodePacket(name, ordered), bytes);
  });
}

// The page never reads a client's packets, so their bad samples are for the server alone.
for (const sample of samples.filter(({ error, from }) => error && from === 'server')) {
  test(`bad sample: ${sample.name}`, () => {
    assert.throws(() => decode(bytesOf(sample.hex)), { code: sample.error });
  });
}

test('every packet has a sample', () => {
  const unsampled = Object.keys(PACKETS).filter((name) => !samples.some(({ type }) => type === PACKETS[name].type));
  assert.deepEqual(unsampled, []);
});

test('a message holds many packets, and unknown types are skipped', () => {
  assert.deepEqual(decode(bytesOf('0025 0004 00000001  00f0 0003 010203  002a 0000')), [
    { name: 'tick', fields: { n: 1 } },
    { name: 'ready', fields: {} },
  ]);
});
