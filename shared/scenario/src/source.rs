//! Changing a scenario's text in place, so that its comments and layout survive.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

type Node<'a> = Spanned<DeValue<'a>>;
/// Keys, and their values as TOML.
pub type Fields<'a> = [(&'a str, String)];

/// Text as a TOML string, whose escapes are JSON's.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What a person typed as a TOML value. A bare word is text.
pub fn literal(typed: &str) -> String {
    let typed = typed.trim();
    if DeValue::parse(typed).is_ok() || ["true", "false"].contains(&&*typed.to_lowercase()) {
        typed.to_owned()
    } else {
        quoted(typed)
    }
}

/// Where a list such as `step` takes its next table.
#[derive(Clone, Copy)]
pub struct Tail {
    pub at: usize,
    /// The list is `step = [ … ]`, and not a row of `[[step]]` tables.
    pub is_inline: bool,
}

impl Tail {
    pub fn table(self, list: &str, fields: &Fields) -> String {
        let pairs: Vec<_> = fields.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        if self.is_inline {
            format!("  {{ {} }},\n", pairs.join(", "))
        } else {
            format!("\n[[{list}]]\n{}\n", pairs.join("\n"))
        }
    }
}

/// The reader has accepted the text, so the only faults to recover from are its `True`s.
fn parse(text: &str) -> DeTable<'_> {
    DeTable::parse_recoverable(text).0.into_inner()
}

fn get<'a>(table: &'a DeTable<'a>, key: &str) -> Option<&'a Node<'a>> {
    table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key)).map(|(_, node)| node)
}

fn items<'a>(root: &'a DeTable<'a>, list: &str) -> &'a [Node<'a>] {
    get(root, list).and_then(|node| node.get_ref().as_array()).map_or(&[], |items| items)
}

/// A `[[table]]`'s own span is only its heading.
fn end(node: &Node) -> usize {
    let inner = match node.get_ref() {
        DeValue::Table(table) => table.values().map(end).max(),
        DeValue::Array(items) => items.iter().map(end).max(),
        _ => None,
    };
    inner.unwrap_or(0).max(node.span().end)
}

fn is_headed(text: &str, node: &Node) -> bool {
    let start = if node.get_ref().is_table() { "[" } else { "[[" };
    text[node.span()].starts_with(start)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}

/// Where the comma after a list's item ends, if there is one.
fn after_comma(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at = text.len() - text[at..].trim_start().len();
        match text.as_bytes().get(at)? {
            b',' => return Some(at + 1),
            b'#' => at = line_end(text, at),
            _ => return None,
        }
    }
}

/// Makes a list ready to take another table, and starts it if there is none.
pub fn open_list(text: &mut String, list: &str) -> Tail {
    if !text.ends_with('\n') {
        text.push('\n');
    }
    let (has_headings, found) = {
        let root = parse(text);
        let has_headings = root.values().any(|node| is_headed(text, node));
        let last_end = items(&root, list).last().map(end);
        (has_headings, get(&root, list).map(|n| (is_headed(text, n), n.span().end - 1, last_end)))
    };
    match found {
        Some((false, mut bracket, last_end)) => {
            if let Some(last_end) = last_end.filter(|at| after_comma(text, *at).is_none()) {
                text.insert(last_end, ',');
                bracket += 1;
            }
            if !text[line_start(text, bracket)..bracket].trim().is_empty() {
                text.insert(bracket, '\n');
                bracket += 1;
            }
            Tail { at: line_start(text, bracket), is_inline: true }
        }
        _ if has_headings => Tail { at: text.len(), is_inline: false },
        _ => {
            text.push_str(&format!("\n{list} = [\n]\n"));
            Tail { at: text.len() - "]\n".len(), is_inline: true }
        }
    }
}

pub fn append(text: &mut String, list: &str, fields: &Fields) {
    let tail = open_list(text, list);
    text.insert_str(tail.at, &tail.table(list, fields));
}

/// Sets a top-level key, and returns where its value now is.
pub fn set_top(text: &mut String, key: &str, value: &str) -> Range<usize> {
    let (found, first_key) = {
        let root = parse(text);
        (get(&root, key).map(Node::span), root.keys().map(|key| key.span().start).min())
    };
    let start = if let Some(span) = found {
        text.replace_range(span.clone(), value);
        span.start
    } else {
        let line = line_start(text, first_key.unwrap_or(0));
        text.insert_str(line, &format!("{key} = {value}\n"));
        line + key.len() + " = ".len()
    };
    start..start + value.len()
}

/// Sets a key of one of a list's tables.
pub fn set(text: &mut String, list: &str, index: usize, key: &str, value: &str) {
    let (place, new) = {
        let root = parse(text);
        let Some(item) = items(&root, list).get(index) else { return };
        let Some(table) = item.get_ref().as_table() else { return };
        let own = table.values().filter(|node| !is_headed(text, node));
        let last = own.map(end).max().unwrap_or(item.span().end);
        match get(table, key) {
            Some(old) => (old.span(), value.to_owned()),
            None if is_headed(text, item) => {
                let line_end = last + text[last..].find('\n').unwrap_or(text.len() - last);
                (line_end..line_end, format!("\n{key} = {value}"))
            }
            None => (last..last, format!(", {key} = {value}")),
        }
    };
    text.replace_range(place, &new);
}

/// One of a list's tables.
pub struct Item {
    /// With its comma, and its whole lines if it shares them with no other.
    pub span: Range<usize>,
    pub tick: Option<u32>,
}

pub fn list(text: &str, list: &str) -> Vec<Item> {
    let item = |node: &Node| {
        let (start, end) = (node.span().start, end(node));
        let end = after_comma(text, end).unwrap_or(end);
        let lines = line_start(text, start)..line_end(text, end);
        let rest = text[end..lines.end].trim();
        let is_alone = text[lines.start..start].trim().is_empty()
            && rest.chars().next().is_none_or(|c| c == '#');
        let tick = node.get_ref().as_table().and_then(|table| get(table, "tick"));
        let tick = tick.and_then(|tick| tick.get_ref().as_integer());
        Item {
            span: if is_alone { lines } else { start..end },
            tick: tick.and_then(|tick| u32::from_str_radix(tick.as_str(), tick.radix()).ok()),
        }
    };
    items(&parse(text), list).iter().map(item).collect()
}

/// The text without these spans, which are in order.
pub fn without(text: &str, spans: impl Iterator<Item = Range<usize>>) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for span in spans {
        kept.push_str(&text[from..span.start]);
        from = span.end;
    }
    kept + &text[from..]
}

/// The text without these top-level keys, whether they are values or tables with headings, and
/// without the comments that stand just above them.
pub fn without_keys(text: &str, keys: &[&str]) -> String {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut is_cut = vec![false; text.len()];
    let root = parse(text);
    for node in keys.iter().filter_map(|key| get(&root, key)) {
        mark(text, node, &mut is_cut);
    }
    let (mut kept, mut remarks, mut at) = (String::new(), String::new(), 0);
    for line in text.split_inclusive('\n') {
        // The last line of a long string may look like a comment.
        let is_comment = line.starts_with('#') && !line.contains("'''") && !line.contains("\"\"\"");
        if is_cut[at..at + line.len()].contains(&true) {
            remarks.clear();
        } else if is_comment || line.trim().is_empty() {
            remarks.push_str(line);
        } else {
            kept = kept + &std::mem::take(&mut remarks) + line;
        }
        at += line.len();
    }
    kept
}

fn mark(text: &str, node: &Node, is_cut: &mut [bool]) {
    match node.get_ref() {
        DeValue::Array(items) if is_headed(text, node) => {
            items.iter().for_each(|item| mark(text, item, is_cut));
        }
        value => {
            is_cut[node.span()].fill(true);
            let inner = value.as_table().into_iter().flat_map(DeTable::values);
            inner.for_each(|node| mark(text, node, is_cut));
        }
    }
}
