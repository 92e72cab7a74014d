//! Tidying text that has been through a chat program or an email.

use url::Host;

/// `text` without the zero-width characters that chat programs put into long words.
pub fn visible(text: &str) -> String {
    let is_invisible = |c| {
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    text.replace(is_invisible, "").trim().into()
}

/// Whether `c` ends a word: a space, a quote, a round or angle bracket, or other punctuation that
/// no host name holds.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || "\"'`<>(){}*|,;!".contains(c) || !c.is_ascii() && !c.is_alphanumeric()
}

pub fn is_punctuation(c: char) -> bool {
    !c.is_alphanumeric()
}

/// `word` from where its address starts. A square bracket is part of an address only in IPv6.
pub fn without_opening(word: &str) -> &str {
    let bracketed = word.rfind('[').map(|at| &word[at..]);
    let is_ipv6 = |rest: &&str| {
        rest.split_inclusive(']')
            .take(1)
            .any(|it| Host::parse(it).is_ok())
    };
    let address = word.trim_start_matches(is_punctuation);
    (bracketed.filter(is_ipv6).filter(|_| !has_scheme(address))).unwrap_or(address)
}

pub fn has_scheme(text: &str) -> bool {
    let scheme = text.split_once(':').map(|it| it.0.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https" | "ws" | "wss"))
}
