// Generated UI labels, and the toolkits that draw them.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Rect } from '../../src/desktop/geometry.js';
import { endGroup, type Display } from '../../test/support/display.js';

export interface Label {
  /** The label is `before + word + after`, and `word` is what to find. */
  before: string;
  word: string;
  after: string;
  font: string;
  px: number;
  button: boolean;
  x: number;
  y: number;
}

export interface Sheet {
  toolkit: string;
  dark: boolean;
  labels: Label[];
}

/** The engine's constants were chosen on `tuning`, which shares no word with `reported`. */
const vocabularies = {
  tuning: {
    english: `Save Open Close Print Cancel Apply Delete Rename Insert Format Window Help Undo Redo Paste Select Filter
      Refresh Upload Account Profile Network Display Volume Battery Library Folder Image Table Column Layout Margin Zoom
      Preview Install Update Restart Login Search Replace History Bookmark Terminal Keyboard Language Privacy OK Yes
      all new recent file list mail items limit will quick 100% 2048 Ctrl+S v1.7 PDF USB Wi-Fi`,
    chinese: `保存 打开 关闭 打印 取消 应用 删除 重命名 插入 格式 窗口 帮助 撤销 重做 粘贴 选择 筛选 刷新 上传 账户 资料 网络 显示
      音量 电池 文件夹 图像 表格 布局 边距 缩放 预览 安装 更新 重启 登录 搜索 替换 历史 书签 终端 键盘 语言 隐私 确定 警告 编辑 默认`,
  },
  reported: {
    english: `Export Import Submit Discard Archive Reply Forward Attach Download Settings Options Advanced General Security
      Password Username Calendar Contacts Message Invoice Payment Shipping Address Quantity Total Previous Next Finish
      Browse Connect Enable Disable Remove Duplicate Merge Rotate Align Border Shadow Opacity Brush Layer Project Build
      Debug Commit Branch Tools View About Exit Retry Skip Done Back No page draft manual daily hidden files only with
      75% 1920 Alt+F4 3.14 HTML CPU E-mail`,
    chinese: `导出 导入 提交 放弃 归档 回复 转发 附件 下载 设置 选项 高级 常规 安全 密码 用户名 日历 联系人 消息 发票 付款 配送 地址
      数量 合计 上一步 完成 浏览 连接 启用 禁用 移除 复制 合并 旋转 对齐 阴影 透明度 画笔 图层 项目 构建 调试 分支 工具 视图 关于 退出
      跳过 返回 草稿 隐藏 属性 通知 订单 购物车`,
  },
};
const latinFonts = ['DejaVu Sans', 'Noto Sans CJK SC', 'DejaVu Sans Mono', 'DejaVu Serif'];

export function seededRandom(state: number) {
  return (below: number) => (state = (state * 48_271) % 2_147_483_647) % below;
}

export function generateSheets(vocabulary: keyof typeof vocabularies): Sheet[] {
  const random = seededRandom(20_240_229);
  const pick = <T>(items: T[]) => items[random(items.length)];
  const label = (index: number): Label => {
    const language = (index + Math.floor(index / 4)) % 2 ? 'chinese' : 'english';
    const words = Array.from({ length: 1 + random(3) }, () => pick(vocabularies[vocabulary][language].split(/\s+/)));
    const [at, space] = [random(words.length), language === 'english' ? ' ' : ''];
    return {
      before: [...words.slice(0, at), ''].join(space),
      word: words[at],
      after: ['', ...words.slice(at + 1)].join(space),
      font: language === 'english' ? pick(latinFonts) : 'Noto Sans CJK SC',
      px: 11 + random(10),
      button: random(2) === 0,
      x: 10 + (index % 4) * 470 + random(90),
      y: 10 + Math.floor(index / 4) * 48 + random(4),
    };
  };
  return ['gtk', 'qt', 'tk'].flatMap((toolkit) =>
    [false, true].map((dark) => ({ toolkit, dark, labels: Array.from({ length: 88 }, (_, index) => label(index)) })),
  );
}

/** Fills the screen with a sheet. `words` is where the toolkit says that each label's word is. */
export async function showSheet(display: Display, sheet: Sheet) {
  const file = join(display.folder, 'sheet.json');
  writeFileSync(file, JSON.stringify(sheet));
  const program = display.start('/usr/bin/python3', [join(import.meta.dirname, 'sheet.py'), file], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [line] = await once(createInterface(program.stdout!), 'line', { signal: AbortSignal.timeout(30_000) });
  // No toolkit tells when its drawing has reached the X server.
  await sleep(500);
  return { words: JSON.parse(line) as Rect[], close: () => endGroup(program) };
}
