//! Splitting a script or a guard into words, strings and marks.

use std::ops::Range;

use crate::behavior::pascal_case;

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Text(String),
    Mark(char),
}

pub(super) struct Placed<'a> {
    pub(super) token: Token<'a>,
    /// From 1.
    pub(super) line: u32,
    pub(super) bytes: Range<usize>,
}

/// Whether a word is this member's name, as GDScript or as C# writes it.
pub(super) fn names_member(word: &str, member: &str) -> bool {
    word == member || word.len() <= member.len() && word.contains(char::is_uppercase) && word == pascal_case(member)
}

/// Comments are left out, and so is the `&` of a StringName.
pub(super) fn tokenize(code: &str) -> Vec<Placed<'_>> {
    let is_word = |letter: char| letter == '_' || letter.is_alphanumeric();
    let (mut tokens, mut rest, mut line) = (Vec::new(), code, 1);
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            // C#'s comments. GDScript has no such operators.
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (None, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            '"' | '\'' => {
                let (text, length) = string(rest, first);
                (Some(Token::Text(text)), length)
            }
            _ if is_word(first) => {
                let length = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                (Some(Token::Word(&rest[..length])), length)
            }
            _ => ((!first.is_whitespace() && !"&\\".contains(first)).then_some(Token::Mark(first)), first.len_utf8()),
        };
        let start = code.len() - rest.len();
        tokens.extend(token.map(|token| Placed { token, line, bytes: start..start + length }));
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    tokens
}

/// The string that `code` starts with, and how many bytes it takes.
fn string(code: &str, quote: char) -> (String, usize) {
    let triple = quote.to_string().repeat(3);
    let fence = if code.starts_with(&triple) { &triple } else { &triple[..1] };
    let mut text = String::new();
    let mut letters = code.char_indices().skip(fence.len());
    while let Some((at, letter)) = letters.next() {
        if code[at..].starts_with(fence) {
            return (text, at + fence.len());
        }
        text.extend(if letter == '\\' { letters.next().map(|(_, escaped)| escaped) } else { Some(letter) });
    }
    (text, code.len())
}
