import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/client.js';
import { startDisplay } from '../support/display.js';
import { pythonFor } from '../support/python.js';

const program = `
import gi
gi.require_version('Gtk', '4.0')
from gi.repository import GLib, Gtk
Gtk.init()
rows = Gtk.ListBox()
for text, role in ('Theme', 'LIST_ITEM'), ('Number of decimals', 'PRESENTATION'), ('Language', 'LIST_ITEM'):
    label = Gtk.Label(label=text, height_request=50)
    rows.append(Gtk.ListBoxRow(child=label, accessible_role=getattr(Gtk.AccessibleRole, role)))
Gtk.Window(title='Settings', child=rows, default_width=300, default_height=400).present()
GLib.MainLoop().run()`;

test('a row that GTK 4 leaves out of its list is noted, and read by OCR', async () => {
  const display = await startDisplay({ size: '800x600' });
  onTestFinished(display.stop);
  const agent = await connect({ env: display.env });
  onTestFinished(agent.close);
  display.start(pythonFor('gtk4'), ['-c', program]);
  await agent.call('wait_for_element', { title: 'Settings', name: 'Language', timeoutMs: 45_000 });

  expect((await agent.call('list_ui_elements', { title: 'Settings' })).note).toMatch(
    /area \S+ \d+x5\d exposes no elements/,
  );
  const reading = async () => (await agent.call('read_window_text', { title: 'Settings' })).text;
  await expect.poll(reading).toMatch(/Theme\s+Number of decimals\s+Language/);
});

const places = `
import sys
from PyQt5.QtCore import QSize, Qt
from PyQt5.QtWidgets import QApplication, QListWidget, QStyledItemDelegate
headings = {0: 'Devices', 2: 'Remote'}
class Sections(QStyledItemDelegate):
    def sizeHint(self, option, index):
        return QSize(200, 56 if index.row() in headings else 28)
    def paint(self, painter, option, index):
        inner = option.rect.adjusted(8, 6, 0, -6)
        painter.drawText(inner, Qt.AlignTop, headings.get(index.row(), ''))
        painter.drawText(inner, Qt.AlignBottom, index.data())
app = QApplication(sys.argv)
places = QListWidget(windowTitle='Places')
places.addItems(['Camera', 'Printer', 'Network'])
places.setItemDelegate(Sections(places))
places.show()
app.exec()`;

test('the headings that a Qt list draws into its rows are noted, and read by OCR', async () => {
  const display = await startDisplay({ size: '800x600' });
  onTestFinished(display.stop);
  const agent = await connect({ env: display.env });
  onTestFinished(agent.close);
  await agent.call('launch_app', { app: '/usr/bin/python3', args: ['-c', places], timeoutMs: 45_000 });
  await agent.call('wait_for_element', { title: 'Places', name: 'Network', timeoutMs: 45_000 });

  expect((await agent.call('list_ui_elements', { title: 'Places' })).note).toMatch(
    /area \S+ \d+x56 exposes no elements/,
  );
  const words = async () => (await agent.call('read_window_text', { title: 'Places' })).text.split(/\s+/);
  await expect.poll(words).toEqual(['Devices', 'Camera', 'Printer', 'Remote', 'Network']);
});
