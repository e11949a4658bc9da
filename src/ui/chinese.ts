// A call in plain Chinese, as `inEnglish` says it in English.
import { shorten } from '../base/text.js';
import type { Summary, Verb } from '../safety/summary.js';

/** `[…]` needs the part that it holds. */
const sentences: Record<Verb, string> = {
  click: '点击[{thing}]',
  doubleClick: '双击[{thing}]',
  rightClick: '右键点击[{thing}]',
  hover: '移动指针[到{thing}]',
  drag: '拖动[{thing}]',
  scroll: '[向{direction}]滚动[{thing}]',
  reveal: '滚动到{thing}',
  type: '[向{thing}]输入{characters}',
  set: '设置{thing}',
  press: '按下{key}',
  select: '选中[{thing}的]文字',
  choose: '选择菜单[ {detail}]',
  copy: '向剪贴板放入{characters}',
  launch: '启动{program}',
  activate: '切换到{window}',
  maximize: '最大化{window}',
  minimize: '最小化{window}',
  restore: '还原{window}',
  close: '关闭{window}',
  move: '移动{window}',
  resize: '调整{window}的大小',
  dismiss: '关闭对话框',
  chooseFile: '选择文件[“{detail}”]',
  cancelFile: '取消文件对话框',
  wait: '等待{awaited}出现',
  waitGone: '等待{awaited}消失',
  waitIdle: '等待{window}稳定',
  ask: '请用户帮忙[：{thing}]',
  startDesktop: '启动后台桌面',
  stopDesktop: '结束后台桌面',
  deleteShot: '删除截图[ {detail}]',
  annotateShot: '标注截图[ {detail}]',
  copyShot: '复制截图[ {detail}]',
  pinShot: '贴出截图[ {detail}]',
  unpinShot: '收起截图[ {detail}]',
  saveFlow: '保存流程[{thing}]',
  call: '调用 {detail}',
};

// prettier-ignore
const roles = new Map(Object.entries({
  button: '按钮', textbox: '文本框', checkbox: '复选框', radio: '单选按钮', switch: '开关', combobox: '下拉框', option: '选项',
  link: '链接', tab: '标签页', menuitem: '菜单项', slider: '滑块', cell: '单元格', dialog: '对话框', window: '窗口', text: '文字',
}));
const directions = new Map(Object.entries({ up: '上', down: '下', left: '左', right: '右' }));

export function inChinese({ verb, name, role, detail, count, app }: Summary): string {
  const thing = name ? `“${shorten(name, 80)}”` : role && (roles.get(role) ?? '元素');
  const said = detail && shorten(detail, 120);
  const parts: Record<string, string | undefined> = {
    thing,
    detail: said,
    direction: directions.get(detail ?? ''),
    window: app ? ` ${app} 的窗口` : '窗口',
    characters: count === undefined ? '文字' : ` ${count} 个字符`,
    key: said ? ` ${said}` : '按键',
    program: app ? ` ${app}` : '程序',
    awaited: thing ?? (said ? `窗口“${said}”` : '窗口'),
  };
  const sentence = sentences[verb];
  const filled = sentence.replace(
    /\[([^{]*)\{(\w+)\}([^\]]*)\]|\{(\w+)\}/g,
    (_, lead: string, optional: string | undefined, tail: string, part: string) =>
      optional ? (parts[optional] ? lead + parts[optional] + tail : '') : (parts[part] ?? '元素'),
  );
  const place = app && !/\{(window|program)\}/.test(sentence) ? `在 ${app} 中` : '';
  return place + filled;
}
