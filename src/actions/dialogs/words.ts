// What the buttons of dialogs say, in English, Chinese and a few more languages.
import type { UiNode } from '../../desktop/elements.js';
import { plainLabel } from '../../desktop/labels.js';

const phrases = {
  ok: /^(ok|okay|确定|確定|好|好的|确认|確認|확인|aceptar|ок)$/,
  acknowledge:
    /^(close|dismiss|(ok,? )?got it!?|understood|i understand|关闭|關閉|我?知道了|明白了?|了解|閉じる|닫기|schließen|fermer|cerrar|закрыть)$/,
  aside:
    /^(help|((show|hide|more|view) )?details|(learn|show) more|more info(rmation)?|帮助|說明|(显示|隐藏|查看)?(详细信息|详情|细节)|詳細資料|了解更多|hilfe|aide|ayuda)$/,
  frame: /^(close|minimi[sz]e|maximi[sz]e|restore|关闭|關閉|最小化|最大化|还原|[x×✕]|)$/,
  /** One of these makes a dialog a question, in which even Close may be the answer that destroys. */
  decide:
    /\b(yes|no|cancel|delete|remove|erase|discard|save|send|allow|pay|buy|replace|overwrite|keep|stay|back|wait|don't)\b|^[是否]$|取消|删除|刪除|移除|清除|放弃|保存|儲存|发送|傳送|允许|允許|支付|付款|购买|替换|覆盖|保留|返回|继续/,
  cancel: /^(cancel|取消|キャンセル|취소|abbrechen|annuler|cancelar|отмена)$/,
  no: /^(no|否|いいえ|nein|non|нет)$/,
  open: /^(open|upload|import|attach|insert|load)\b|^(打开|開啟|上传|导入|插入|開く|열기|öffnen|ouvrir|abrir|открыть)/,
  save: /^(save|export|download)\b|^(保存|另存|儲存|存檔|导出|下载|저장|speichern|enregistrer|guardar|сохранить)/,
  choose: /^(select|choose)( folder| file)?$|^(选择|選擇|選取)(文件夹)?$/,
  replace: /^(replace|overwrite|yes|替换|取代|覆盖|是|はい|ersetzen|ja|remplacer|oui|reemplazar|sí|заменить|да)$/,
  exists: /exist|replace|overwrite|存在|替换|取代|覆盖|vorhanden|существует/,
  fileName:
    /^(file ?name|name|folder|directory|location|selection|folder name|文件名称?|名称|檔案名稱|文件夹|目录|ファイル名|dateiname|nom( du fichier)?)$/,
  folder: /\b(folder|directory)\b|^selection$|文件夹|目录|資料夾|フォルダ|ordner|dossier|carpeta|папк/,
  search: /search|filter|搜索|搜尋|検索|such|recherch|buscar|поиск/,
};

export type Meaning = keyof typeof phrases;

export function means(text: string, ...meanings: Meaning[]): boolean {
  return meanings.some((meaning) => phrases[meaning].test(plainLabel(text)));
}

export function saying(...meanings: Meaning[]): (node: UiNode) => boolean {
  return ({ name }) => means(name, ...meanings);
}
