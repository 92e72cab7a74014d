//! Splits an input into parts at a separator. Length prefixes would break when a mutation adds
//! bytes.

const SEPARATOR: &[u8] = b"\xfe--\xfe";

pub fn split(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(at) = rest
        .windows(SEPARATOR.len())
        .position(|bytes| bytes == SEPARATOR)
    {
        parts.push(&rest[..at]);
        rest = &rest[at + SEPARATOR.len()..];
    }
    parts.push(rest);
    parts
}

pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(SEPARATOR)
}
