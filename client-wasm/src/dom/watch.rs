//! Values that follow other values. Leptos compiles its machinery afresh for each type that it is
//! given, so everything here is boxed into one, for the same reason as `View` is.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use reactive_graph::computed::Memo;

use super::{Get, untrack};

type Erased = Arc<dyn Any + Send + Sync>;

/// What a [`Watch`] can hold.
pub trait Watchable: PartialEq + Clone + Send + Sync + 'static {}
impl<T: PartialEq + Clone + Send + Sync + 'static> Watchable for T {}

/// A `Memo`: worked out again when what it reads changes, and noticed only if it differs.
pub struct Watch<T>(Memo<Erased>, PhantomData<fn() -> T>);

impl<T> Copy for Watch<T> {}
impl<T> Clone for Watch<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Watchable> Watch<T> {
    pub fn new(work: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let differs = |old: Option<&Erased>, new: Option<&Erased>| {
            old.and_then(|old| old.downcast_ref::<T>()) != new.and_then(|new| new.downcast_ref())
        };
        Self(memo(Box::new(move || Arc::new(work())), differs), PhantomData)
    }

    pub fn read(self) -> Arc<T> {
        self.0.get().downcast().expect("it holds what it was made with")
    }

    pub fn get(self) -> T {
        T::clone(&self.read())
    }

    pub fn get_untracked(self) -> T {
        untrack(|| self.get())
    }

    /// A memo that has never been read follows nothing, so this reads it.
    pub fn track(self) {
        self.0.get();
    }
}

fn memo(
    work: Box<dyn Fn() -> Erased + Send + Sync>,
    differs: fn(Option<&Erased>, Option<&Erased>) -> bool,
) -> Memo<Erased> {
    Memo::new_with_compare(move |_| work(), differs)
}
