import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/client.js';
import { startDisplay } from '../support/display.js';
import { chromiumFlags, servePage } from '../support/forms.js';

const page = `<title>Clicks</title>
<button style="width: 90vw" onclick="fetch('/', { method: 'POST', body: event.detail })">Press</button>`;
/** Clicks closer together than Chromium's 500 ms would go on counting. */
const betweenMs = 600;

test('Chromium counts every double and triple click as one', async () => {
  const display = await startDisplay({ size: '800x600' });
  onTestFinished(display.stop);
  const agent = await connect({ env: display.env });
  onTestFinished(agent.close);
  const counts: number[] = [];
  const { url, close } = await servePage(page, (body) => counts.push(Number(body)));
  onTestFinished(close);
  await agent.call('launch_app', {
    app: 'chromium',
    args: [...chromiumFlags(display), `--app=${url}`],
    timeoutMs: 45_000,
  });
  const { element } = await agent.call('wait_for_element', { title: 'Clicks', name: 'Press', timeoutMs: 45_000 });

  for (const count of [2, 3, 2, 3, 2]) {
    counts.length = 0;
    await agent.call('click_element_by_id', { id: element.id, count, observe: 'none' });
    await expect.poll(() => counts.toSorted()).toEqual([1, 2, 3].slice(0, count));
    await sleep(betweenMs);
  }
});
