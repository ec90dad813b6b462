//! Finds and converts many tokens at once, ahead of the calls that ask for them.
//!
//! This is only a short cut, so a processor without AVX2 gives the same values and errors. It works
//! in batches because a function that needs AVX2 cannot be inlined into one that does not.
//!
//! There are two passes, so that no token waits for the one before it. The first finds where tokens
//! end, a block of bytes at a time. That cuts the text into *fields*: white space, then one token
//! in ASCII. The second converts four fields at a time, and marks those that are no integers.

// Nearly every line here is an intrinsic. Those that touch memory say why they are in bounds.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;
use std::convert::TryFrom;

/// The most tokens in a batch.
const SIZE: usize = 512;
/// The bytes in a vector.
const BLOCK: usize = 32;
/// Stands for a token that was left unconverted, and follows the last value.
const NONE: i64 = i64::MIN;
const E16: i64 = 10_i64.pow(16);

/// What a batch holds beside digits.
#[derive(Clone, Copy)]
enum Extras {
    Nothing,
    Signs,
    Words,
}

/// Tokens `next..count` are still to be read.
pub struct Batch {
    values: [i64; SIZE],
    /// Field `i` is the text's `ends[i]..ends[i + 1]`. Four of these fill a vector.
    ends: [u64; SIZE + 1],
    next: usize,
    count: usize,
    /// Set until the values are made, which are `NONE` till then.
    unconverted: Option<Extras>,
}

pub const EMPTY: Batch =
    Batch { values: [NONE; SIZE], ends: [0; SIZE + 1], next: 0, count: 0, unconverted: None };

impl Batch {
    /// Takes the next token if it is an integer that `T` can hold, and moves `start` past it.
    #[inline(always)]
    pub fn integer<T: TryFrom<i64>>(&mut self, start: &mut usize) -> Option<T> {
        let i = self.next;
        let value = T::try_from(*self.values.get(i).filter(|&&value| value != NONE)?).ok()?;
        (self.next, *start) = (i + 1, self.ends[i + 1] as usize);
        Some(value)
    }

    /// Takes the next token, whatever it is, and gives its end.
    #[inline(always)]
    pub fn token(&mut self, text: &[u8], start: usize) -> Option<usize> {
        if self.next == self.count {
            self.refill(text, start);
            self.values[self.next..=self.count].fill(NONE);
        }
        let i = Some(self.next).filter(|&next| next < self.count)?;
        self.next = i + 1;
        Some(self.ends[i + 1] as usize)
    }

    /// Drops the tokens that were read in some other way.
    #[inline]
    pub fn skip_to(&mut self, start: usize) {
        while self.next < self.count && self.ends[self.next + 1] as usize <= start {
            self.next += 1;
        }
    }

    /// If the batch is used up, fills it with the tokens from `start`, not yet converted.
    #[inline]
    fn refill(&mut self, text: &[u8], start: usize) {
        // Asked last: in a virtual machine the first asking takes a tenth of a tiny program's time.
        let able = || is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1");
        if self.next == self.count && start >= BLOCK && start + BLOCK <= text.len() && able() {
            // SAFETY: the processor has these features, and whatever has them has POPCNT.
            let (count, extras) = unsafe { find_ends(text, start, &mut self.ends) };
            (self.next, self.count, self.unconverted) = (0, count, Some(extras));
        }
    }

    /// Makes the integers ready. Input that has none never pays for this.
    pub fn convert(&mut self, text: &[u8], start: usize) {
        self.refill(text, start);
        let inside = self.ends[self.count] <= text.len() as u64;
        let Some(extras) = self.unconverted.take().filter(|_| inside) else { return };
        // SAFETY: `refill` has seen AVX2, and the ends lie from `BLOCK` to the text's length.
        unsafe {
            match extras {
                Extras::Nothing => self.convert_all::<false, false>(text),
                Extras::Signs => self.convert_all::<true, false>(text),
                Extras::Words => self.convert_all::<true, true>(text),
            }
        }
    }

    /// The second pass. The compiler leaves out the search for what the batch does not hold.
    #[target_feature(enable = "avx2")]
    unsafe fn convert_all<const SIGNS: bool, const WORDS: bool>(&mut self, text: &[u8]) {
        let mut wide = false;
        for i in (0..self.count).step_by(4) {
            let ends = &self.ends[i..i + 5];
            let widths = _mm256_sub_epi64(load(&ends[1..]), load(ends));
            // Once set it stays set, as mixed widths would make the branch below a coin toss.
            wide |= same(_mm256_min_epu8(widths, load(&[16_u64; 4])), widths) != !0;
            let [mut size, mut sign, mut odd] = sixteen::<SIGNS, WORDS>(text, ends, widths, 16);
            if wide {
                let [high, high_sign, high_odd] = sixteen::<SIGNS, WORDS>(text, ends, widths, 32);
                for j in 0..4 {
                    let fits = high[j] < i64::MAX / E16 && ends[j + 1] - ends[j] <= BLOCK as u64;
                    size[j] = size[j].wrapping_add(high[j].wrapping_mul(E16));
                    sign[j] |= high_sign[j];
                    odd[j] |= high_odd[j] | !fits as i64;
                }
            }
            for j in 0..4 {
                // A lone `-` is no number, and `-0` is none for an unsigned type.
                let negative = if size[j] > 0 { -size[j] } else { NONE };
                let value = if sign[j] == 0 { size[j] } else { negative };
                self.values[i + j] = if odd[j] == 0 { value } else { NONE };
            }
        }
        self.values[self.count] = NONE;
    }
}

/// The first pass. It stops at a byte that is not printable ASCII, or a `-` inside a token.
/// Gives the number of tokens, and what they hold.
#[target_feature(enable = "avx2,bmi1,popcnt")]
unsafe fn find_ends(text: &[u8], mut at: usize, ends: &mut [u64; SIZE + 1]) -> (usize, Extras) {
    // Indexed by a byte's low four bits, this gives the byte back only if it is white space.
    let blanks = load(b"         \t\n \x0C\r           \t\n \x0C\r  ");
    let (mut count, mut extras, mut signs) = (0, None, 0);
    ends[0] = at as u64;
    while at + BLOCK <= text.len() && count + BLOCK < SIZE {
        // Each mask has one bit for each byte of the block.
        let block = load(&text[at..]);
        let blank = same(block, _mm256_shuffle_epi8(blanks, block));
        let digit = same(block, _mm256_min_epu8(_mm256_max_epu8(block, all(b'0')), all(b'9')));
        // Blocks overlap by a byte, so a sign in the first place needs no check.
        let minus = same(block, all(b'-'));
        let mut odd = !(blank | digit | minus & (blank << 1 | 1));
        signs |= minus;
        if odd != 0 {
            extras = Some(Extras::Words);
            odd &= minus | !_mm256_movemask_epi8(_mm256_cmpgt_epi8(block, all(b' '))) as u32;
        }
        let mut found = !blank << 1 & blank & odd.wrapping_sub(1);
        let mut slot = count + 1;
        count += found.count_ones() as usize;
        while found != 0 {
            // Four at a time, wanted or not, makes the loop's length predictable.
            for end in &mut ends[slot..slot + 4] {
                *end = (at + found.trailing_zeros() as usize) as u64;
                found &= found.wrapping_sub(1);
            }
            slot += 4;
        }
        at += if odd == 0 { BLOCK - 1 } else { break };
    }
    // Empty fields fill up the last group of four.
    let last = ends[count];
    ends[count..count + 4].fill(last);
    (count, extras.unwrap_or(if signs == 0 { Extras::Nothing } else { Extras::Signs }))
}

/// For each of four fields, the value of the 16 bytes that begin `back` before its end. Then, as
/// something other than zero, whether they hold its sign, and whether any other that is no digit.
#[inline(always)]
unsafe fn sixteen<const SIGNS: bool, const WORDS: bool>(
    text: &[u8],
    ends: &[u64],
    widths: __m256i,
    back: u8,
) -> [[i64; 4]; 3] {
    // How many bytes of the field follow each of these: the characters count down from `@` - 1.
    let after = _mm256_sub_epi8(load(b"?>=<;:9876543210?>=<;:9876543210"), all(b'@' - back));
    let [mut twos, mut signs, mut odds] = [[after; 2]; 3];
    for k in 0..2 {
        // In bounds: every end is from `BLOCK` to the text's length, and `back` is 16 or 32.
        let at = |j: usize| text.as_ptr().add(ends[j] as usize - back as usize).cast();
        let inside = _mm256_cmpgt_epi8(_mm256_shuffle_epi8(widths, all(k as u8 * 8)), after);
        let pair = _mm256_and_si256(_mm256_loadu2_m128i(at(k + 3), at(k + 1)), inside);
        // White space and the sign are below `0`, so they count as leading zeros.
        let digits = _mm256_subs_epu8(pair, all(b'0'));
        twos[k] = _mm256_maddubs_epi16(digits, load(&[[10_u8, 1]; 16]));
        signs[k] = _mm256_cmpeq_epi8(pair, all(b'-'));
        // Indexed by a byte's low four bits, this gives back only a digit or the sign.
        let allowed = _mm256_shuffle_epi8(load(b"0123456789   -  0123456789   -  "), pair);
        let printable = _mm256_cmpgt_epi8(pair, all(b' '));
        odds[k] = _mm256_andnot_si256(_mm256_cmpeq_epi8(pair, allowed), printable);
    }
    let fours =
        _mm256_maddubs_epi16(_mm256_packus_epi16(twos[0], twos[1]), load(&[[100_u8, 1]; 16]));
    let eights = _mm256_madd_epi16(fours, load(&[[10_000_u16, 1]; 8]));
    let high = _mm256_mul_epu32(eights, load(&[100_000_000_u64; 4]));
    let value = _mm256_add_epi64(high, _mm256_srli_epi64(eights, 32));
    let any = |wanted, [a, b]: [__m256i; 2]| if wanted { _mm256_packs_epi16(a, b) } else { all(0) };
    std::mem::transmute([value, any(SIGNS, signs), any(WORDS, odds)])
}

/// The first `BLOCK` bytes of `items`, which must have that many.
#[inline(always)]
unsafe fn load<T>(items: &[T]) -> __m256i {
    _mm256_loadu_si256(items.as_ptr().cast())
}

#[inline(always)]
unsafe fn all(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

/// One bit for each byte in which `a` and `b` agree.
#[inline(always)]
unsafe fn same(a: __m256i, b: __m256i) -> u32 {
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reader would be right, only slow, if a batch never held anything.
    #[test]
    #[ignore = "needs a processor with AVX2"]
    fn it_goes_past_words_and_stops_at_what_is_not_ascii() {
        let text = format!("{0:32} 7 -12\r\n9199999999999999999 -0 12x 5 é 6{0:32}", "");
        let mut batch = EMPTY;
        batch.convert(text.as_bytes(), BLOCK);
        let values = [7, -12, 9_199_999_999_999_999_999, NONE, NONE, 5];
        assert_eq!(batch.values[..batch.count], values);
    }
}
