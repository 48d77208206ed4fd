//! The techniques that hide latency. Each client chooses its own, to see what each one does.

/// A part of what a player predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Part {
    /// Where its avatar is.
    Movement,
    /// Its commands, and what its buttons do.
    Actions,
}

/// One way of hiding latency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// The client runs this part of its input without waiting for the server.
    Prediction(Part),
    /// After a wrong prediction the client replays its later inputs. Without it, it snaps back.
    Reconciliation,
    /// Other actors are shown a little in the past, so that they move smoothly.
    Interpolation,
    /// The server runs an input against the places in which the player saw the others.
    LagCompensation,
}

/// The techniques that a client uses. By default it uses all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Techniques {
    is_off: [bool; 5],
}

impl Technique {
    fn index(self) -> usize {
        match self {
            Self::Prediction(Part::Movement) => 0,
            Self::Prediction(Part::Actions) => 1,
            Self::Reconciliation => 2,
            Self::Interpolation => 3,
            Self::LagCompensation => 4,
        }
    }
}

impl Techniques {
    /// Whether the technique is on.
    pub fn has(self, technique: Technique) -> bool {
        !self.is_off[technique.index()]
    }

    /// The same, with one technique switched on or off.
    #[must_use]
    pub fn with(mut self, technique: Technique, is_on: bool) -> Self {
        self.is_off[technique.index()] = !is_on;
        self
    }
}
