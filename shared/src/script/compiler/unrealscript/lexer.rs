//! Splitting source into tokens. It never fails: what is wrong becomes a token for the parser to
//! report, and for the editor to colour.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script::compiler) enum Kind {
    Word,
    Number,
    /// In double quotes.
    String,
    /// In single quotes.
    Name,
    Symbol,
    /// A word after a backtick.
    Macro,
    /// A line such as `#exec`.
    Directive,
    Comment,
    CurlyQuoted,
    /// A quote or comment with no end.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::script::compiler) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub source: usize,
    /// In bytes from the start of its source.
    pub start: usize,
    /// Counting through all sources.
    pub line: u32,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// `list` has spaces between its items.
    pub fn is_any(&self, list: &str) -> bool {
        list.split(' ').any(|text| self.is(text))
    }

    /// How it is looked up.
    pub fn key(&self) -> String {
        self.text.to_ascii_lowercase()
    }

    /// An empty token just after it.
    pub fn end(self) -> Self {
        Self { text: "", start: self.start + self.text.len(), ..self }
    }
}

const LONG_SYMBOLS: [&str; 20] = [
    ">>>", "==", "!=", "<=", ">=", "~=", "&&", "||", "^^", "++", "--", "+=", "-=", "*=", "/=",
    "$=", "@=", "<<", ">>", "**",
];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub(in crate::script::compiler) struct Lexer<'a> {
    text: &'a str,
    source: usize,
    offset: usize,
    line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, source: usize, first_line: u32) -> Self {
        Self { text, source, offset: 0, line: first_line }
    }

    pub fn token(&mut self) -> Token<'a> {
        // Pasted text brings byte order marks, and spaces with no width.
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}';
        self.take(span(&self.text[self.offset..], 0, &is_blank));
        let (start, line) = (self.offset, self.line);
        let (kind, length) = measure(&self.text[start..]);
        Token { kind, text: self.take(length), source: self.source, start, line }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.text[self.offset..][..length];
        self.offset += length;
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count() as u32;
        taken
    }
}

/// Where the run of such characters that starts at `from` ends.
fn span(text: &str, from: usize, belongs: &dyn Fn(char) -> bool) -> usize {
    text[from..].find(|letter| !belongs(letter)).map_or(text.len(), |length| from + length)
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The kind and length of the token that `rest` starts with.
fn measure(rest: &str) -> (Kind, usize) {
    let Some(first) = rest.chars().next() else { return (Kind::End, 0) };
    let line_end = || span(rest, 0, &|letter| letter != '\n' && letter != '\r');
    match (first, rest.as_bytes().get(1)) {
        ('/', Some(b'/')) => (Kind::Comment, line_end()),
        ('/', Some(b'*')) => block_comment(rest),
        ('#', _) => (Kind::Directive, line_end()),
        ('`', _) => match span(rest, 1, &is_in_word) {
            end if rest[..end].eq_ignore_ascii_case("`include") => (Kind::Directive, line_end()),
            end => (Kind::Macro, end),
        },
        ('"', _) => quoted(rest, Kind::String, &['"']),
        ('\'', _) => quoted(rest, Kind::Name, &['\'']),
        ('0'..='9', _) | ('.', Some(b'0'..=b'9')) => (Kind::Number, number(rest)),
        _ if CURLY_QUOTES.contains(&first) => {
            (Kind::CurlyQuoted, quoted(rest, Kind::String, &CURLY_QUOTES).1)
        }
        _ if is_in_word(first) => (Kind::Word, span(rest, 0, &is_in_word)),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    }
}

fn number(rest: &str) -> usize {
    let is_in_number = |letter| is_in_word(letter) || letter == '.';
    let end = span(rest, 0, &is_in_number);
    let has_signed_exponent = rest[..end].ends_with(['e', 'E'])
        && !rest[..end].contains(['x', 'X'])
        && rest[end..].starts_with(['+', '-']);
    if has_signed_exponent { span(rest, end + 1, &is_in_number) } else { end }
}

fn quoted(rest: &str, kind: Kind, closers: &[char]) -> (Kind, usize) {
    let mut is_escaped = false;
    for (index, letter) in rest.char_indices().skip(1) {
        if letter == '\n' || letter == '\r' {
            return (Kind::Unclosed, index);
        }
        if closers.contains(&letter) && !is_escaped {
            return (kind, index + letter.len_utf8());
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    (Kind::Unclosed, rest.len())
}

/// They nest, as in Unreal.
fn block_comment(rest: &str) -> (Kind, usize) {
    let (mut depth, mut end) = (1, 2);
    while depth > 0 {
        match rest.as_bytes().get(end..end + 2) {
            Some(b"/*") => (depth, end) = (depth + 1, end + 2),
            Some(b"*/") => (depth, end) = (depth - 1, end + 2),
            Some(_) => end += 1,
            None => return (Kind::Unclosed, rest.len()),
        }
    }
    (Kind::Comment, end)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Keyword,
    /// A word that decides where code runs or what travels.
    Network,
    Literal,
    Comment,
    Wrong,
}

const KEYWORDS: &str = "class extends expands var local const struct enum function event exec \
    final private static optional out if else for while do until switch case default break \
    continue return foreach super self defaultproperties bool byte int float string name vector";
const NETWORK_WORDS: &str = "replication repnotify simulated reliable unreliable server client \
    multicast Role RemoteRole bNetDirty bNetInitial bNetOwner ROLE_None ROLE_SimulatedProxy \
    ROLE_AutonomousProxy ROLE_Authority";

/// Cuts a source into byte ranges with no gaps, for an editor to colour.
pub fn highlight(source: &str) -> Vec<(Range<usize>, Style)> {
    let (mut lexer, mut pieces, mut done) = (Lexer::new(source, 0, 1), Vec::new(), 0);
    loop {
        let token = lexer.token();
        let style = match token.kind {
            Kind::Word if token.is_any(NETWORK_WORDS) => Style::Network,
            Kind::Word if token.is_any(KEYWORDS) => Style::Keyword,
            Kind::Word if token.is_any("true false none") => Style::Literal,
            Kind::Word | Kind::Symbol => continue,
            Kind::Macro => Style::Keyword,
            Kind::Number | Kind::String | Kind::Name => Style::Literal,
            Kind::Comment | Kind::Directive => Style::Comment,
            Kind::CurlyQuoted | Kind::Unclosed => Style::Wrong,
            Kind::End => Style::Plain,
        };
        pieces.extend((done < token.start).then_some((done..token.start, Style::Plain)));
        if token.kind == Kind::End {
            return pieces;
        }
        done = token.end().start;
        pieces.push((token.start..done, style));
    }
}
