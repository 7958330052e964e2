// The page's side of an editor: sends commands, shows frames, and keeps a copy of the last edit.
// The engine holds the board, the view, the selection and undo. This holds only how they look.

import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { Connection, MOST_FILE_BYTES, TOO_LARGE } from "./connection.js";
import { find, messageOf } from "./dom.js";
import { Trail } from "./dots.js";
import { Notice } from "./notices.js";

/** @import { Point } from "./board.js" */
/** @import { Bytes, Cell, Engine, Frame, Reply, Words } from "./connection.js" */
/** @typedef {"pencil" | "eraser" | "select" | "pan"} Tool */
/** @typedef {{bytes: Bytes, keepsMarks: boolean, rule?: string}} PatternFile */

/** In CSS pixels, the width of a cell that is easy to point at. */
const EASY_CELL = 20;
/** A hidden page has no animation frames, and must still keep its promises. */
const LONGEST_WAIT_TO_PAINT = 200;
/** At most one part in this many of the engine's time goes to backups. */
const BACKUP_SHARE = 5;
const LIFTING = ["paste", "move", "transform", "advance", "fill"];
const PREFERS_LIGHT = matchMedia("(prefers-color-scheme: light)");

/**
 * Its events are `frame`, when a new one has been painted; `refresh`, when anything has; `backup`;
 * and `end`, when the engine has gone.
 */
export class Editor extends EventTarget {
  /** @type {Tool} */
  tool = "pan";
  /** The state that the pencil draws. */
  state = 1;
  /** `light`, `dark`, `fade`, or else as the system prefers. */
  theme = "auto";
  /** Where the mouse is, while it is over the board. @type {Point | undefined} */
  mouse;
  /** The cell that the arrow keys are on, if they move one. @type {Cell | undefined} */
  keyboardCell;
  /** Whether the floating cells go with the mouse, until a click. */
  isCarrying = false;
  /** Whether the floating cells are random ones. */
  isFilling = false;
  /** The name of the file that was opened, without its extension. */
  fileStem = "";
  /** The board after the last edit. It outlives the engine. @type {PatternFile | undefined} */
  backup;
  /** Gives the script of a saved web page. @type {(() => Promise<string>) | undefined} */
  pageScript;
  /** Gives a link to the board, where there is a site to link to. @type {(() => Promise<string>) | undefined} */
  makeLink;
  /** Why the engine has gone, if it has. @type {string | undefined} */
  ending;

  #engine;
  /** @type {Connection} */
  #connection;
  /** One that has come and is not painted yet. @type {Frame | undefined} */
  #nextFrame;
  /** The calls of `settled` that are still to be answered. */
  #waiters = 0;
  /** @type {(() => void) | undefined} */
  #cancelPaint;
  /** The number of the last command that makes cells float. */
  #lastLift = 0;
  #backedUpRevision = 0;
  #isBackingUp = false;
  #size = [300, 150];

  /** @param {ShadowRoot} root @param {Engine} engine */
  constructor(root, engine) {
    super();
    this.root = root;
    this.app = find(root, ".app");
    this.board = new Board(find(root, "canvas", HTMLCanvasElement));
    this.chart = new Chart(find(root, "#chart"));
    this.note = new Notice(find(root, "#note"));
    this.error = new Notice(find(root, "#error"));
    this.answer = new Notice(find(root, "#answer"));
    this.banner = new Notice(find(root, "#banner"));
    this.#engine = engine;
    this.#connection = this.connect();
    this.#watchSize();
    PREFERS_LIGHT.addEventListener("change", () => this.setTheme(this.theme));
  }

  get frame() {
    return this.board.frame;
  }

  /** Whether the frame may be out of date, since commands are on their way. */
  get isBehind() {
    return (this.frame?.handled ?? 0) < this.#connection.sent;
  }

  /** Whether cells are floating, or will be once the engine has caught up with quick fingers. */
  get isFloating() {
    return !!this.frame && (this.frame.is_floating || this.frame.handled < this.#lastLift);
  }

  /** Whether it has all its controls, and is not only a player. */
  get isFull() {
    return this.app.dataset.controls === "full";
  }

  /** Starts with the engine, or starts again after it has gone. */
  connect() {
    this.#connection?.close();
    this.#connection = new Connection(
      this.#engine,
      (frame) => {
        this.#nextFrame = frame;
        // A script that awaits this frame need not also wait for the screen.
        if (this.#waiters > 0 && !frame.is_playing) this.#paint();
        else this.refresh();
      },
      (reason) => {
        this.ending = reason;
        this.dispatchEvent(new Event("end"));
        this.refresh();
      },
    );
    this.ending = this.#nextFrame = undefined;
    this.#lastLift = this.#backedUpRevision = 0;
    this.banner.hide();
    this.board.forgetMoves();
    this.#resize();
    this.setTheme(this.theme);
    this.#connection.askForFrame();
    return this.#connection;
  }

  close() {
    this.#connection.close();
  }

  /** Sends a command. The promise is rejected with its error. @param {Words} words @param {Bytes} [file] */
  ask(words, file) {
    if (LIFTING.includes(String(words[0]))) this.#lastLift = this.#connection.sent + 1;
    return this.#connection.ask(words, file);
  }

  /** Sends a command, and shows its error or its warnings. @param {Words} words @param {Bytes} [file] */
  async send(words, file) {
    try {
      return this.#warn(await this.ask(words, file));
    } catch (error) {
      this.complain(error);
      return undefined;
    }
  }

  /** @param {Reply} reply */
  #warn(reply) {
    if (reply.warnings.length > 0) this.note.flash(reply.warnings.join("\n"));
    return reply;
  }

  /** @param {unknown} error */
  complain(error) {
    if (this.ending === undefined) this.error.show(messageOf(error));
  }

  /** The first frame that shows all the commands so far carried out. @returns {Promise<Frame>} */
  settled({ waitsForJump = true } = {}) {
    const [number, done] = [this.#connection.sent, new AbortController()];
    return new Promise((resolve, reject) => {
      const check = (/** @type {Event | undefined} */ event) => {
        const { frame } = this;
        const problem = this.ending ?? (event?.type === "frame" ? frame?.problem : null);
        if (problem) reject(new Error(problem));
        else if (frame && event && frame.handled >= number && !(waitsForJump && frame.is_busy))
          resolve(frame);
        else return;
        this.#waiters--;
        done.abort();
      };
      this.#waiters++;
      for (const type of ["frame", "end"]) this.addEventListener(type, check, done);
      check(undefined);
    });
  }

  /**
   * Puts a pattern on the board. The promise is rejected with the reader's message.
   *
   * @param {string | Blob} source @param {{rule?: string, keepsMarks?: boolean}} options
   */
  async open(source, { rule = "", keepsMarks = false } = {}) {
    const bytes = await bytesOf(source);
    const [reply] = await Promise.all([
      this.ask(["open", keepsMarks, rule], bytes),
      this.settled(),
    ]);
    this.fileStem = source instanceof File ? source.name.replace(/(\.\w+)?(\.gz)?$/, "") : "";
    this.error.hide();
    this.answer.hide();
    this.setTool(this.frame?.population === 0n && this.isFull ? "pencil" : "pan");
    if (!this.isFull) {
      this.backup = { bytes, keepsMarks, rule };
      return;
    }
    const reopen = () => {
      this.note.hide();
      this.open(source, { rule, keepsMarks: true }).catch((error) => this.complain(error));
    };
    if (reply.has_marks) this.note.show(reply.warnings.join("\n"), { "Keep the marks": reopen });
    else this.#warn(reply);
  }

  /** Makes a pattern float, to be put down with a click. @param {string | Blob} source */
  async paste(source) {
    const at = this.keyboardCell ?? (this.mouse && this.board.cellAt(this.mouse));
    const bytes = await bytesOf(source);
    this.error.hide();
    [this.isCarrying, this.isFilling] = [true, false];
    if (!(await this.send(["paste", ...(at ? [at.x, at.y] : [])], bytes))) this.isCarrying = false;
  }

  /** @param {Tool} tool */
  setTool(tool) {
    this.tool = tool;
    this.refresh();
  }

  /** @param {string} theme */
  setTheme(theme) {
    const isLight =
      theme === "light" || (!["dark", "fade"].includes(theme) && PREFERS_LIGHT.matches);
    this.theme = theme;
    this.app.dataset.scheme = isLight ? "light" : "dark";
    this.board.trail = theme === "fade" ? new Trail() : undefined;
    this.send(["theme", this.app.dataset.scheme]);
  }

  /** Moves the view right and down by so many pixels. @param {number} x @param {number} y */
  pan(x, y) {
    this.send(["pan", x, y]);
    this.board.move(this.#connection.sent, { x: -x, y: -y, scale: 1 });
    this.refresh();
  }

  /** Doubles the size of things so many times, about a point. @param {number} doublings */
  zoom(doublings, point = this.board.middle) {
    if (!this.frame) return;
    const { middle } = this.board;
    const { x, y } = this.frame.tracking === "follow" ? middle : point;
    const allowed = Math.min(doublings, this.frame.closest_zoom - this.board.zoom);
    const scale = 2 ** allowed;
    this.send(["zoom", allowed, x - middle.x, y - middle.y]);
    this.board.move(this.#connection.sent, { x: x - x * scale, y: y - y * scale, scale });
    this.refresh();
  }

  /** Zooms to the next scale at which cells are sharp: 1/4, 1/2, 1, 2, 3, 4, 6, 8, 12 ... pixels.
   * @param {number} direction 1 for in, -1 for out, 0 for the nearest. @param {Point} [point] */
  zoomStep(direction, point) {
    const { zoom } = this.board;
    const whole = [-1, 0, 1, 2].map((step) => Math.floor(zoom) + step);
    const sharp = [...whole, ...whole.filter((it) => it >= 1).map((it) => it + Math.log2(1.5))];
    const changes = sharp
      .map((it) => it - zoom)
      .filter((it) => direction === 0 || it * direction > 0.05);
    this.zoom(
      changes.reduce((a, b) => (Math.abs(a) < Math.abs(b) ? a : b)),
      point,
    );
  }

  /** Whether single cells can be pointed at. */
  get canDraw() {
    return this.frame?.level === 0 && this.board.zoom >= 0;
  }

  #watchSize() {
    const observer = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
      const rough = [contentRect.width, contentRect.height].map((it) =>
        Math.round(it * devicePixelRatio),
      );
      const exact = devicePixelContentBoxSize?.[0];
      // An emulated screen gives its exact size in the wrong unit.
      const isExact = exact && Math.abs(exact.inlineSize - rough[0]) <= 1;
      this.#resize(isExact ? [exact.inlineSize, exact.blockSize] : rough);
      this.board.paint();
    });
    try {
      observer.observe(this.board.canvas, { box: "device-pixel-content-box" });
    } catch {
      observer.observe(this.board.canvas);
    }
  }

  /** @param {number[]} [size] */
  #resize(size) {
    const { canvas } = this.board;
    size ??= [canvas.clientWidth, canvas.clientHeight].map((it) =>
      Math.round(it * devicePixelRatio),
    );
    if (!size.includes(0)) this.#size = size.map((side) => Math.min(side, 16384));
    [canvas.width, canvas.height] = this.#size;
    this.send(["resize", ...this.#size, Math.min(Math.round(EASY_CELL * devicePixelRatio), 255)]);
  }

  /** Paints everything soon. */
  refresh() {
    if (this.#cancelPaint) return;
    const paint = () => this.#paint();
    const [request, timer] = [
      requestAnimationFrame(paint),
      setTimeout(paint, LONGEST_WAIT_TO_PAINT),
    ];
    this.#cancelPaint = () => {
      cancelAnimationFrame(request);
      clearTimeout(timer);
      this.#cancelPaint = undefined;
    };
  }

  #paint() {
    this.#cancelPaint?.();
    const frame = this.#nextFrame;
    this.#nextFrame = undefined;
    if (frame) {
      // The engine makes the next while this one is painted.
      this.#connection.askForFrame();
      this.#take(frame);
    }
    const isDrawing = ["pencil", "eraser"].includes(this.tool) && this.canDraw && !this.isFloating;
    this.board.cursor =
      this.keyboardCell ?? (isDrawing ? this.mouse && this.board.cellAt(this.mouse) : undefined);
    this.board.paint();
    this.dispatchEvent(new Event("refresh"));
    if (frame) this.dispatchEvent(new Event("frame"));
  }

  /** @param {Frame} frame */
  #take(frame) {
    const old = this.frame;
    if (old?.generation !== frame.generation || old.revision !== frame.revision)
      this.board.places = [];
    if (!old && frame.population === 0n && this.isFull) this.tool = "pencil";
    if (this.state >= frame.states.length) this.state = 1;
    if (frame.problem) this.error.show(frame.problem);
    this.board.setFrame(frame);
    if (!this.isFloating) this.isCarrying = this.isFilling = false;
    this.chart.add(frame);
    this.#backUp();
  }

  async #backUp() {
    const { frame } = this;
    if (!frame || !this.isFull || this.#isBackingUp || frame.revision === this.#backedUpRevision)
      return;
    [this.#isBackingUp, this.#backedUpRevision] = [true, frame.revision];
    const began = performance.now();
    try {
      this.backup = {
        bytes: (await this.ask(["backup"])).file,
        keepsMarks: frame.states.length > 2,
      };
      this.dispatchEvent(new Event("backup"));
    } catch (error) {
      this.complain(`the page has no copy of this edit: ${messageOf(error)}`);
    }
    setTimeout(
      () => {
        this.#isBackingUp = false;
        this.#backUp();
      },
      (performance.now() - began) * (BACKUP_SHARE - 1),
    );
  }
}

/** @param {string | Blob} source */
export async function bytesOf(source) {
  if ((typeof source === "string" ? source.length : source.size) > MOST_FILE_BYTES)
    throw new Error(TOO_LARGE);
  return typeof source === "string"
    ? new TextEncoder().encode(source)
    : new Uint8Array(await source.arrayBuffer());
}
