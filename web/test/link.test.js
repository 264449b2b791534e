import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linkToRoom, readLink } from '../static/js/link.js';

const LINKS = {
  '?name=Ann%20Lee&room=2': { name: 'Ann Lee', room: 2 },
  '?name=100%': { name: '100%' },
  '?name=%E3%82%B4%FF': { name: 'ゴ\ufffd' },
  '?name=+&room=': {},
  '?fbclid=x': {},
  '?room=%EF%BC%93': { room: 3 },
  '?room=0': { badRoom: '0' },
  '?room=1e1': { badRoom: '1e1' },
  '?room=65281': { badRoom: '65281' },
};

for (const [search, want] of Object.entries(LINKS)) {
  test(`reads ${search}`, () => assert.deepEqual(readLink(search), { name: '', room: 0, badRoom: '', ...want }));
}

test('a long name is cut between characters', () => {
  assert.equal(readLink(`?name=${'🐹'.repeat(5000)}`).name, '🐹'.repeat(96));
});

test('an invitation keeps the prefix and drops everything personal', () => {
  assert.equal(linkToRoom('https://ann:pw@example.com/war/?name=Ann#x', 3), 'https://example.com/war/?room=3');
});
