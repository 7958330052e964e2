//! Commands, replies and frames as the bytes that pass between a page and its editor. The other end
//! is `web/src/connection.js`. The two ship together, so any of this may change.
//!
//! ```text
//! message = one line of JSON, "\n", any bytes
//!
//! command   ["7", "draw", "12", "-5", "1"]    the file of `open` or `paste`
//! reply     {"number": 7, ...}                a saved file
//! frame     {"handled": 7, ...}               the blocks of `cells`, and then those of `preview`
//!
//! block   = its index (4 bytes), a bit for each of its 32 dots that is alive (4 bytes), their shades
//! ```
//!
//! Blocks and dots are in reading order, lowest byte and bit first, and empty blocks are left out.
//! Exact numbers are strings, which JSON does not round.

use std::str::FromStr;

use miniserde::{Serialize, json};

use super::command::Command;
use super::files::{MOST_FILE_BYTES, Output};
use super::floating::{Blend, Change};
use super::frame::{Frame, Layer};
use super::playback::Speed;
use super::reply::Reply;
use super::view::{Screen, Tracking};
use crate::error::{Error, Result, Setting, quoted};
use crate::geometry::Rect;
use crate::int::Int;
use crate::picture::Palette;

/// It holds four of the longest coordinates, or a rule.
const LONGEST_LINE: usize = 1 << 16;
/// The longest command.
pub const MOST_BYTES: usize = LONGEST_LINE + MOST_FILE_BYTES;
const BLOCK: usize = 32;

/// The number of a command, and the command. The number is 0 if even that cannot be read.
pub fn decode(message: &[u8]) -> (u64, Result<Command>) {
    let end = message.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n').unwrap_or(0);
    let line = str::from_utf8(&message[..end]).unwrap_or_default();
    let mut words = Words(json::from_str::<Vec<String>>(line).unwrap_or_default().into_iter());
    (words.next().unwrap_or(0), words.command(message.get(end + 1..).unwrap_or_default()))
}

struct Words(std::vec::IntoIter<String>);

impl Words {
    fn text(&mut self) -> Result<String> {
        self.0.next().ok_or_else(|| Error::invalid("the command is cut short"))
    }

    fn next<T: FromStr>(&mut self) -> Result<T> {
        let word = self.text()?;
        word.parse().map_err(|_| Error::invalid(format!("{} makes no sense here", quoted(&word))))
    }

    /// Neither infinite, nor more than any screen has pixels.
    fn real(&mut self) -> Result<f64> {
        self.next().map(|real: f64| if real.is_nan() { 0.0 } else { real.clamp(-1e6, 1e6) })
    }

    fn pixels(&mut self) -> Result<[f64; 2]> {
        Ok([self.real()?, self.real()?])
    }

    fn int(&mut self) -> Result<Int> {
        self.text()?.parse()
    }

    fn cell(&mut self) -> Result<[Int; 2]> {
        Ok([self.int()?, self.int()?])
    }

    fn rect(&mut self) -> Result<Rect> {
        Ok(Rect::new(self.int()?, self.int()?, self.int()?, self.int()?))
    }

    fn command(&mut self, file: &[u8]) -> Result<Command> {
        use Command as C;

        Ok(match self.text()?.as_str() {
            "next-frame" => C::NextFrame,
            "resize" => C::Resize(Screen {
                size: [self.next()?, self.next()?],
                cell: self.next()?,
                has_any_scale: true,
            }),
            "theme" => C::Theme(self.next()?),
            "pan" => C::Pan(self.pixels()?),
            "zoom" => C::Zoom(self.real()?, self.pixels()?),
            "show" => C::Show(self.rect()?),
            "show-cell" => C::show_cell(&self.text()?)?,
            "stay" => C::Track(Tracking::Free),
            "fit" => C::Track(Tracking::Fit),
            "follow" => C::Track(Tracking::Pattern),
            "follow-ship" => C::FollowShip,

            "play" => C::Play(self.next()?),
            "play-or-pause" => C::PlayOrPause,
            "speed" => C::Speed(Speed(self.real()?)),
            "faster" => C::Faster(self.real()?),
            "accelerate" => C::Accelerate(self.next()?),
            "step" => C::Step(self.int()?),
            "strides" => C::Strides(self.next()?),
            "go-to" => C::go_to(&self.text()?)?,
            "restart" => C::Restart,

            "draw" => C::Draw(self.cell()?, self.next()?),
            "draw-to" => C::DrawTo(self.cell()?),
            "select" => C::Select(Some(self.rect()?)),
            "select-none" => C::Select(None),
            "select-all" => C::SelectAll,
            "select-object" => C::SelectObject(self.cell()?),
            "clear" => C::Clear,
            "clear-outside" => C::ClearOutside,
            "paste" => C::Paste(file.to_vec(), self.cell().ok()),
            "move" => C::Change(Change::Move(self.cell()?)),
            "centre-on" => C::Change(Change::CentreOn(self.cell()?)),
            "transform" => C::Change(Change::Transform(self.next()?)),
            "advance" => C::Change(Change::Advance(self.int()?)),
            "fill" => C::Change(Change::Fill { density: self.real()?, seed: self.next()? }),
            "blend-add" => C::Blend(Blend::Add),
            "blend-replace" => C::Blend(Blend::Replace),
            "blend-xor" => C::Blend(Blend::Xor),
            "land" => C::Land,
            "land-or-play" => C::LandOrPlay,
            "cancel" => C::Cancel,
            "rule" => C::Rule(self.text()?),
            "undo" => C::Undo,
            "redo" => C::Redo,

            "analyze" => C::Analyze,
            "find" => C::Find,
            "comments" => C::Comments,

            "new" => C::New,
            "open" => C::Open {
                file: file.to_vec(),
                keeps_marks: self.next()?,
                rule: self.text().ok().filter(|rule| !rule.is_empty()),
            },
            "add-rule" => C::AddRule(self.text()?, file.to_vec()),
            "save" => C::Save(self.text()?.parse()?, self.next()?),
            "animate" => C::Save(
                Output::Gif { frames: self.next()?, every: self.int()?, follows: self.next()? },
                self.next()?,
            ),
            "saved" => C::Saved(self.next()?),
            "copy" => C::Copy,
            "backup" => C::Backup,
            "rle" => C::Rle,
            "gallery" => C::Gallery,
            "give-up" => C::GiveUp,
            other => return Err(Error::invalid(format!("{} is not a command", quoted(other)))),
        })
    }
}

/// A JSON object with these `fields`, and then the `bytes`.
fn message(fields: &[(&str, &dyn Serialize)], bytes: &[u8]) -> Vec<u8> {
    let fields = fields.iter().map(|(key, value)| format!("\"{key}\":{}", json::to_string(value)));
    let line = format!("{{{}}}\n", fields.collect::<Vec<_>>().join(","));
    [line.as_bytes(), bytes].concat()
}

/// x, y, width and height.
fn numbers(rect: &Rect) -> Vec<String> {
    [rect.x(), rect.y(), rect.width(), rect.height()].map(Int::to_string).into()
}

/// The message that answers the command of this `number`.
pub fn reply(number: u64, reply: Result<Reply>) -> Vec<u8> {
    let error = reply.as_ref().err().map(|error| match error.setting() {
        Some(Setting::RuleFolder) => format!("{error}. Or open its .rule file here first"),
        _ => error.to_string(),
    });
    let Reply { text, warnings, places, file } = reply.unwrap_or_default();
    // Whether the file has the marks of a History rule, which were not kept.
    let has_marks = warnings.iter().any(|it| Setting::suggested_by(it) == Some(Setting::Marks));
    let fields: &[(&str, &dyn Serialize)] = &[
        ("number", &number),
        ("error", &error),
        ("text", &text),
        ("warnings", &warnings),
        ("places", &places.iter().map(numbers).collect::<Vec<_>>()),
        ("has_marks", &has_marks),
    ];
    message(fields, &file)
}

#[derive(Serialize)]
struct LayerLine {
    column: u32,
    row: u32,
    columns: u32,
    rows: u32,
    bytes: usize,
}

fn add_blocks(shades: &[u8], blocks: &mut Vec<u8>) {
    for (index, shades) in (0_u32..).zip(shades.chunks(BLOCK)).filter(|(_, it)| **it != [0; BLOCK])
    {
        let (mut live, mut count, mut bits) = ([0; BLOCK], 0, 0_u32);
        // No branch, since which dots are alive cannot be predicted.
        for (at, &shade) in shades.iter().enumerate() {
            live[count % BLOCK] = shade;
            count += usize::from(shade != 0);
            bits |= u32::from(shade != 0) << at;
        }
        blocks.extend(index.to_le_bytes().into_iter().chain(bits.to_le_bytes()));
        blocks.extend_from_slice(&live[..count]);
    }
}

/// The message that carries a frame. Its fields are those of [`Frame`], or else are described in
/// `web/src/connection.js`.
pub fn frame(frame: &Frame) -> Vec<u8> {
    let Frame { about, playback, raster, .. } = frame;
    let (palette, mut blocks) = (Palette::new(frame.theme, &about.rule), Vec::new());
    let mut add_layer = |Layer { corner: [column, row], density }: &Layer| {
        let start = blocks.len();
        add_blocks(&density.shades(&palette), &mut blocks);
        let (columns, rows) = (density.columns(), density.rows());
        LayerLine { column: *column, row: *row, columns, rows, bytes: blocks.len() - start }
    };
    let live_states = (1..=u8::MAX).take(about.rule.state_count() - 1);
    let states = [0].into_iter().chain(live_states.map(|state| palette.of_state(state)));
    let tracking = match frame.tracking {
        Tracking::Free => "free",
        Tracking::Fit => "fit",
        Tracking::Pattern | Tracking::Ship(_) => "follow",
    };
    let blend = match frame.blend {
        Blend::Add => "add",
        Blend::Replace => "replace",
        Blend::Xor => "xor",
    };
    let fields: &[(&str, &dyn Serialize)] = &[
        ("handled", &frame.handled),
        ("revision", &frame.revision),
        ("problem", &frame.problem),
        ("name", &about.name),
        ("rule", &about.rule.to_string()),
        ("generation", &frame.generation.to_string()),
        ("first_generation", &frame.first_generation.to_string()),
        ("population", &frame.population.to_string()),
        ("bounds", &frame.bounds.as_ref().map(numbers)),
        ("is_playing", &playback.is_playing),
        ("is_busy", &(!playback.is_playing && playback.target.is_some())),
        ("accelerates", &playback.accelerates),
        ("speed", &playback.speed().0),
        ("area", &numbers(&raster.area)),
        ("board", &frame.board_in_view().as_ref().map(numbers)),
        ("level", &raster.level),
        ("dot", &raster.dot),
        ("offset", &raster.offset),
        ("zoom", &frame.zoom),
        ("closest_zoom", &frame.closest_zoom),
        ("tracking", &tracking),
        ("colours", &palette.bytes()),
        ("states", &states.collect::<Vec<_>>()),
        ("cells", &frame.cells.as_ref().map(&mut add_layer)),
        ("selection", &frame.selection.as_ref().map(numbers)),
        ("is_floating", &frame.is_floating),
        ("preview", &frame.preview.as_ref().map(&mut add_layer)),
        ("blend", &blend),
        ("cleared", &frame.cleared.iter().map(numbers).collect::<Vec<_>>()),
        ("can_undo", &frame.can_undo),
        ("can_redo", &frame.can_redo),
    ];
    message(fields, &blocks)
}
