"""The page's style sheet. It is Python because only Python files are shipped."""

STYLE = """
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --stage: #eef0f4; --ink: #1b1f27;
  --faint: #5a6272; --rule: #dde0e7; --link: #1d5fc4; --error: #c0271c; --warning: #935a00;
  --note: #55607a; --pass: #17753c; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #15171c; --card: #1e2128; --stage: #30343e; --ink: #e6e8ee; --faint: #a0a7b6;
    --rule: #343945; --link: #85b4ff; --error: #ff8a7e; --warning: #f2b94e; --note: #a9b3cc;
    --pass: #62d08b; } }
.error { --tone: var(--error); } .warning { --tone: var(--warning); }
.note { --tone: var(--note); } .pass { --tone: var(--pass); }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem clamp(.75rem, 3vw, 2rem) 3rem; max-width: 78rem;
  background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  overflow-wrap: anywhere; print-color-adjust: exact; }
h1, h2, h3, h4, p, ul, dl, dd, figure { margin: 0; padding: 0; }
h1 { font-size: .85rem; color: var(--faint); letter-spacing: .05em; text-transform: uppercase; }
h2 { font-size: 1.7rem; line-height: 1.25; margin: .3rem 0 .5rem; }
h3 { font-size: 1.15rem; margin: 1.9rem 0 .6rem; }
h4 { font-size: 1rem; }
a { color: var(--link); text-decoration: none; } a:hover { text-decoration: underline; }
bdi { white-space: pre-wrap; }
code { font: 600 .92em ui-monospace, monospace; }
summary { cursor: pointer; color: var(--link); margin: .3rem 0; }
.aside, .traits, .copies, figcaption, dt, th { color: var(--faint); font-weight: 400; }
.aside, figcaption, dl, .traits, article details, .bodies { font-size: .88rem; }
.aside { margin: .4rem 0; }
.chip { display: inline-block; padding: .05rem .55rem; border-radius: 1rem; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 13%, transparent); font-size: .82rem;
  font-weight: 600; }
.chip.verdict { background: var(--tone); color: var(--card); }
.chapter + .chapter, .scroll + .chapter { margin-top: 3rem; padding-top: 2rem;
  border-top: 2px solid var(--rule); }
@media (min-width: 60rem) { .chapter { display: grid; grid-template-columns: 1fr 1fr;
    column-gap: 1.5rem; } .chapter > :not(.half) { grid-column: 1 / -1; } }
.status { display: flex; flex-wrap: wrap; gap: .4rem; align-items: baseline; }
nav { margin-left: auto; display: flex; flex-wrap: wrap; gap: 0 1rem; }
.chapter > section { min-width: 0; }
.split { display: grid; gap: 0 1.5rem; align-items: start;
  grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); }
.split > .place { position: sticky; top: 1rem; }
.finding, .clear, article, .scroll, .plot, .split > .place { background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px; }
.finding, .clear { padding: .7rem 1rem; margin-bottom: .6rem; }
.finding { border-left: 4px solid var(--tone); }
.finding h4 { display: flex; flex-wrap: wrap; gap: .55rem; align-items: baseline; }
.finding li { list-style: none; margin-top: .5rem; }
.finding .aside { margin: 0; }
.clear { border-left: 4px solid var(--pass); }
.remedy { margin-top: .45rem; }
.remedy::before { content: "Remedy: "; color: var(--tone); font-weight: 600; }
.number { display: inline-block; min-width: 1.25rem; margin-right: .35rem; border-radius: 1rem;
  background: var(--tone); color: var(--card); font-size: .75rem; line-height: 1.25rem;
  text-align: center; vertical-align: 1px; }
.cards { display: grid; gap: .8rem;
  grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); }
article { padding-bottom: .75rem; overflow: hidden; }
article > :not(.pair, figure) { margin: .15rem .85rem 0; }
article > h4:not(.pair) { margin-top: .6rem; }
article details { max-height: 14rem; overflow: auto; }
:target:is(article, tr) { outline: 3px solid var(--link); outline-offset: -2px;
  scroll-margin: 5rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .05rem .7rem;
  padding-top: .25rem; }
.pair { display: grid; grid-template-columns: 1fr 1fr; background: var(--stage); }
.pair figcaption { padding: 0 .3rem .4rem; text-align: center; font-size: .76rem; }
.pair svg, .place svg, .blank { display: block; width: 100%; }
.blank { aspect-ratio: 1; }
.place { overflow: hidden; } .place svg { background: var(--stage); }
.place figcaption { padding: .45rem .85rem; } article .place figcaption { padding-bottom: 0; }
.key { white-space: nowrap; margin-left: .4rem; }
.key::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .3em;
  border-radius: 2px; background: #c9cacd; }
.key.kinematic::before { background: #8fc9b3; } .key.dynamic::before { background: #78aeee; }
.key.warning::before { background: #f5c050; } .key.error::before { background: #e86358; }
.halo, .ring, .trail { fill: none; stroke-linejoin: round; stroke-linecap: round; }
.halo { stroke: #fff; stroke-width: 5; opacity: .8; } .ring { stroke: #d6249f; stroke-width: 2; }
.trail { stroke: #17753c; stroke-width: 2.5; }
.stop { fill: #17753c; stroke: #fff; stroke-width: 2; }
.error .trail { stroke: #c0271c; } .error .stop { fill: #c0271c; }
.start, .spot { fill: #fff; stroke: #1b1f27; stroke-width: 1.5; }
.stem { stroke: var(--ink); stroke-width: 1.2; }
.pin circle { fill: var(--tone); stroke: var(--card); stroke-width: 1.5; }
.pin text { fill: var(--card); font-size: 11px; font-weight: 700; text-anchor: middle; }
.scroll { overflow-x: auto; } h2 + .scroll { margin-top: 1rem; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .8rem; text-align: left; vertical-align: baseline; }
th { font-size: .82rem; white-space: nowrap; } td { border-top: 1px solid var(--rule); }
.bodies { min-width: 40rem; } .bodies td + td, .files td + td, .totals td {
  overflow-wrap: normal; }
.totals :is(td, th):is(:nth-child(2), :nth-child(3)) { text-align: right; }
.bar { display: flex; flex-wrap: wrap; gap: 0 .5rem; align-items: center; white-space: nowrap; }
.bar.error { color: var(--tone); font-weight: 600; }
.bar svg { width: clamp(3rem, 8vw, 7rem); height: .5rem; border-radius: 1rem;
  background: var(--rule); fill: var(--tone); }
.plot { margin-top: .6rem; padding: .6rem 1.5rem 1.9rem 3.6rem; }
.plot figcaption { margin: 0 0 .8rem -2.7rem; }
.plot svg { overflow: visible; } .plot > svg { display: block; width: 100%; height: 7.5rem; }
.plot line { stroke: var(--rule); } .plot text { fill: var(--faint); font-size: 12px; }
.plot polygon { fill: var(--link); opacity: .13; }
.plot polyline { fill: none; stroke: var(--link); stroke-width: 2; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
.plot rect { fill: var(--link); opacity: 0; } .plot rect:hover { opacity: .4; }
@media print {
  body { background: none; padding: 0; font-size: 12px; } nav { display: none; }
  ::details-content { content-visibility: visible; } article details { max-height: none; }
  article, figure, li, tr { break-inside: avoid; } h2, h3, h4 { break-after: avoid; }
  .cards { grid-template-columns: repeat(3, 1fr); } .split > .place { position: static; }
  .chapter + .chapter { break-before: page; border: 0; } }
"""
