//! Random damage to a file, of the kinds that find faults in parsers.

use akb_geometry::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;

#[rustfmt::skip]
const WORDS: [&str; 34] = [
    "", "0", "-0", "1", "-1", "2", "3", "255", "65536", "2147483648", "4294967295", "9223372036854775807",
    "18446744073709551615", "1e-320", "1e-30", "1e-9", "1e9", "-1e9", "1e30", "1e308", "nan", "inf", ".nan", "-.inf",
    "null", "é", "\0", "[]", "{}", "''", "&#0;", "$(", "/", "..",
];

pub fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    if bytes.is_empty() {
        return;
    }
    let [at, elsewhere] = [(); 2].map(|()| random.random_range(0..bytes.len()));
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let (word, line) = (around(bytes, at, in_word), around(bytes, at, |byte| *byte != b'\n'));
    let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |offset| at + offset);
    let (place, new): (_, Vec<u8>) = match random.random_range(0..24) {
        // Half of the damage keeps the syntax whole, or little would get past it.
        12.. => (around(bytes, digit, in_word), WORDS[1..20].choose(random).unwrap().as_bytes().into()),
        0..4 => (word, WORDS.choose(random).unwrap().as_bytes().into()),
        4 | 5 => (word, bytes[around(bytes, elsewhere, in_word)].into()),
        6 => (line, Vec::new()),
        7 => (line.end..line.end, [b"\n", &bytes[around(bytes, elsewhere, |byte| *byte != b'\n')]].concat()),
        8 => (at..at + 1, vec![random.random()]),
        9 => (at..bytes.len().min(at + 4), vec![*[0, 0x7f, 0xff].choose(random).unwrap(); 4]),
        10 => (at..at, bytes[elsewhere..bytes.len().min(elsewhere + 60)].repeat(random.random_range(1..4))),
        _ => (at..bytes.len(), Vec::new()),
    };
    bytes.splice(place, new);
}

fn around(bytes: &[u8], at: usize, belongs: impl Fn(&u8) -> bool) -> std::ops::Range<usize> {
    at - bytes[..at].iter().rev().take_while(|byte| belongs(byte)).count()
        ..at + bytes[at..].iter().take_while(|byte| belongs(byte)).count()
}
