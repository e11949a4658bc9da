import { Refused } from './api.js';
import { preference } from './preferences.js';

// Each entry is English, then Chinese.
const words = {
  control: ['control', '控制台'],
  otherLanguage: ['中文', 'English'],
  theme: ['Switch between light and dark', '切换浅色 / 深色'],
  locked: ['This page is locked', '页面已锁定'],
  lockedHelp: [
    'A link works once, in one tab, until glasshand ui ends. For a new one, press Enter in its terminal, or run:',
    '每个链接只能在一个标签页中使用一次，glasshand ui 结束后即失效。要获取新链接，请在它的终端中按回车，或运行：',
  ],
  offline: ['glasshand ui is not answering, so this page is out of date.', 'glasshand ui 没有响应，页面内容已过时。'],
  offlineWayBack: ['If it has ended, start it again and open its new link:', '如果它已结束，请重新运行并打开新链接：'],
  offlineStop: ['To stop agents meanwhile:', '在此期间要停止智能体：'],
  noAnswer: ['glasshand ui did not answer.', 'glasshand ui 没有响应。'],

  armed: ['Armed', '总闸已开'],
  disarmed: ['Disarmed', '总闸已关'],
  stopped: ['Stopped', '已紧急停止'],
  unknown: ['Not connected', '未连接'],
  unknownMeaning: [
    'Agents may still be armed. The stop key does not need this page.',
    '总闸可能仍然开着。急停键不依赖本页面。',
  ],
  disarmLate: [
    'Disarm has not got through yet, and is still being tried. Press the stop key, or run: glasshand disarm',
    '关闸尚未生效，仍在重试。请按急停键，或运行：glasshand disarm',
  ],
  disarmLost: [
    'Disarm did not get through. Press the stop key, or run: glasshand disarm',
    '关闸没有生效。请按急停键，或运行：glasshand disarm',
  ],
  armedMeaning: [
    'Agents may click and type. They give way as soon as you touch the mouse or keyboard.',
    '智能体可以点击和输入，你一动手它就让路。',
  ],
  disarmedMeaning: [
    'Agents can look, but not click or type. One started with --armed runs until you press Disarm.',
    '智能体只能查看，不能点击或输入。用 --armed 启动的进程，按“关闸”后才会停止。',
  ],
  stoppedMeaning: [
    'The stop key was pressed. No agent clicks or types until you arm.',
    '已按下急停键。重新开闸之前，智能体都不能点击或输入。',
  ],
  left: ['{0} left', '剩余 {0}'],
  duration: ['How long to arm for', '开闸时长'],
  minutes15: ['15 min', '15 分钟'],
  minutes60: ['1 hour', '1 小时'],
  minutes240: ['4 hours', '4 小时'],
  arm: ['Arm', '开闸'],
  rearm: ['Restart timer', '重新计时'],
  disarm: ['Disarm', '关闸'],
  stopKey: ['Stop key', '急停键'],

  activity: ['Activity', '操作记录'],
  refusedOnly: ['Refused only', '只看被拒绝的'],
  noActivity: ['What agents do, and what they are refused, appears here.', '智能体的操作和被拒绝的请求会显示在这里。'],
  noRefusals: ['Nothing in the log was refused.', '记录中没有被拒绝的请求。'],
  newRows: ['↑ {0} new', '↑ {0} 条新记录'],
  olderRows: ['Show older', '显示更早的记录'],
  quoted: ['"{0}"', '“{0}”'],
  owner: ['You', '你'],
  event_armed: ['You armed for {0}', '你开闸 {0}'],
  event_disarmed: ['You disarmed', '你关了闸'],
  event_stopped: ['The stop key was pressed', '按下了急停键'],
  event_took_over: ['You took over', '你接管了桌面'],
  event_handed_back: ['You handed back', '你交还了桌面'],
  event_left: ['The take-over ended without an answer', '接管已中断，未作答复'],
  event_done: ['You answered: done', '你答复：已完成'],
  event_declined: ['You declined', '你拒绝了请求'],
  done: ['Done', '完成'],
  refused: ['Refused', '已拒绝'],
  failed: ['Failed', '失败'],
  mode_forbids: ['Its mode does not allow this', '当前模式不允许'],
  not_armed: ['Not armed', '总闸未开'],
  sensitive_focus: ['A password field or protected window', '密码框或受保护的窗口'],
  user_active: ['Gave way to you', '你正在操作，已让路'],
  app_denied: ['That program is off limits', '不允许操作该程序'],
  focus_changed: ['Focus had moved', '焦点已改变'],
  unsafe_dialog: ['No harmless button to press', '对话框没有安全的按钮'],
  invalid_argument: ['Bad arguments', '参数有误'],
  too_large: ['Past a limit', '超出限制'],
  not_found: ['Not found', '未找到目标'],
  ambiguous: ['Several targets match', '匹配到多个目标'],
  stale_element: ['Its target had gone', '目标已不存在'],
  not_actionable: ['Disabled or covered', '目标被禁用或遮挡'],
  not_delivered: ['It did not arrive as sent', '结果与发送的内容不符'],
  timeout: ['Out of time', '超时'],
  app_unresponsive: ['The program does not answer', '程序没有响应'],
  unsupported: ['This desktop cannot do it', '当前桌面不支持'],
  unavailable: ['Something it needs is missing', '所需组件不可用'],
  storage_error: ['Disk error', '磁盘错误'],
  cancelled: ['Cancelled', '已取消'],
  internal: ['A fault in glasshand', 'glasshand 内部错误'],

  background: ['Background desktops', '后台桌面'],
  backgroundNote: ['Open one to watch it or take over', '点开即可查看或接管'],
  emptyDesktop: ['No active window', '没有活动窗口'],
  profile: ['profile {0}', '配置 {0}'],
  live: ['Live', '实时'],
  paused: ['Paused', '已暂停'],
  connecting: ['Connecting…', '正在连接…'],
  needsYou: ['Needs you', '需要你'],
  takenOver: ['Taken over', '已被接管'],
  stalled: ['Its server is not answering', '服务没有响应'],
  noView: ['No live view', '无法实时查看'],
  ended: ['This desktop has stopped', '桌面已结束'],
  taking: ['Taking over…', '正在接管…'],
  controlling: ['You are in control', '由你操作'],
  handing: ['Handing back…', '正在交还…'],
  takeOver: ['Take over', '接管'],
  handBack: ['Hand back', '交还'],
  realSize: ['Real size', '实际大小'],
  watchingHelp: [
    'You are only watching. Take over to use this desktop yourself.',
    '你只是在查看。接管后可以亲自操作这个桌面。',
  ],
  controllingHelp: [
    'The agent can neither act nor look, and your typing is not recorded. F8 leaves the picture.',
    '智能体既不能操作也不能查看，你的输入不会被记录。按 F8 离开画面。',
  ],
  elsewhereHelp: ['Another tab has taken this desktop over.', '另一个标签页已接管这个桌面。'],
  controlLost: [
    'The connection ended, so the agent has the desktop again. It was given no answer.',
    '连接已中断，桌面已回到智能体手中，未作任何答复。',
  ],
  undelivered: ['Some of your input did not arrive: {0}', '部分输入没有送达：{0}'],
  typing: ['Paste or type here', '在此粘贴或输入'],
  agentAsks: ['An agent asks for your help', '智能体请你帮忙'],
  agentSays: ['The agent says', '智能体说'],
  agentsWords: ["These are the agent's words, not glasshand's.", '以上是智能体的原话，并非来自 glasshand。'],
  onYourDesktop: ['on your own desktop', '在你自己的桌面上'],
  answerDone: ['Done', '已完成'],
  decline: ['Decline', '拒绝'],

  history: ['History', '截图历史'],
  totals: ['{0} shots · {1}', '{0} 张 · {1}'],
  totalsOfOne: ['{0} shot · {1}', '{0} 张 · {1}'],
  pending: ['{0} still being read', '{0} 张待识别'],
  search: ['Search what was on screen', '搜索屏幕上出现过的文字'],
  noShots: ['No shots yet. Each one that an agent takes appears here.', '还没有截图。智能体的每张截图都会显示在这里。'],
  noMatches: ['No shot has "{0}" in it.', '没有包含“{0}”的截图。'],
  noMatchesYet: [
    'No shot has "{0}" in it so far. Some are still being read.',
    '暂时没有包含“{0}”的截图，还有截图尚未识别。',
  ],
  newer: ['← Newer', '← 较新'],
  older: ['Older →', '较早 →'],
  now: ['just now', '刚刚'],
  fullscreen: ['Screen', '全屏'],
  region: ['Region', '区域'],
  window: ['Window', '窗口'],
  element: ['Element', '元素'],
  marks: ['Marks', '标记'],
  annotated: ['Annotated', '标注'],
  imported: ['Imported', '导入'],

  close: ['Close', '关闭'],
  shot: ['Shot', '截图'],
  taken: ['Taken', '时间'],
  program: ['Program', '程序'],
  size: ['Size', '尺寸'],
  file: ['File', '文件'],
  screenText: ['Text on screen', '屏幕文字'],
  notRead: ['Not read yet.', '尚未识别。'],
  noText: ['None was found.', '没有识别到文字。'],
  tool: ['Tool', '工具'],
  result: ['Result', '结果'],
  desktop: ['Desktop', '桌面'],
  pictureGone: ['The picture is gone', '图片已丢失'],
  pictureDamaged: ['The picture is damaged', '图片已损坏'],
  pictureDeleted: ['This is no longer kept', '已不再保留'],
  pictureLate: ['Waiting for glasshand ui…', '正在等待 glasshand ui…'],
  picture: ['Picture', '图片'],
  previous: ['Previous', '上一张'],
  next: ['Next', '下一张'],
  zoomIn: ['Zoom in', '放大'],
  zoomOut: ['Zoom out', '缩小'],
  fit: ['Fit', '适应'],
  download: ['Download', '下载'],
  delete: ['Delete', '删除'],
  cancel: ['Cancel', '取消'],
  deletion: ['Delete this shot?', '删除这张截图？'],
  deletionKeepsOriginal: [
    "Its text and glasshand's own copy are removed for good. Your original stays, unless you tick the box.",
    '它的文字和 glasshand 内部的副本将被永久删除。原图会保留，除非勾选下面的选项。',
  ],
  deletionOfCopy: [
    "Its text and glasshand's own copy are removed for good. No unchanged original was found; any that you have stays.",
    '它的文字和 glasshand 内部的副本将被永久删除。没有找到未经改动的原图；如果你留有原图，它会保留。',
  ],
  deleteOriginal: ['Delete the original too', '同时删除原图'],
} satisfies Record<string, [string, string]>;

export const chinese = (preference('language') ?? navigator.language).startsWith('zh');
export const locale = chinese ? 'zh-CN' : navigator.language.startsWith('en') ? navigator.language : 'en';

export function say(key: keyof typeof words, ...values: (string | number)[]): string {
  return words[key][chinese ? 1 : 0].replace(/\{(\d)\}/g, (_, at: string) =>
    values[Number(at)]!.toLocaleString(locale),
  );
}

/** For a key that the compiler cannot check. One without words stands for itself. */
export function sayAny(key: string): string {
  return Object.hasOwn(words, key) ? say(key as keyof typeof words) : key;
}

export function whyNoPicture(error: unknown): string {
  if (!(error instanceof Refused)) return say('pictureLate');
  const { code, copy, message } = error.value;
  if (copy) return say(copy === 'gone' ? 'pictureGone' : 'pictureDamaged');
  return code === 'not_found' ? say('pictureDeleted') : message;
}

export function span(minutes: number): string {
  const [amount, unit] = minutes % 60 === 0 ? [minutes / 60, 'hour'] : [minutes, 'minute'];
  return amount.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 0 || minutes >= 1440) return new Date(time).toLocaleDateString(locale, { dateStyle: 'medium' });
  if (minutes === 0) return say('now');
  const [amount, unit] = minutes < 60 ? [minutes, 'minute' as const] : [Math.floor(minutes / 60), 'hour' as const];
  return new Intl.RelativeTimeFormat(locale, { style: 'short' }).format(-amount, unit);
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${['kB', 'MB', 'GB'][power - 1]}`;
}
