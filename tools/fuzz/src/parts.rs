//! An input made of parts. A mark divides them, so that one can grow with no length to put right.

const MARK: &[u8] = b"\xfe--\xfe";

pub fn split(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(at) = rest.windows(MARK.len()).position(|bytes| bytes == MARK) {
        parts.push(&rest[..at]);
        rest = &rest[at + MARK.len()..];
    }
    parts.push(rest);
    parts
}

pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(MARK)
}
