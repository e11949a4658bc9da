import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/client.js';
import { startDisplay } from '../support/display.js';

/** A splash screen that does not say so, and then a menu bar so tight that OCR reads it as one line. */
const source = `import javax.swing.*;
class Painter {
  public static void main(String[] args) throws Exception {
    JWindow splash = new JWindow();
    splash.add(new JLabel("Loading brushes"));
    splash.setSize(300, 200);
    splash.setVisible(true);
    Thread.sleep(3000);
    JFrame frame = new JFrame("Painter");
    frame.setJMenuBar(new JMenuBar());
    for (String name : "File Edit Color Font Debug".split(" "))
      frame.getJMenuBar().add(new JMenu(name)).add("Choose").addActionListener(event -> frame.setTitle(name));
    frame.setSize(500, 300);
    frame.setVisible(true);
    splash.dispose();
  }
}`;

test.for(['launch_app', 'background_launch'])(
  '%s gives a Java program its bridge, behind a start script',
  async (tool) => {
    const display = await startDisplay({ size: '1024x768' });
    onTestFinished(display.stop);
    const agent = await connect({ env: display.env });
    onTestFinished(agent.close);
    const [file, script] = [join(display.folder, 'Painter.java'), join(display.folder, 'painter')];
    writeFileSync(file, source);
    writeFileSync(script, `#!/bin/sh\nexec java -Duser.home="$HOME" ${file}\n`, { mode: 0o755 });
    const { desktop } = tool === 'background_launch' ? await agent.call('background_start') : { desktop: undefined };
    const step = async (tool: string, args: object) =>
      (await agent.call('run_steps', { desktop, steps: [{ tool, args }] })).results[0].value;

    const { window } = await agent.call(tool, { app: script, timeoutMs: 45_000 });
    expect(window.title).toBe('Painter');
    await step('wait_for_element', { hwnd: window.hwnd, name: 'Color', role: 'menuitem', timeoutMs: 30_000 });
    await step('select_menu_item', { hwnd: window.hwnd, path: ['Color', 'Choose'] });
    await expect.poll(async () => (await step('list_visible_windows', {})).windows).toMatchObject([{ title: 'Color' }]);
  },
);
