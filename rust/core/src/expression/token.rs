//! Splits an expression into words, literals and symbols.

use std::fmt;

/// Longest first, so that `===` is never read as `==`. Some are here only to be refused by name.
const SYMBOLS: &[&str] = &[
    "===", "!==", ">>>", "==", "!=", "<=", ">=", "&&", "||", "??", "<<", ">>", "**", "=>", "+=", "-=", "*=", "/=", "(",
    ")", "[", "]", "{", "}", ",", ":", ".", "?", "!", "~", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "=", ";",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Int(i64),
    Float(f64),
    Text(String),
    Symbol(&'static str),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Symbol(text) => write!(f, "`{text}`"),
            Self::Int(number) => write!(f, "`{number}`"),
            Self::Float(number) => write!(f, "`{number}`"),
            Self::Text(text) => write!(f, "the string {text:?}"),
            Self::End => f.write_str("the end"),
        }
    }
}

/// Takes the next token off the front of `rest`.
pub(super) fn next<'a>(rest: &mut &'a str, ecmascript: bool) -> Result<Token<'a>, String> {
    *rest = rest.trim_start();
    let mut chars = rest.chars();
    let Some(first) = chars.next() else { return Ok(Token::End) };
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || (ecmascript && c == '$');
    if first.is_ascii_digit() || (first == '.' && chars.next().is_some_and(|c| c.is_ascii_digit())) {
        number(rest, ecmascript)
    } else if in_word(first) {
        Ok(Token::Word(take(rest, rest.find(|c| !in_word(c)).unwrap_or(rest.len()))))
    } else if first == '"' || first == '\'' {
        string(rest, first, ecmascript)
    } else if ecmascript && (first == '`' || ["++", "--"].iter().any(|symbol| rest.starts_with(symbol))) {
        Err(super::needs_javascript(if first == '`' {
            "a template string".into()
        } else {
            format!("`{}`", &rest[..2])
        }))
    } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        take(rest, symbol.len());
        Ok(Token::Symbol(symbol))
    } else if "“”‘’".contains(first) {
        Err(format!("`{first}` is a curly quote; type a straight one"))
    } else {
        Err(format!("`{}` has no meaning in an expression", first.escape_debug()))
    }
}

fn take<'a>(rest: &mut &'a str, length: usize) -> &'a str {
    let (taken, left) = rest.split_at(length);
    *rest = left;
    taken
}

fn number<'a>(rest: &mut &'a str, ecmascript: bool) -> Result<Token<'a>, String> {
    let radix = match rest.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'b' | b'B', ..] => 2,
        [b'0', b'o' | b'O', ..] if ecmascript => 8,
        [b'0', b'0'..=b'9', ..] if ecmascript => {
            return Err("a number that starts with 0 may be read as octal; remove the 0, or write `0o`".into());
        }
        _ => 10,
    };
    let mut previous = ' ';
    let length = rest.find(|c: char| {
        let signs_exponent = radix == 10 && matches!(c, '+' | '-') && matches!(previous, 'e' | 'E');
        previous = c;
        !(c.is_ascii_alphanumeric() || c == '.' || c == '_' || signs_exponent)
    });
    let text = take(rest, length.unwrap_or(rest.len()));
    let digits = text.replace('_', "");
    let token = match radix {
        10 => digits.parse().map(Token::Int).or_else(|_| digits.parse().map(Token::Float)).ok(),
        _ => i64::from_str_radix(&digits[2..], radix).map(Token::Int).ok(),
    };
    token.ok_or_else(|| format!("`{text}` is not a number"))
}

fn string<'a>(rest: &mut &'a str, quote: char, ecmascript: bool) -> Result<Token<'a>, String> {
    let mut chars = rest[1..].chars();
    // UTF-16, because `\u` escapes spell some characters in two halves.
    let mut units = Vec::new();
    loop {
        let unclosed = || format!("a string has no closing {quote}");
        let character = match chars.next().ok_or_else(unclosed)? {
            c if c == quote => break,
            '\\' => match chars.next().ok_or_else(unclosed)? {
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' if ecmascript => '\u{b}',
                'U' if ecmascript => 'U',
                '\n' if ecmascript => continue,
                '0' if ecmascript && !chars.as_str().starts_with(|next: char| next.is_ascii_digit()) => '\0',
                digit @ '0'..='7' if ecmascript => {
                    return Err(format!("`\\{digit}` is an octal escape; write `\\x` and two hexadecimal digits"));
                }
                letter @ ('x' | 'u' | 'U') => {
                    let length = [('x', 2), ('u', 4)].iter().find(|(c, _)| *c == letter).map_or(6, |(_, n)| *n);
                    let braced = chars.as_str().strip_prefix('{').and_then(|inside| inside.split_once('}'));
                    let code = match braced.filter(|_| ecmascript && letter == 'u') {
                        Some((digits, after)) => {
                            chars = after.chars();
                            u32::from_str_radix(digits, 16).ok()
                        }
                        None => (0..length).try_fold(0, |code, _| Some(code * 16 + chars.next()?.to_digit(16)?)),
                    };
                    let malformed = || format!("`\\{letter}` needs the {length} hexadecimal digits of a character");
                    let code = code.ok_or_else(malformed)?;
                    if let Ok(unit) = u16::try_from(code) {
                        units.push(unit);
                        continue;
                    }
                    char::from_u32(code).ok_or_else(malformed)?
                }
                other => other,
            },
            other => other,
        };
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
    }
    *rest = chars.as_str();
    if units.contains(&0) {
        return Err("Godot's strings can't hold the character U+0000; remove it".into());
    }
    String::from_utf16(&units).map(Token::Text).map_err(|_| "a string has half of a `\\u` surrogate pair".into())
}
