//! The text in a file that a person saved.

use std::borrow::Cow;

/// Reads UTF-8, or UTF-16 with a byte-order mark, which is what PowerShell's `>` writes. The mark is
/// left out. Gives `None` if the bytes are malformed.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_same_text_without_its_mark() {
        let (text, marked) = ("Zoë ⚽ 𝄞\r\n", "\u{feff}Zoë ⚽ 𝄞\r\n");
        let utf_16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 4] = [
            text.into(),
            marked.into(),
            utf_16(u16::to_le_bytes),
            utf_16(u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode_text(&bytes).as_deref(), Some(text), "{bytes:?}");
        }
    }

    #[test]
    fn latin_1_half_a_character_and_a_lone_surrogate_are_malformed() {
        for bytes in [&b"Zo\xeb"[..], b"\xff\xfea\0b", b"\xff\xfe\0\xd8a\0"] {
            assert_eq!(decode_text(bytes), None, "{bytes:?}");
        }
    }
}
