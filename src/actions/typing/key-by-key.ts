// Typing one key at a time, for a page that moves the focus or the caret after each.
import { GlasshandError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { timeLimits } from '../../base/time-limits.js';
import { poll } from '../../base/wait.js';
import type { UiNode } from '../../desktop/elements.js';
import type { Keyboard } from '../../safety/keyboard.js';
import type { ControlCall } from '../call.js';
import { FieldWatch } from './field-watch.js';
import { letters } from './read-back.js';

export class KeyByKey {
  private keyEffectMs: number = timeLimits.keyEffect;
  /** The fields that had the focus before a key of this run. */
  private visited: UiNode[] = [];

  constructor(
    private readonly call: ControlCall,
    private readonly keyboard: Keyboard,
  ) {}

  async type(run: string, pauseMs: number): Promise<void> {
    this.visited = [];
    for (const { segment } of new Intl.Segmenter().segment(run)) {
      if ((await this.sendKey(segment)) === 'lost') {
        this.keyboard.delivered -= [...segment].length;
        await this.sendKey(segment);
      }
      await this.keyboard.pause(pauseMs);
    }
    const [first, last] = [this.visited[0], this.visited.at(-1)];
    if (first && last && first.ref !== last.ref) await this.checkBoxes(run, first, last);
  }

  /** Where the field can be read, returns once the key has had its effect. */
  private async sendKey(character: string): Promise<'lost' | undefined> {
    const { call, keyboard } = this;
    const field = await this.focused();
    const before = await field?.state();
    await keyboard.type(character);
    await keyboard.settle();
    if (!field || !before) return undefined;
    this.visited.push(field.node);

    const nextField = async (): Promise<UiNode | undefined> => {
      const now = (await this.focused())?.node;
      return now?.ref === field.node.ref ? undefined : now;
    };
    const tookEffect = async (): Promise<boolean> => (await field.changes(before, 0)) || !!(await nextField());
    const effect = await poll(tookEffect, { timeoutMs: this.keyEffectMs, intervalMs: 4, signal: call.signal });
    // A field that has ignored one key, being full or choosy, will ignore others.
    if (!effect) this.keyEffectMs = timeLimits.focusLag;
    if (!effect || before.text === '' || letters(character) === '' || (await field.state())?.text !== before.text) {
      return undefined;
    }

    // The key went to a full box just before the page moved on, or else to a later box. Sent again, that would double it.
    const mayHaveLanded = async (): Promise<boolean> => {
      const next = await nextField();
      const [own, ...later] = (next && (await this.boxes(field.node, next))) ?? [];
      return own !== before.text || later.length === 0 || later.some(Boolean);
    };
    const landed = await poll(mayHaveLanded, { timeoutMs: timeLimits.keyEffect, signal: call.signal });
    return landed ? undefined : 'lost';
  }

  /** Throws unless the boxes that shared `run` hold it. A page may also send the code off and clear or hide them. */
  private async checkBoxes(run: string, first: UiNode, last: UiNode): Promise<void> {
    let held = '';
    const holds = async (): Promise<boolean> => {
      // The last key may have gone one box further than the focus was reported to be.
      held = (await this.boxes(first, last, 1))?.join('') ?? '';
      return letters(held) === '' || letters(held).includes(letters(run));
    };
    if (await poll(holds, { timeoutMs: timeLimits.keyEffect, signal: this.call.signal })) return;
    throw new GlasshandError('not_delivered', `The keys went to several fields, which together read ${quote(held)}`, {
      hint: 'The program moved the focus meanwhile. Fill each field with type_into_element.',
    });
  }

  private async focused(): Promise<FieldWatch | undefined> {
    return FieldWatch.of(this.call, await this.keyboard.focus({ evenPassword: true }));
  }

  /** The texts of the fields from `first` to `last` and `more` beyond, or `undefined` if they stand in no such order. */
  private async boxes(first: UiNode, last: UiNode, more = 0): Promise<string[] | undefined> {
    const { windows, elements } = this.call.eyes;
    const window = await windows.active();
    const nodes = window ? (await elements.read(window)).nodes : [];
    const fields = nodes.filter(({ states }) => states.includes('editable'));
    const [from = -1, to = -1] = [first, last].map(({ ref }) => fields.findIndex((field) => field.ref === ref));
    return from < 0 || to < from ? undefined : fields.slice(from, to + 1 + more).map(({ value }) => value ?? '');
  }
}
