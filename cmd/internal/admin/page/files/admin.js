// A login link has its code in the fragment. It is only filled in, so that a link's preview cannot use it up.
function takeCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  const field = document.getElementById('code');
  if (code && field) {
    field.value = code;
    history.replaceState(null, '', location.pathname);
  }
}
takeCode();
addEventListener('hashchange', takeCode);

// A mute needs an end.
addEventListener('change', ({ target }) => {
  const mute = target.name === 'for' && target.form.querySelector('[formaction$="/mute"]');
  if (mute) mute.disabled = target.value === '';
});

// A refused form comes back as it was filled in, under the reason. Its hidden fields tell it from the others of a list.
function refill(failure) {
  const { act, sent } = failure.dataset;
  const values = new URLSearchParams(sent);
  const isAsSent = ({ name, value }) => name === 'back' || values.get(name) === value;
  const form = [...document.querySelectorAll(`[action="${act}"], [formaction="${act}"]`)]
    .map((element) => element.closest('form'))
    .find((one) => [...one.querySelectorAll('[type=hidden]')].every(isAsSent));
  const fields = form?.querySelectorAll('input:not([type=hidden]), select');
  if (!fields?.length) return;
  for (const field of fields) {
    if (field.type === 'checkbox') field.checked = values.has(field.name);
    else field.value = values.get(field.name) ?? '';
    field.dispatchEvent(new Event('change', { bubbles: true }));
    field.closest('details')?.setAttribute('open', '');
  }
  form.before(failure);
  failure.scrollIntoView();
}
const failure = document.getElementById('failure');
if (failure) refill(failure);

// An act can take seconds, and a second tap must not repeat it.
addEventListener('submit', (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  else if (event.target.method === 'post') event.target.ariaBusy = 'true';
});
addEventListener('pageshow', () => {
  for (const form of document.forms) form.ariaBusy = null;
});
