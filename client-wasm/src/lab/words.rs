//! The Lab's sentences, as elements.

use replab_lab::{Machine, Phrase, Word};

use super::LabState;
use crate::dom::*;

pub fn phrase(state: LabState, phrase: &Phrase) -> View {
    phrase.0.iter().fold(View::default(), |sentence, word| match word {
        Word::Plain(text) => sentence.text(text),
        Word::Code(code) => sentence.child(el("code").text(code)),
        Word::Client(client, name) => sentence
            .child(el("b.who").attr("style", state.style(Machine::Client(*client))).text(name)),
    })
}
