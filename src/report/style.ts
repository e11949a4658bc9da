export const style = `
:root { color-scheme: light dark; --page: #f4f6fa; --card: #fff; --line: #dde3ec; --ink: #172033; --faint: #5b6880;
  --good: #0b8a5c; --warn: #a96400; --bad: #cc2f3d; --accent: #1f66d9 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161c26; --line: #283140; --ink: #e7ecf4; --faint: #93a0b4;
    --good: #41d39c; --warn: #f3b351; --bad: #ff7b7b; --accent: #6aa5ff }
}
* { box-sizing: border-box; margin: 0; padding: 0 }
body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, 'Segoe UI', 'Noto Sans', sans-serif; overflow-wrap: anywhere }
main { max-width: 1020px; margin: auto; padding: 44px 20px }
.done { --tone: var(--good) } .skipped { --tone: var(--faint) } .refused { --tone: var(--warn) } .failed { --tone: var(--bad) }

header, article { background: var(--card); border: 1px solid var(--line); border-radius: 14px; box-shadow: 0 6px 20px -12px #1b2a4a33 }
header { padding: 26px 30px 30px }
.kind, h2, dt { color: var(--faint); font-size: 12px; font-weight: 600; letter-spacing: .07em; text-transform: uppercase }
.kind { color: var(--accent) }
h1 { display: inline; margin-right: 14px; font-size: 32px; letter-spacing: -.02em; vertical-align: middle }
.verdict, .facts b { border-radius: 99px; background: color-mix(in srgb, var(--tone) 13%, transparent); color: var(--tone); font-weight: 600 }
.verdict { display: inline-block; padding: 3px 13px; vertical-align: middle }
.why { margin-top: 8px; color: var(--faint) }
.why a { color: var(--ink); text-underline-offset: 3px }
dl { display: flex; flex-wrap: wrap; gap: 12px 44px; margin-top: 22px }
dd { color: var(--tone, var(--ink)); font-size: 26px; font-weight: 650; line-height: 1.25 }
nav { display: flex; gap: 2px; height: 10px; margin-top: 20px; border-radius: 5px; overflow: hidden }
nav a { min-width: 2px; background: var(--tone); opacity: .8 }
nav a:hover { opacity: 1 }

h2 { margin: 34px 0 14px 48px }
li { position: relative; display: flex; gap: 16px; padding-bottom: 12px; scroll-margin-top: 20px; break-inside: avoid }
li:not(:last-child)::before { content: ''; position: absolute; top: 46px; bottom: -14px; left: 15px; border-left: 2px solid var(--line) }
.number { flex: none; min-width: 32px; height: 32px; margin-top: 14px; border: 2px solid var(--tone); border-radius: 16px;
  background: var(--card); color: var(--tone); font-size: 13px; font-weight: 700; line-height: 28px; text-align: center }
article { display: flex; flex: 1; flex-wrap: wrap; gap: 14px 24px; min-width: 0; padding: 16px 20px }
article > div { flex: 1 1 260px }
.refused article, .failed article { border-color: color-mix(in srgb, var(--tone) 55%, var(--line)) }
li:target article { outline: 2px solid var(--accent) }
h3 { font-size: 16px; font-weight: 600 }
.skipped h3 { color: var(--faint) }
.facts { display: flex; flex-wrap: wrap; gap: 4px 14px; margin-top: 2px; color: var(--faint); font-size: 13px; font-variant-numeric: tabular-nums }
.facts b { padding: 0 9px; text-transform: capitalize }
.problem { margin-top: 10px; padding: 9px 13px; border-left: 3px solid var(--tone); border-radius: 4px; background: color-mix(in srgb, var(--tone) 8%, transparent) }
code { margin-left: 6px; color: var(--faint); font: 12px ui-monospace, 'DejaVu Sans Mono', Consolas, monospace }
label { flex: 0 1 360px; text-align: right; cursor: zoom-in }
label input { position: absolute; opacity: 0 }
img { max-width: 100%; max-height: 220px; border: 1px solid var(--line); border-radius: 8px; vertical-align: top }
input:focus-visible + img { outline: 2px solid var(--accent) }
label:has(:checked) { flex-basis: 100%; text-align: center; cursor: zoom-out }
:checked + img { max-height: none }
.remark, footer { margin-top: 18px; color: var(--faint); text-align: center }
footer { margin-top: 36px; font-size: 13px }
`;
