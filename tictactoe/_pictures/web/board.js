// The board to click: for `play --browser`, `puzzle --browser`, `analyse --html` and BoardWidget.
//
// It knows no rules. Python gives it a view to draw, and it sends requests back. A view has
//   title, subtitle, status, players    text; `players` has a name by side
//   board                               see `board_view` in web_page.py
//   rows_from_bottom                    how rows are numbered at first
//   review                              the steps of a game, shown in place of its last position
// and if it is live, also
//   version                             which rises with each view
//   may_move, is_shared, is_over        `is_shared`: the next move is a person's too
//   buttons, settings                   what may be asked for; the choices for a new game
//   marks, numbered_after               signs on moves; the plies that get no number
//   log, activity, progress, fault      what has happened, and how the running search is doing
//
// Text enters the page as text nodes only, so no name or comment can become markup.

const SVG = "http://www.w3.org/2000/svg";
const SIGNS = { hint: "", better: "!", mistake: "?" };
const MARK_WORDS = { hint: "hint", better: "better move", mistake: "mistake" };
const MAX_SIDE = 20;
const MAX_LEVEL = 10;

// Elements.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** `html("p.note", {id: 1}, "text")` makes <p class="ttt-note" id="1">text</p>. */
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.map((name) => `ttt-${name}`).join(" ");
  return fill(node, attributes, children);
}

function svg(tag, kind, attributes = {}, ...children) {
  return fill(
    document.createElementNS(SVG, tag),
    { class: `ttt-${kind}`, ...attributes },
    children,
  );
}

/** A screen reader repeats a live region whenever its text is set, even to what it was. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
}

const range = (length) => Array.from({ length }, (_, index) => index);
const afterNextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const letterOf = (col) => String.fromCharCode(97 + col);
const nameOf = (cell, cols) => letterOf(cell % cols) + (Math.floor(cell / cols) + 1);
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
const checkbox = (label, attributes) =>
  html("label.check", {}, html("input", { type: "checkbox", ...attributes }), label);

/** The cells, with their lines, stones and signs. It reports the move that a person picks. */
class Grid {
  constructor(onMove) {
    this.onMove = onMove;
    this.element = html("div.frame");
  }

  /** `say` turns the names of cells into those that the person sees. */
  show(board, { marks = [], mayMove, numberedAfter, fromBottom, say }) {
    const shape = [board.rows, board.cols, board.has_stones, fromBottom].join();
    if (shape !== this.shape) this.build(board, fromBottom);
    if (!mayMove || !board.slides?.some((slide) => slide.from === this.picked)) this.picked = null;
    Object.assign(this, { shape, board, mayMove });
    this.redraw = () => this.show(board, { marks, mayMove, numberedAfter, fromBottom, say });

    const stones = board.grid.flat();
    const numbers = new Map(board.targets.map((cell, ply) => [cell, ply + 1 - numberedAfter]));
    this.playable = new Set(mayMove ? this.playableCells() : []);
    const [forbidden, winning] = [new Set(board.forbidden_moves), new Set(board.winning_line)];
    this.cells.forEach((node, cell) => {
      const stone = stones[cell];
      const mark = marks.find((each) => each.to === cell)?.kind;
      const isLast = cell === board.targets.at(-1);
      const number = stone && numbers.get(cell) > 0 ? numbers.get(cell) : null;
      const words = [
        say(nameOf(cell, board.cols)),
        stone ?? (forbidden.has(cell) ? "forbidden" : "empty"),
        number && `move ${number}`,
        isLast && "last move",
        winning.has(cell) && "winning line",
        MARK_WORDS[mark],
      ];
      const attributes = {
        "aria-label": words.filter(Boolean).join(", "),
        "aria-selected": cell === this.picked && "true",
        "data-stone": stone,
        "data-number": number,
        "data-last": isLast && "",
        "data-winning": winning.has(cell) && "",
        "data-forbidden": forbidden.has(cell) && "",
        "data-target": this.picked !== null && this.playable.has(cell) && !stone && "",
        "data-mark": mark,
      };
      // A move changes few cells, and the others must cost the browser nothing.
      const look = Object.values(attributes).join();
      if (look === this.looks[cell]) return;
      this.looks[cell] = look;
      setAttributes(node, attributes);
      setText(node.firstChild, SIGNS[mark] ?? "");
    });
    this.hover(this.hovered);
    this.underlay.replaceChildren(
      ...board.runs.map(([start, end]) => this.line("run", start, end)),
      ...marks
        .filter((m) => m.from !== null)
        .map((m) => this.line(`slide ttt-${m.kind}`, m.from, m.to)),
    );
  }

  build(board, fromBottom) {
    const { rows, cols, has_diagonals } = board;
    Object.assign(this, { cols, looks: [], hovered: -1 });
    this.cells = range(rows * cols).map((cell) =>
      html(
        "div.cell",
        { role: "gridcell", tabindex: -1, "data-cell": cell },
        html("i", { "aria-hidden": true }),
      ),
    );
    this.grid = html(
      "div.cells",
      {
        role: "grid",
        "aria-label": `Board of ${rows} rows and ${cols} columns`,
        onclick: (event) => this.click(event),
        onkeydown: (event) => this.press(event),
        onpointerover: (event) =>
          this.hover(event.pointerType === "touch" ? -1 : this.cellOf(event)),
        onpointerleave: () => this.hover(-1),
      },
      range(rows).map((row) =>
        html("div.row", { role: "row" }, this.cells.slice(row * cols, (row + 1) * cols)),
      ),
    );
    const drawing = { viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": true };
    const labels = (kind, texts) =>
      html(
        `div.${kind}`,
        { "aria-hidden": true },
        texts.map((text) => html("span", {}, text)),
      );
    this.underlay = svg("svg", "underlay", drawing);
    const field = html(
      "div.field",
      {},
      labels(fromBottom ? "letters.below" : "letters", range(cols).map(letterOf)),
      labels(
        "digits",
        range(rows).map((row) => (fromBottom ? rows - row : row + 1)),
      ),
      board.has_stones && svg("svg", "lines", drawing, this.lines(board)),
      this.underlay,
      this.grid,
    );
    const look = board.has_stones ? "div.board.stones" : "div.board.squares";
    this.element.replaceChildren(html(look, { "data-slides": has_diagonals }, field));
    this.moveCursor(Math.floor(rows / 2) * cols + Math.floor(cols / 2), false);
  }

  lines({ rows, cols, has_diagonals, stars }) {
    const lastRow = (rows - 1) * cols;
    const ends = [
      ...range(rows).map((row) => [row * cols, (row + 1) * cols - 1]),
      ...range(cols).map((col) => [col, lastRow + col]),
      ...(has_diagonals
        ? [
            [0, lastRow + cols - 1],
            [cols - 1, lastRow],
          ]
        : []),
    ];
    const dots = stars
      .map((cell) => this.centre(cell))
      .map(([cx, cy]) => svg("circle", "star", { cx, cy, r: 0.1 }));
    return [...ends.map(([start, end]) => this.line("line", start, end)), ...dots];
  }

  centre(cell) {
    return [(cell % this.cols) + 0.5, Math.floor(cell / this.cols) + 0.5];
  }

  line(kind, start, end) {
    const [[x1, y1], [x2, y2]] = [this.centre(start), this.centre(end)];
    return svg("line", kind, { x1, y1, x2, y2 });
  }

  playableCells() {
    const { slides, legal_moves } = this.board;
    if (!slides?.length) return legal_moves;
    return slides.flatMap((slide) =>
      slide.from === this.picked ? [slide.from, slide.to] : [slide.from],
    );
  }

  /** One cell at a time is a stop for Tab, and the arrow keys move that stop. */
  moveCursor(cell, takesFocus) {
    this.cells[this.cursor]?.setAttribute("tabindex", -1);
    this.cursor = cell;
    this.cells[cell].setAttribute("tabindex", 0);
    if (takesFocus) this.focus();
  }

  focus() {
    this.cells[this.cursor].focus({ preventScroll: true });
  }

  cellOf(event) {
    return this.cells.indexOf(event.target.closest(".ttt-cell"));
  }

  /** Under the pointer, a playable cell shows a faint stone. -1 is no cell. */
  hover(cell) {
    if (cell !== this.hovered) this.cells[this.hovered]?.removeAttribute("data-hover");
    this.hovered = cell;
    if (cell >= 0)
      setAttributes(this.cells[cell], { "data-hover": this.playable.has(cell) && this.board.turn });
  }

  click(event) {
    const cell = this.cellOf(event);
    if (cell < 0) return;
    this.moveCursor(cell, true);
    this.pick(cell);
  }

  press(event) {
    const { rows, cols } = this.board;
    const [row, col] = [Math.floor(this.cursor / cols), this.cursor % cols];
    const target = {
      ArrowLeft: [row, col - 1],
      ArrowRight: [row, col + 1],
      ArrowUp: [row - 1, col],
      ArrowDown: [row + 1, col],
      Home: [row, 0],
      End: [row, cols],
      PageUp: [0, col],
      PageDown: [rows, col],
    }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target)
      this.moveCursor(clamp(target[0], 0, rows - 1) * cols + clamp(target[1], 0, cols - 1), true);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat) this.pick(this.cursor);
    event.preventDefault();
  }

  /** A slide takes two picks: the stone, and then its new point. */
  pick(cell) {
    const { slides, grid, turn } = this.board;
    if (!this.mayMove) return;
    if (
      slides?.length &&
      grid.flat()[cell] === turn &&
      slides.some((slide) => slide.from === cell)
    ) {
      this.picked = this.picked === cell ? null : cell;
      this.redraw();
    } else {
      this.onMove(this.picked, cell);
    }
  }
}

/** The graph, the slider and the verdicts of a review. It reports the ply that is wanted. */
class Reviewer {
  constructor(review, onSeek) {
    const { steps, chances } = review;
    const last = steps.length - 1;
    const seek = (this.seek = (ply) => {
      this.ply = clamp(ply, 0, last);
      onSeek();
    });
    const jump = (label, sign, target) =>
      html(
        "button",
        { type: "button", "aria-label": label, title: label, onclick: () => seek(target()) },
        sign,
      );
    this.review = review;
    this.ply = review.decisive ?? last;
    this.mistakes = range(steps.length)
      .filter((ply) => steps[ply].better)
      .map((ply) => [ply, html("button", { type: "button", onclick: () => seek(ply) })]);
    this.slider = html("input.slider", {
      type: "range",
      min: 0,
      max: last,
      "aria-label": "Move",
      oninput: () => seek(this.slider.valueAsNumber),
    });
    this.verdict = html("div.verdict", { "aria-live": "polite" });
    this.element = html(
      "section.review",
      { "aria-label": "Review" },
      this.graph([chances[0] ?? 0.5, ...chances], seek),
      this.slider,
      html(
        "div.stepper",
        {},
        jump("To the start", "«", () => 0),
        jump("Previous move", "‹", () => this.ply - 1),
        jump("Next move", "›", () => this.ply + 1),
        jump("To the end", "»", () => last),
      ),
      this.verdict,
      html("h2", {}, this.mistakes.length ? "Mistakes" : "No mistake was found."),
      html(
        "div.mistakes",
        {},
        this.mistakes.map(([, button]) => button),
      ),
    );
  }

  /** X's chances by ply, with a dot at each mistake. Pointing at it seeks. */
  graph(chances, seek) {
    const last = Math.max(chances.length - 1, 1);
    const percent = (share) => `${100 * share}%`;
    const points = chances.map((chance, ply) => `${ply / last},${1 - chance}`);
    const area = svg("polygon", "area", { points: `0,1 ${points.join(" ")} 1,1` });
    const curve = svg("polyline", "curve", { points: points.join(" ") });
    const follow = (event) => {
      const box = graph.getBoundingClientRect();
      if (event.buttons) seek(Math.round(((event.clientX - box.left) / box.width) * last));
    };
    this.cursor = svg("line", "cursor", { y1: 0, y2: "100%" });
    this.place = (ply) => percent(ply / last);
    const graph = svg(
      "svg",
      "graph",
      {
        role: "img",
        "aria-label": "X's chances after each move",
        onpointerdown: follow,
        onpointermove: follow,
      },
      svg("svg", "plot", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, area, curve),
      svg("line", "even", { x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
      svg("text", "axis", { x: 4, y: 14 }, "X wins"),
      svg("text", "axis", { x: 4, y: "100%", dy: -6 }, "O wins"),
      this.cursor,
      this.mistakes.map(([ply]) =>
        svg("circle", "slip", { cx: this.place(ply), cy: percent(1 - chances[ply]), r: 4 }),
      ),
    );
    return graph;
  }

  /** The position after the chosen ply, given the game's last. */
  position(end) {
    const { start, steps } = this.review;
    const { forbidden_moves = [], pairs } = steps[this.ply];
    if (this.ply === steps.length - 1) return end;
    const grid = start.map((row) => [...row]);
    for (const [cell, stone] of steps.slice(1, this.ply + 1).flatMap((step) => step.changes)) {
      grid[Math.floor(cell / end.cols)][cell % end.cols] = stone;
    }
    const targets = end.targets.slice(0, this.ply);
    return { ...end, grid, targets, forbidden_moves, pairs, runs: [], winning_line: [] };
  }

  get marks() {
    return this.review.steps[this.ply].marks;
  }

  show(say) {
    const { steps, decisive } = this.review;
    const { move, verdict, better, line, comment } = steps[this.ply];
    const heading = move ? say(`Move ${this.ply}: ${move}`) : "The start";
    const badge = this.ply === decisive ? "Decisive" : "Mistake";
    this.slider.value = this.ply;
    setAttributes(this.slider, { "aria-valuetext": heading });
    setAttributes(this.cursor, { x1: this.place(this.ply), x2: this.place(this.ply) });
    const parts = [
      html(
        "p.move",
        {},
        html("b", {}, heading),
        better && " ",
        better && html("span.badge", {}, badge),
      ),
      verdict && html("p", {}, `It ${verdict}.`),
      better && html("p.advice", {}, html("b", {}, "Better: "), say(`${better}.`)),
      line && html("p.muted", {}, say(`It could go on ${line}.`)),
      comment && html("blockquote", { dir: "auto" }, comment),
    ];
    this.verdict.replaceChildren(...parts.filter(Boolean));
    for (const [ply, button] of this.mistakes) {
      setText(button, say(`${ply}. ${steps[ply].move}`));
      setAttributes(button, { "aria-current": ply === this.ply && "true" });
    }
  }
}

/** Opens a form with the present game's settings. `submit` resolves to a refusal, or to nothing. */
function askForNewGame(parent, { board, settings }, submit) {
  const labelled = (label, control) => html("label.setting", {}, html("span", {}, label), control);
  const menu = (label, name, choices, chosen) =>
    labelled(
      label,
      html(
        "select",
        { name, "aria-label": label },
        choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
      ),
    );
  const size = (label, name) =>
    labelled(
      label,
      html("input", {
        type: "number",
        name,
        min: 1,
        max: MAX_SIDE,
        required: true,
        value: board[name],
      }),
    );
  const preset = (label, values) =>
    html(
      "button",
      {
        type: "button",
        onclick: () =>
          Object.entries(values).forEach(([name, value]) => (form.elements[name].value = value)),
      },
      label,
    );
  const levelNote = { 0: " (at random)", 1: " (a beginner)", [MAX_LEVEL]: " (full strength)" };
  const opponents = [
    ...(settings.player === null ? [] : [["player", settings.player]]),
    ["person", "Another person"],
    ...range(MAX_LEVEL + 1).map((level) => [level, `Level ${level}${levelNote[level] ?? ""}`]),
  ];
  const rules = [
    ["freestyle", "Freestyle"],
    ["exact", "Exact: longer runs do not win"],
    ["renju", "Renju"],
  ];
  const games = {
    plain: [
      html(
        "div.presets",
        {},
        preset("Tic-tac-toe", { rows: 3, cols: 3, k: 3, rule: "freestyle" }),
        preset("4×4", { rows: 4, cols: 4, k: 4, rule: "freestyle" }),
        preset("Gomoku", { rows: 15, cols: 15, k: 5, rule: "freestyle" }),
        preset("Renju", { rows: 15, cols: 15, k: 5, rule: "renju" }),
      ),
      html("div.columns", {}, size("Rows", "rows"), size("Columns", "cols"), size("In a row", "k")),
      menu("Rule", "rule", rules, board.rule),
      checkbox("Open by Swap2, in which X is the opener", {
        name: "swap2",
        checked: settings.swap2,
      }),
    ],
    pente: [checkbox("Tournament rule", { name: "tournament", checked: board.tournament })],
    terni: [
      checkbox("The first stone may take the centre", {
        name: "centre_opening",
        checked: board.centre_opening ?? true,
      }),
      checkbox("Stones slide only to the next point", {
        name: "adjacent",
        checked: board.adjacent ?? true,
      }),
    ],
  };
  const groups = Object.entries(games).map(([game, parts]) =>
    html("fieldset", { "data-game": game }, parts),
  );
  const showChosenGame = () =>
    groups.forEach(
      (each) => (each.hidden = each.disabled = each.dataset.game !== form.elements.game.value),
    );
  const valueOf = ({ type, checked, value }) =>
    type === "checkbox" ? checked : /^\d+$/.test(value) ? Number(value) : value;
  const start = async (event) => {
    event.preventDefault();
    const controls = [...form.querySelectorAll("[name]:enabled")];
    const refusal = await submit({
      action: "new",
      ...Object.fromEntries(controls.map((each) => [each.name, valueOf(each)])),
    });
    if (refusal) setText(error, refusal);
    else dialog.close();
  };
  const error = html("p.error", { role: "alert" });
  const form = html(
    "form",
    { onsubmit: start, onchange: showChosenGame },
    html("h2", {}, "New game"),
    menu(
      "Game",
      "game",
      [
        ["plain", "Tic-tac-toe, gomoku or renju"],
        ["pente", "Pente"],
        ["terni", "Terni lapilli"],
      ],
      board.game,
    ),
    groups,
    html(
      "div.columns",
      {},
      menu("Opponent", "opponent", opponents, settings.opponent),
      menu(
        "Your side",
        "side",
        [
          ["X", "X, who begins"],
          ["O", "O"],
        ],
        settings.side,
      ),
    ),
    error,
    html(
      "div.buttons",
      {},
      html("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      html("button.primary", { type: "submit" }, "Start"),
    ),
  );
  const dialog = html("dialog", { "aria-label": "New game", onclose: () => dialog.remove() }, form);
  showChosenGame();
  parent.append(dialog);
  dialog.showModal();
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The whole page. `send` takes a request, and resolves to Python's reply. */
class App {
  constructor(parent, send) {
    this.send = send;
    this.queue = Promise.resolve(); // Requests go one at a time, so that they keep their order.
    this.grid = new Grid((from, to) => this.move(from, to));
    this.buttonsByLabel = new Map();
    const part = (name, selector, attributes) => (this[name] = html(selector, attributes));
    this.numbers = checkbox("Move numbers", { onchange: () => this.draw() });
    this.fromBottom = checkbox("Row 1 at the bottom", { onchange: () => this.draw() });
    this.layout = html(
      "div.layout",
      {},
      html("header", {}, part("title", "h1"), part("subtitle", "p.muted", { dir: "auto" })),
      part("players", "div.players"),
      this.grid.element,
      html(
        "div.panel",
        {},
        part("status", "p.status", { role: "status" }),
        part("buttons", "div.buttons"),
        part("progress", "progress", { "aria-label": "Progress of the review" }),
        part("error", "p.error", { role: "alert" }),
        part("log", "div.log", { role: "log", "aria-live": "polite" }),
        html("div.options", {}, this.numbers, this.fromBottom),
      ),
    );
    // JupyterLab would otherwise take the arrow keys and Enter for itself.
    this.root = html("div.app", { "data-lm-suppress-shortcuts": true }, this.layout);
    parent.append(this.root);
  }

  show(view) {
    const hadFocus = this.root.contains(document.activeElement);
    if (!this.view) this.fromBottom.control.checked = view.rows_from_bottom;
    if (view.review && !this.reviewer) {
      this.reviewer = new Reviewer(view.review, () => this.draw());
      this.status.after(this.reviewer.element);
    } else if (this.reviewer && !view.review) {
      this.reviewer.element.remove();
      this.reviewer = null;
    }
    this.view = this.confirmed = view;
    this.draw();
    const hasLostFocus = hadFocus && !this.root.contains(document.activeElement); // Its button has gone.
    if (hasLostFocus) (this.reviewer?.slider ?? this.grid).focus();
  }

  /** Python counts rows from the top. Only its own sentences may be passed, and no user's text. */
  say = (text) => {
    const { rows } = this.view.board;
    if (!this.fromBottom.control.checked) return text;
    return text.replace(/\b([a-t])(\d\d?)\b/g, (name, letter, row) =>
      row <= rows ? letter + (rows + 1 - row) : name,
    );
  };

  draw() {
    const { view, reviewer, say } = this;
    const board = reviewer ? reviewer.position(view.board) : view.board;
    this.drawBoard(board);
    setText(this.title, view.title);
    setText(this.subtitle, view.subtitle);
    setText(this.status, view.activity || view.status);
    setText(this.error, view.fault ?? "");
    setAttributes(this.progress, { hidden: view.progress == null, value: view.progress });
    this.players.replaceChildren(...["X", "O"].map((side) => this.player(side, board)));
    this.layout.toggleAttribute("data-reviewing", Boolean(reviewer));
    reviewer?.show(say);
    this.drawLog();
    this.drawButtons();
  }

  drawBoard(board) {
    const { view, reviewer, say } = this;
    this.layout.style.setProperty("--rows", board.rows);
    this.layout.style.setProperty("--cols", board.cols);
    this.grid.show(board, {
      marks: reviewer ? reviewer.marks : view.marks,
      mayMove: view.may_move,
      numberedAfter: this.numbers.control.checked ? 0 : (view.numbered_after ?? Infinity),
      fromBottom: this.fromBottom.control.checked,
      say,
    });
  }

  player(side, board) {
    const pairs = board.pairs?.[side];
    return html(
      board.has_stones ? "div.player.stones" : "div.player.squares",
      { "data-to-move": !this.reviewer && !this.view.is_over && board.turn === side },
      html("span.cell", { "data-stone": side, role: "img", "aria-label": side }),
      board.has_stones && html("b", { "aria-hidden": true }, side),
      html(
        "span.name",
        {},
        html("bdi", {}, this.view.players[side] || (!board.has_stones && side)),
        pairs != null && html("small", {}, `${pairs} ${pairs === 1 ? "pair" : "pairs"}`),
      ),
    );
  }

  /** Lines are only ever added, since a screen reader announces each addition. */
  drawLog() {
    const log = this.view.log ?? [];
    const lines = new Map(
      [...this.log.children].map((line) => [Number(line.dataset.number), line]),
    );
    for (const [number, text] of log) {
      if (lines.has(number)) setText(lines.get(number), this.say(text));
      else this.log.append(html("p", { "data-number": number }, this.say(text)));
    }
    while (this.log.children.length > log.length) this.log.firstChild.remove();
  }

  /** A button that stays keeps its element, and with `aria-disabled` its focus too. */
  drawButtons() {
    const { buttons = [], settings } = this.view;
    const wanted = settings ? [...buttons, { label: "New game…", is_enabled: true }] : buttons;
    const nodes = wanted.map(({ label, request, is_enabled, is_primary }) => {
      const node = this.buttonsByLabel.get(label) ?? html("button", { type: "button" }, label);
      this.buttonsByLabel.set(label, node);
      setAttributes(node, {
        "aria-disabled": !is_enabled && "true",
        class: is_primary && "ttt-primary",
      });
      node.onclick = () => {
        if (!request) askForNewGame(this.root, this.view, (chosen) => this.ask(chosen));
        else if (is_enabled) this.request(request);
      };
      return node;
    });
    for (const node of [...this.buttons.children]) if (!nodes.includes(node)) node.remove();
    nodes.forEach((node, index) => {
      if (this.buttons.children[index] !== node)
        this.buttons.insertBefore(node, this.buttons.children[index] ?? null);
    });
  }

  /** A legal move is drawn before Python has seen it. The next view has what follows from it. */
  move(from, to) {
    const { board, is_shared } = this.view;
    const isSlide = board.slides?.some((slide) => slide.from === from && slide.to === to);
    if (isSlide || (!board.slides?.length && board.legal_moves.includes(to))) {
      const stoneOn = (cell, stone) => (cell === to ? board.turn : cell === from ? null : stone);
      const grid = board.grid.map((stones, row) =>
        stones.map((stone, col) => stoneOn(row * board.cols + col, stone)),
      );
      const guess = {
        ...board,
        grid,
        targets: [...board.targets, to],
        legal_moves: [],
        slides: [],
      };
      this.view = { ...this.view, board: guess, marks: [], may_move: is_shared };
      this.drawBoard(guess);
      this.queue = this.queue.then(afterNextFrame); // The engine must not take the core before that.
    }
    const cells = from === null ? [to] : [from, to];
    this.request({ action: "move", move: cells.map((cell) => nameOf(cell, board.cols)).join("-") });
  }

  /** Resolves to the reason why the request was refused, if it was. */
  async ask(request) {
    const reply = await (this.queue = this.queue.then(() => this.send(request)));
    if (reply.file) download(reply.file);
    return reply.error;
  }

  async request(request) {
    const refusal = await this.ask(request);
    if (refusal) this.complain(this.say(refusal));
  }

  complain(text) {
    this.view = { ...this.confirmed, fault: text };
    this.draw();
  }
}

// The three ways in.

function openDocument(send) {
  const app = new App(document.querySelector("main"), send);
  app.show(JSON.parse(document.getElementById("view").textContent));
  return app;
}

export function showFile() {
  const { reviewer } = openDocument();
  document.addEventListener("keydown", ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !target.closest(".ttt-slider, .ttt-cells")) reviewer.seek(reviewer.ply + step);
  });
}

export function showLive() {
  const gone = "The connection is lost. Is the command still running?";
  const app = openDocument((request) =>
    fetch("action", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
    })
      .then((response) => response.json())
      .catch(() => ({ error: gone })),
  );
  // A browser allows few connections to one server, so a hidden tab gives its stream up.
  let events;
  const follow = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("events");
    events.onerror = () => app.complain(gone);
    events.onmessage = ({ data }) => {
      const view = JSON.parse(data);
      if (view.version > app.view.version || app.view.fault === gone) app.show(view);
      document.title = view.title;
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

/** What anywidget calls. A widget may be on the screen twice, so each request has a random id. */
export default {
  render({ model, el }) {
    const waiting = new Map();
    const app = new App(el, (request) => {
      const id = Math.random();
      model.send({ id, request });
      return new Promise((resolve) => waiting.set(id, resolve));
    });
    const show = () => app.show(model.get("_shown"));
    const hear = ({ id, reply }) => {
      waiting.get(id)?.(reply);
      waiting.delete(id);
    };
    model.on("change:_shown", show);
    model.on("msg:custom", hear);
    show();
    return () => {
      model.off("change:_shown", show);
      model.off("msg:custom", hear);
    };
  },
};
