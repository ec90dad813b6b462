//! Finds and converts tokens eight bytes at a time, in ordinary integers, on any processor.
//!
//! Each is a short cut. What it turns down is read byte by byte.

use std::convert::TryInto;

/// A one in each byte.
const ONES: u64 = u64::MAX / 255;
const TOP_BITS: u64 = ONES << 7;
const ZEROS: u64 = ONES * b'0' as u64;

pub fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub fn token_start(text: &[u8]) -> Option<usize> {
    text.iter().position(|byte| !byte.is_ascii_whitespace())
}

/// The index of the first CR or LF.
#[inline]
pub fn line_end(text: &[u8]) -> Option<usize> {
    find(text, |bytes| bytes.wrapping_sub(ONES * (b'\r' as u64 + 1)) & !bytes, ends_line)
}

/// The length of the word that `text` opens with, if it is all ASCII and white space follows it.
#[inline]
pub fn ascii_word(text: &[u8]) -> Option<usize> {
    let is_odd = |byte: &u8| !(b'!'..128).contains(byte);
    let length = find(text, |bytes| bytes.wrapping_sub(ONES * b'!' as u64) | bytes, is_odd)?;
    (length > 0 && text[length].is_ascii_whitespace()).then_some(length)
}

/// The index of the first byte that passes `test`. Given eight bytes, `flag` must set the top bit
/// of each that does. Subtracting does so for small bytes, and its borrows spoil only later ones.
#[inline]
fn find(text: &[u8], flag: fn(u64) -> u64, test: fn(&u8) -> bool) -> Option<usize> {
    let mut index = 0;
    while let Some(bytes) = eight(text, index) {
        let flags = flag(bytes) & TOP_BITS;
        if flags == 0 {
            index += 8;
            continue;
        }
        index += flags.trailing_zeros() as usize / 8;
        if test(&text[index]) {
            return Some(index);
        }
        index += 1;
    }
    Some(index + text[index..].iter().position(test)?)
}

/// The eight bytes from `at`, the first in the lowest.
#[inline(always)]
fn eight(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(text.get(at..at + 8)?.try_into().ok()?))
}

/// The number in the first `count` of eight bytes, which must be 1 to 8 digits.
#[inline(always)]
fn digits(bytes: u64, count: usize) -> Option<u64> {
    let ones = (bytes ^ ZEROS) << (64 - 8 * count);
    // Each product puts ten, a hundred or ten thousand times a part onto its neighbour.
    let twos = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0xffff_0000_ffff;
    (above_nine(ones) == 0).then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The top bit of the first byte that is above 9, and perhaps of later ones.
#[inline(always)]
fn above_nine(bytes: u64) -> u64 {
    (bytes.wrapping_add(ONES * (128 - 10)) | bytes) & TOP_BITS
}

/// The integer after one or two blanks, if a blank follows it too, and where it ends.
#[inline(always)]
pub fn integer(text: &[u8]) -> Option<(i64, usize)> {
    let start = match text.get(..26)? {
        [b' ' | b'\n', b'!'..=255, ..] => 1,
        [b' ' | b'\r', b'\n', ..] => 2,
        _ => return None,
    };
    let (text, mut length) = (&text[start..start + 24], 0);
    // The end is found first and on its own, as the next token waits for nothing else.
    let blanks = |at| Some(eight(text, at)?.wrapping_sub(ONES * b'!' as u64) & TOP_BITS);
    while blanks(length)? == 0 {
        length += 8;
    }
    length += blanks(length)?.trailing_zeros() as usize / 8;
    // A sign is turned into a leading zero.
    let (negative, head) = (text[0] == b'-', length.checked_sub(1)? % 8 + 1);
    let mut size = digits(eight(text, 0)? ^ (negative as u64 * (b'0' ^ b'-') as u64), head)? as i64;
    for group in 0..(length - 1) / 8 {
        let more = digits(eight(text, head + 8 * group)?, 8)?;
        size = size.checked_mul(100_000_000)?.checked_add(more as i64)?;
    }
    // A lone `-` is no number, and `-0` is none for an unsigned type.
    let is_whole = text[length].is_ascii_whitespace() && size >= negative as i64;
    is_whole.then_some((if negative { -size } else { size }, start + length))
}

/// A plain decimal of up to 7 digits, a point and up to 8 more. Its digits and its power of ten
/// are both exact in an `f64`, so one division rounds correctly.
#[inline(always)]
pub fn decimal(word: &[u8]) -> Option<f64> {
    const POWERS: [i64; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let negative = *word.first()? == b'-';
    let text = &word[negative as usize..];
    let short = || text.iter().rev().fold(0, |bytes, &byte| bytes << 8 | byte as u64);
    let head = eight(text, 0).unwrap_or_else(short);
    let point = above_nine(head ^ ZEROS).trailing_zeros() as usize / 8;
    let places = text.len().wrapping_sub(point + 1);
    if !(1..8).contains(&point) || !(1..=8).contains(&places) || text[point] != b'.' {
        return None;
    }
    let last = text.len().saturating_sub(8);
    let tail = eight(text, last).unwrap_or(head) >> (8 * (point + 1 - last));
    let all = digits(head, point)? as i64 * POWERS[places] + digits(tail, places)? as i64;
    Some(f64::from_bits((all as f64 / POWERS[places] as f64).to_bits() | (negative as u64) << 63))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_search_for_any_byte_at_any_place() {
        for (place, byte) in (0..20).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
            let mut text = *b"!a~bcdefghijklmnop \t\n";
            text[place] = byte;
            assert_eq!(line_end(&text), text.iter().position(ends_line));
            let word = text.split(u8::is_ascii_whitespace).next().unwrap();
            let is_plain =
                !word.is_empty() && word.iter().all(|&byte| byte.is_ascii() && byte > 32);
            assert_eq!(ascii_word(&text), is_plain.then_some(word.len()));
        }
    }

    /// The reader would be right, only slow, if these turned everything down.
    #[test]
    fn the_usual_numbers_take_the_short_cuts() {
        assert_eq!(
            integer(b"\r\n-1234567890123456789 123456789012345678901234"),
            Some((-1_234_567_890_123_456_789, 22))
        );
        assert_eq!(integer(b" 0 123456789012345678901234"), Some((0, 2)));
        for (word, value) in [("-1234.567891", -1234.567891), ("0.5", 0.5)] {
            assert_eq!(decimal(word.as_bytes()), Some(value));
        }
    }
}
