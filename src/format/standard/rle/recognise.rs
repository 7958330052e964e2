//! Tells runs from other text, where no header has announced them.

/// What may stand on either side of RLE within prose.
pub(crate) const WORD_ENDS: [char; 6] = [' ', '`', '"', '\'', ':', '('];

pub(super) fn is_data_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'.' | b'$' | b'A'..=b'X' | b'p'..=b'y')
}

pub(super) fn before_end_mark(line: &str) -> &str {
    line.split_once('!').map_or(line, |(runs, _)| runs)
}

/// Whether runs may follow the header at the start of `text`. `is_whole` if the file ends with it.
pub(crate) fn has_runs(text: &str, is_whole: bool) -> bool {
    !is_whole || memchr::memchr2(b'!', b'$', text.as_bytes()).is_some()
}

/// Whether a line is runs, and could not be a title such as `101` or `Bob!`.
pub(crate) fn is_surely_data(line: &str) -> bool {
    let runs = before_end_mark(line);
    let plain = |byte| matches!(byte, b'0'..=b'9' | b'b' | b'o');
    runs.contains('$') && runs.contains(['o', 'O', 'A']) && runs.bytes().all(is_data_byte)
        || line.contains('!') && runs.ends_with('o') && runs.bytes().all(plain)
}

/// Whether this is surely runs, and could not be a word such as `boo!` either.
pub(crate) fn is_whole_runs(text: &str) -> bool {
    is_surely_data(text) && text.contains(|c: char| c == '$' || c.is_ascii_digit())
}

/// Whether a line that is no title is better blamed as faulty RLE than as prose.
pub(crate) fn may_be_data(line: &str) -> bool {
    let runs = before_end_mark(line);
    let usual = runs.bytes().filter(|byte| b"0123456789boBOA.$".contains(byte)).count();
    let visible = runs.bytes().filter(|&byte| byte != b' ').count();
    let marked = runs.contains('$') || line.contains('!') && !runs.contains(' ');
    let is_numbers = || runs.contains(' ') && runs.chars().all(|c| c.is_ascii_digit() || c == ' ');
    if marked { 2 * usual >= visible } else { usual == visible && !is_numbers() }
}

/// Whether text that starts like a picture, as `ooo` does, goes on as runs that end in `!`.
pub(crate) fn ends_below(text: &str) -> bool {
    let runs = before_end_mark(text);
    runs.len() < text.len()
        && !runs.trim_end_matches(' ').ends_with('\n')
        && runs.bytes().all(|byte| is_data_byte(byte) || byte.is_ascii_whitespace())
}
