//! Holds this target's kernels and the portable ones to their one-byte definitions.

#[path = "portable.rs"]
#[allow(dead_code, clippy::duplicate_mod, reason = "it may be this target's set as well")]
mod portable;

use self::portable::run_len;
use super::{
    LineStarts, PLACES, STRIDE, WORDS, is_ordinary, is_plain, may_start_agent_line, shared_len,
    simd as kernels,
};

/// Puts every byte value at every place in inputs of every length up to several blocks.
fn for_each_input(assert: impl Fn(&[u8])) {
    for len in (0..=34).chain([47, 48, 49, 63, 64, 65, 70]) {
        let input = &mut [b'a'; 70][..len];
        assert(input);
        for at in 0..len {
            for byte in 0..=u8::MAX {
                input[at] = byte;
                assert(input);
            }
            input[at] = b'a';
        }
    }
}

#[test]
fn ordinary_bytes_are_those_of_their_predicate() {
    for_each_input(|input| {
        let len = run_len(input, is_ordinary);
        assert_eq!(
            [kernels::ordinary_len(input), portable::ordinary_len(input)],
            [len; 2],
            "{input:?}"
        );
        if let Some(stride) = input.first_chunk() {
            let found = [kernels::first_special(stride), portable::first_special(stride)];
            assert_eq!(found, [(len < STRIDE).then_some(len); 2], "{input:?}");
        }
    });
}

#[test]
fn plain_bytes_are_those_of_their_predicate() {
    for_each_input(|input| {
        let len = run_len(input, is_plain);
        assert_eq!([kernels::plain_len(input), portable::plain_len(input)], [len; 2], "{input:?}");
        let glob_len = run_len(input, |byte| is_plain(byte) || byte == b'*');
        assert_eq!(
            [kernels::glob_len(input), portable::glob_len(input)],
            [glob_len; 2],
            "{input:?}"
        );
        let found = [kernels::is_plain_path(input), portable::is_plain_path(input)];
        assert_eq!(found, [input.iter().skip(1).copied().all(is_plain); 2], "{input:?}");
    });
}

#[test]
fn a_dot_after_a_slash_is_found_at_any_place() {
    for (len, at) in (2..=70).flat_map(|len| (0..len - 1).map(move |at| (len, at))) {
        for (pair, expected) in [(b"/.", true), (b"./", false)] {
            let input = &mut [b'a'; 70][..len];
            input[at..at + 2].copy_from_slice(pair);
            let found = [kernels::has_dot_after_slash(input), !kernels::is_plain_path(input)];
            assert_eq!(found, [expected; 2], "{input:?}");
        }
    }
}

#[test]
fn single_bytes_are_found() {
    for_each_input(|input| {
        let found = [kernels::len_before(input, *b"/?"), portable::len_before(input, *b"/?")];
        assert_eq!(found, [run_len(input, |byte| byte != b'/' && byte != b'?'); 2], "{input:?}");
        let found = [kernels::contains(input, b','), portable::contains(input, b',')];
        assert_eq!(found, [input.contains(&b','); 2], "{input:?}");
    });
}

#[test]
fn line_starts_are_those_of_the_portable_kernel() {
    for place in 0..PLACES {
        for (previous, byte) in (0..=u16::MAX).map(|pair| pair.to_le_bytes().into()) {
            if previous > b' ' && byte != b'u' {
                continue;
            }
            let mut window = [b'a'; PLACES + 1];
            (window[place], window[place + 1]) = (previous, byte);
            assert_eq!(kernels::line_starts(&window), portable::line_starts(&window), "{window:?}");
        }
    }
    let starts = portable::line_starts(b"\nUser\r\n\rallow\n\tuser-agent\n\n#.....");
    let bits = |places: &[u32]| places.iter().map(|place| 1 << place).sum();
    assert_eq!(
        starts,
        LineStarts { all: bits(&[0, 6, 7, 13, 25, 26]), of_agents: bits(&[0, 13, 14]) }
    );
}

#[test]
fn one_shared_bit_rules_out_its_word_and_no_other() {
    for (place, bit) in (0..WORDS).flat_map(|place| (0..64).map(move |bit| (place, 1_u64 << bit))) {
        for (others, bits) in [(0, u64::MAX), (!bit, bit)] {
            let mut words = [others.to_le_bytes(); WORDS];
            words[place] = (others | bit).to_le_bytes();
            let found = [kernels::disjoint(&words, bits), portable::disjoint(&words, bits)];
            assert_eq!(found, [0xFFFF ^ 1 << place; 2], "{bit:x}");
        }
    }
}

#[test]
fn searches_agree_with_plain_loops_or_give_up() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut answered = [0; 2];
    for _ in 0..10_000 {
        let rarity = rng.u8(2..40);
        let letters: [u8; 300] = core::array::from_fn(|_| b'a' + u8::from(rng.u8(..rarity) == 0));
        let (haystack, needle) = (&letters[..rng.usize(..260)], &letters[260..rng.usize(261..300)]);

        let expected = haystack.windows(needle.len()).position(|window| window == needle);
        for (find, answered) in [kernels::find, portable::find].into_iter().zip(&mut answered) {
            if let Ok(found) = find(haystack, needle) {
                assert_eq!(found, expected);
                *answered += 1;
            }
        }
        let shared = haystack.iter().zip(needle).take_while(|(a, b)| a == b).count();
        assert_eq!(shared_len(haystack, needle), shared);
    }
    assert!(answered.iter().all(|count| (4000..10_000).contains(count)), "{answered:?}");
}
