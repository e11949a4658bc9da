// Each entry is English, then Chinese.
const words = {
  control: ['control', '控制台'],
  otherLanguage: ['中文', 'English'],
  theme: ['Switch between light and dark', '切换浅色 / 深色'],
  locked: ['This page is locked', '页面已锁定'],
  lockedHelp: [
    'A link works once, in one tab. For a new one, run:',
    '每个链接只能在一个标签页中使用一次。要获取新链接，请运行：',
  ],
  offline: [
    'glasshand ui is not answering, so this may be out of date. To stop agents, run: glasshand disarm',
    'glasshand ui 没有响应，页面内容可能已过时。要停止智能体，请运行：glasshand disarm',
  ],

  armed: ['Armed', '总闸已开'],
  disarmed: ['Disarmed', '总闸已关'],
  stopped: ['Stopped', '已紧急停止'],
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
  characters: ['{0} characters', '{0} 个字符'],
  items: ['{0} items', '{0} 项'],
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
  backgroundNote: ['The latest shot of each', '各桌面最近的一张截图'],
  history: ['History', '截图历史'],
  totals: ['{0} shots · {1}', '{0} 张 · {1}'],
  totalsOfOne: ['{0} shot · {1}', '{0} 张 · {1}'],
  pending: ['{0} still being read', '{0} 张待识别'],
  search: ['Search what was on screen', '搜索屏幕上出现过的文字'],
  noShots: ['No shots yet. Each one that an agent takes appears here.', '还没有截图。智能体的每张截图都会显示在这里。'],
  noMatches: ['No shot has “{0}” in it.', '没有包含“{0}”的截图。'],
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
  noPicture: ['The picture is gone', '图片已丢失'],
  download: ['Download', '下载'],
  delete: ['Delete', '删除'],
  reallyDelete: ['Really delete?', '确定删除？'],
};

export const chinese = (localStorage.language ?? navigator.language).startsWith('zh');
export const locale = chinese ? 'zh-CN' : navigator.language.startsWith('en') ? navigator.language : 'en';

export function say(key, ...values) {
  const text = Object.hasOwn(words, key) ? words[key][chinese ? 1 : 0] : String(key);
  return text.replace(/\{(\d)\}/g, (_, index) => values[index].toLocaleString(locale));
}

export function ago(time) {
  const minutes = Math.floor((Date.now() - new Date(time)) / 60_000);
  if (minutes < 0 || minutes >= 1440) return new Date(time).toLocaleDateString(locale, { dateStyle: 'medium' });
  if (minutes === 0) return say('now');
  const [amount, unit] = minutes < 60 ? [minutes, 'minute'] : [Math.floor(minutes / 60), 'hour'];
  return new Intl.RelativeTimeFormat(locale, { style: 'short' }).format(-amount, unit);
}

export function size(bytes) {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${['kB', 'MB', 'GB'][power - 1]}`;
}
