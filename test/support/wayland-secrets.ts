// What a denied program copied, and other workspaces, on a Wayland desktop.
import { expect, test } from 'vitest';
import { anotherAgent, exactPictures, focusedProbe, openForm, type Scene } from './wayland-cases.js';

/** `moveAway` sends the focused window to another workspace, as its user would. */
export function secretCases(scene: Scene, moveAway: () => Promise<unknown>) {
  test('what a denied program copied is neither read nor pasted', async () => {
    const form = await openForm(scene, 'gtk3');
    await scene.agent.call('type_into_element', { hwnd: form.hwnd, name: 'Name', role: 'textbox', text: 'kept' });
    const guarded = await anotherAgent(scene, [...exactPictures, '--deny-app', 'probe']);
    await guarded.call('clipboard_set', { text: 'before' });
    const probe = await focusedProbe(scene);
    await scene.agent.call('type_text', { text: 'IBAN 4711' });
    for (const key of ['ctrl+a', 'ctrl+c']) await scene.agent.call('press_key', { key });
    await expect.poll(async () => (await scene.agent.call('clipboard_get')).text).toBe('IBAN 4711');

    const late = await anotherAgent(scene, [...exactPictures, '--deny-app', 'probe']);
    for (const agent of [guarded, late]) expect((await agent.attempt('clipboard_get')).text).not.toContain('4711');
    expect((await guarded.refusal('press_key', { hwnd: form.hwnd, key: 'ctrl+v' })).code).toBe('app_denied');
    const [{ id }] = (await guarded.call('list_ui_elements', { hwnd: form.hwnd, name: 'Name', role: 'textbox' }))
      .elements;
    expect((await guarded.refusal('click_element_by_id', { id, button: 'middle' })).code).toBe('app_denied');
    await probe.close();
    expect((await guarded.attempt('clipboard_get')).text).not.toContain('4711');
    expect(form.received().name).toBe('kept');

    for (const key of ['ctrl+a', 'ctrl+c']) await guarded.call('press_key', { hwnd: form.hwnd, key });
    await expect.poll(async () => (await guarded.call('clipboard_get')).text).toBe('kept');
  });

  test('a window on another workspace is listed on request, and activated', async () => {
    const { window } = await focusedProbe(scene, 'away');
    const find = async (args = {}) =>
      (await scene.agent.call('list_visible_windows', args)).windows.find(({ hwnd }) => hwnd === window.hwnd);
    await moveAway();
    await expect.poll(find).toBeUndefined();
    expect(await find({ allWorkspaces: true })).toMatchObject({ title: 'away', otherWorkspace: true });
    expect((await scene.agent.call('activate_window', { title: 'away' })).window).toMatchObject({ active: true });
  });
}
