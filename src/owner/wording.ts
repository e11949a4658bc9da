// How a request is put to the owner outside the control page. The agent's words stand in quotes, on one line, so that
// they cannot pass for glasshand's own.
import type { OpenRequest } from './protocol.js';

const english = {
  title: 'An agent asks for your help',
  says: (message: string) => `The agent says: “${message}”`,
  takeOver: (desktop: string) =>
    `To do it on its desktop ${desktop}, open the control page (glasshand ui) and press Take over.`,
  onPage: 'Answer on the control page (glasshand ui).',
  here: 'Answer here once you have finished. Never enter a password here.',
};

const chinese: typeof english = {
  title: '智能体请你帮忙',
  says: (message) => `智能体说：“${message}”`,
  takeOver: (desktop) => `要在它的桌面 ${desktop} 上操作，请打开控制台（glasshand ui）并点击“接管”。`,
  onPage: '请在控制台（glasshand ui）中答复。',
  here: '完成后在这里答复。请勿在这里输入密码。',
};

const words = (): typeof english =>
  Intl.DateTimeFormat().resolvedOptions().locale.startsWith('zh') ? chinese : english;

export function notificationOf({ message, desktop }: OpenRequest): { title: string; body: string } {
  const { title, says, takeOver, onPage } = words();
  return { title: `glasshand: ${title}`, body: `${says(message)}\n${desktop ? takeOver(desktop) : onPage}` };
}

export function clientText({ message, desktop }: OpenRequest): string {
  const { says, takeOver, here } = words();
  return [says(message), ...(desktop ? [takeOver(desktop)] : []), here].join('\n\n');
}
