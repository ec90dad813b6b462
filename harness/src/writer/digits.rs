//! Integers as text, in groups of eight digits. Each function returns how many bytes it has stored.

use super::{store, Room};

const E8: u64 = 100_000_000;

/// The four digits of each number below 10,000, one a byte, the first in the lowest.
static FOURS: [u32; 10_000] = {
    let (mut table, mut n) = ([0; 10_000], 0);
    while n < 10_000 {
        table[n] = table[n / 10] >> 8 | (n as u32 % 10) << 24;
        n += 1;
    }
    table
};

#[inline(always)]
pub fn put_integer(room: &Room, negative: bool, n: u64) -> usize {
    // Stored in any case and kept only if negative: a branch on the sign would be a coin toss.
    room[0].set(b'-');
    let mut at = negative as usize;
    let mut put = |n, least| at += put_eight(&room[at..], n, least);
    // Eight digits take the longer way too: numbers up to 10^9 then rarely fool the branch.
    if n < E8 / 10 {
        put(n, 1);
    } else {
        if n < E8 * E8 {
            put(n / E8, 0);
        } else {
            put(n / E8 / E8, 0);
            put(n / E8 % E8, 8);
        }
        put(n % E8, 8);
    }
    at
}

/// Stores `n` in exactly `width` digits, at most 16.
#[inline(always)]
pub fn put_padded(room: &Room, n: u64, width: u32) -> usize {
    let at = put_eight(room, n / E8, width.saturating_sub(8));
    at + put_eight(&room[at..], n % E8, width.min(8))
}

/// Stores `n`, which is below 10^8, in at `least` so many digits.
#[inline(always)]
fn put_eight(room: &Room, n: u64, least: u32) -> usize {
    let digits = FOURS[n as usize / 10_000] as u64 | (FOURS[n as usize % 10_000] as u64) << 32;
    let zeros = (digits.trailing_zeros() / 8).min(8 - least);
    let text = (digits | 0x3030_3030_3030_3030).wrapping_shr(zeros * 8);
    store(room, &text.to_le_bytes()) - zeros as usize
}
