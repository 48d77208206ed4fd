//! The switches for the techniques that hide latency.

use super::Part;

/// Which techniques a client uses. All are on unless a lesson turns one off, and the engine
/// is Unreal 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The owner moves its pawn without waiting for the server.
    pub prediction: bool,
    /// After a wrong prediction the owner replays its later inputs. Without it, it snaps back.
    pub reconciliation: bool,
    /// Other actors are shown a little in the past, so that they move smoothly.
    pub interpolation: bool,
    /// The server judges an instant-hit shot by where the shooter saw the targets.
    pub lag_compensation: bool,
    /// The owner switches and fires weapons without waiting for the server.
    pub predict_weapons: bool,
    /// As in today's Unreal, plain functions run wherever they are called, and a repnotify
    /// variable only notifies if it has changed. A scenario spells it `engine = "ue5"`.
    pub ue5: bool,
    /// Pawns can be hurt. A class of students starts without it.
    pub damage: bool,
    /// An event can restart the round. A class starts without that, as any student could fire it.
    pub restarts: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            prediction: true,
            reconciliation: true,
            interpolation: true,
            lag_compensation: true,
            predict_weapons: true,
            ue5: false,
            damage: true,
            restarts: true,
        }
    }
}

impl Rules {
    /// Each switch under the name that it has in a scenario.
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 5] {
        [
            ("prediction", &mut self.prediction),
            ("reconciliation", &mut self.reconciliation),
            ("interpolation", &mut self.interpolation),
            ("lag_compensation", &mut self.lag_compensation),
            ("predict_weapons", &mut self.predict_weapons),
        ]
    }

    pub(crate) fn switch(&mut self, changes: &[(&str, bool)]) {
        self.ue5 = changes.iter().find(|(named, _)| *named == "ue5").map_or(self.ue5, |c| c.1);
        for (key, switch) in self.switches() {
            *switch = changes.iter().find(|(named, _)| *named == key).map_or(*switch, |c| c.1);
        }
    }

    pub(crate) fn predicts(self, part: Part) -> bool {
        match part {
            Part::Movement => self.prediction,
            Part::Weapons => self.predict_weapons,
        }
    }
}
