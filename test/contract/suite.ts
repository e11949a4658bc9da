// The suite that every back end passes. It goes through MCP tools, and believes the probe.
import { afterAll, beforeAll, beforeEach, describe } from 'vitest';
import { setStage, type Ability, type Backend, type Rig, type Stage } from './rig.js';
import { keyboardTests } from './suite/keyboard.js';
import { pointerTests } from './suite/pointer.js';
import { screenTests, windowTests } from './suite/windows.js';
import { yieldingTests } from './suite/yielding.js';

export function backendContract(name: string, { start, unsupported = [], yields = true }: Backend) {
  describe(name, () => {
    let rig: Rig | undefined;
    // Filled in before the first test runs.
    const stage = {} as Stage;
    const lacks = (ability: Ability) => unsupported.includes(ability);

    beforeAll(async () => {
      rig = await start();
      Object.assign(stage, await setStage(rig, lacks));
    });
    beforeEach(() => stage.focus(stage.probe));
    afterAll(async () => {
      await stage.agent?.close();
      await rig?.stop();
    });

    describe('screens', () => screenTests(stage, lacks));
    describe('pointer', () => pointerTests(stage, lacks));
    describe('keyboard', () => keyboardTests(stage, lacks));
    describe('windows', () => windowTests(stage, lacks));
    if (yields) describe('yielding', () => yieldingTests(stage));
  });
}
