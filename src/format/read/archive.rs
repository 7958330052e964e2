//! A zip archive of pattern files and their rules. It is read in memory, and nothing in it is run.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use super::collection;
use super::member::{Member, Selection, Wanted};
use crate::error::{Error, ErrorKind, Result};
use crate::format::draft::ReadOptions;
use crate::format::text::READING;
use crate::limits::{MAX_TEXT, MAX_TEXT_BYTES};
use crate::rule::RuleFile;

/// A file with one of these extensions is a member, even if it is faulty.
const PATTERNS: &str = "rle mc cells lif life mcl pbm sss";
/// These are not, whatever they quote, nor is a `README`. Any other file is one if it can be read.
const OTHERS: &str =
    "lua py pl js sh bat c cpp h java html htm xml md rule table tree colors icons";

struct PackedFile<'a> {
    path: String,
    header: ZipFileHeaderRecord<'a>,
    archive: &'a ZipSliceArchive<Vec<u8>>,
}

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub(super) fn read(
    bytes: &mut dyn Read,
    options: &ReadOptions,
    wanted: Wanted,
) -> Result<Vec<Member>> {
    const CHUNK: u64 = 1 << 20;
    let (budget, mut packed) = (options.budget(), Vec::new());
    // The list of files is at the end, and a stream cannot go back from there.
    while bytes.take(CHUNK).read_to_end(&mut packed)? as u64 == CHUNK {
        budget.check_growth(packed.len(), packed.len(), READING)?;
    }
    let archive = ZipArchive::from_slice(packed).map_err(damaged)?;
    let (files, mut rules, mut held) = (files_in(&archive)?, Vec::new(), archive.get_ref().len());
    for extension in RuleFile::EXTENSIONS {
        let ending = format!(".{extension}");
        for file in files.iter().filter(|file| file.lowercase_name().ends_with(&ending)) {
            let path = Path::new(&file.path);
            let rule = file.unpack(&mut |text| RuleFile::read(path, text, &budget));
            let rule = rule.map_err(|error| error.in_file(path))?;
            held += rule.text.len();
            budget.check(held, READING)?;
            rules.push(Arc::new(rule));
        }
    }
    let member = |file: &PackedFile, wanted: Wanted| {
        let (mut options, folder) = (options.clone(), Path::new(&file.path).parent());
        let is_beside =
            |rule: &&Arc<RuleFile>| rule.path.as_deref().and_then(Path::parent) == folder;
        options.rules.attached = rules.iter().filter(is_beside).chain(&rules).cloned().collect();
        file.unpack(&mut |text| collection::read(text, &options, wanted)?.remove(0).pattern)
    };
    if let Wanted::Named(name) = wanted {
        // A file in the archive may be a collection itself.
        let inner = name.rsplit_once('#').map(|(path, member)| (path, Wanted::Named(member)));
        for (path, wanted) in [(name, Wanted::First)].into_iter().chain(inner) {
            if let Some(file) = files.iter().find(|file| file.path == path.replace('\\', "/")) {
                return Ok(vec![Member { name: name.into(), pattern: member(file, wanted) }]);
            }
        }
    }
    let mut selection = Selection::new(wanted, budget);
    for file in &files {
        let is_among =
            |extensions: &str| extensions.split(' ').any(|known| known == file.extension());
        if is_among(PATTERNS) {
            selection.offer(file.path.clone(), || member(file, Wanted::First))?;
        } else if !is_among(OTHERS) && !file.lowercase_name().starts_with("readme") {
            match member(file, Wanted::First) {
                Err(error) if error.kind() == ErrorKind::Invalid => {}
                pattern => selection.offer(file.path.clone(), || pattern)?,
            }
        }
    }
    selection.finish(true)
}

/// All that are not hidden.
fn files_in(archive: &ZipSliceArchive<Vec<u8>>) -> Result<Vec<PackedFile<'_>>> {
    let (mut files, mut unpacked) = (Vec::new(), 0_u64);
    for header in archive.entries() {
        let header = header.map_err(damaged)?;
        let path = String::from_utf8_lossy(header.file_path().as_bytes()).replace('\\', "/");
        let is_hidden =
            |name: &str| name == "__MACOSX" || name.starts_with('.') && !name.ends_with('.');
        unpacked = unpacked.saturating_add(header.uncompressed_size_hint());
        if !path.ends_with('/') && !path.split('/').any(is_hidden) {
            files.push(PackedFile { path, header, archive });
        }
    }
    if unpacked > MAX_TEXT_BYTES {
        return Err(Error::too_large(format!(
            "the zip archive holds more than {MAX_TEXT}, which is the limit: unpack what you need"
        )));
    }
    Ok(files)
}

impl PackedFile<'_> {
    fn lowercase_name(&self) -> String {
        self.path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase()
    }

    /// It looks through a final `.gz`.
    fn extension(&self) -> String {
        let name = self.lowercase_name();
        name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, end)| end).into()
    }

    /// What `read` makes of the file, unless that is damaged, which only its end shows.
    fn unpack<T>(&self, read: &mut dyn FnMut(&mut dyn Read) -> Result<T>) -> Result<T> {
        let entry = self.archive.get_entry(self.header.wayfinder()).map_err(damaged)?;
        let refusal = |what| Error::unsupported(format!("this file is {what}: unpack it first"));
        let bytes: Box<dyn Read> = match self.header.compression_method() {
            _ if self.header.flags().is_encrypted() => return Err(refusal("encrypted".into())),
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            method => {
                return Err(refusal(format!("packed by the method {method}, not by deflate")));
            }
        };
        // The limit was checked against the sizes that the archive states.
        let mut bytes =
            entry.verifying_reader(bytes.take(self.header.uncompressed_size_hint() + 1));
        let outcome = read(&mut bytes);
        match &outcome {
            Err(error) if error.kind() == ErrorKind::Io => Err(damaged(error)),
            Err(error) if error.kind() != ErrorKind::Invalid => outcome,
            _ => io::copy(&mut bytes, &mut io::sink()).map_err(damaged).and(outcome),
        }
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!(
        "the zip archive is damaged or cut short ({cause}): copy or download it again"
    ))
}
