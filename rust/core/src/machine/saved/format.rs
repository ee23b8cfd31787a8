//! The stored form of a save.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{SaveError, Saved, Signature};
use crate::machine::findings::Findings;
use crate::machine::supplement::Supplement;
use crate::machine::unfinished::Unfinished;
use crate::{Snapshot, StateId, Time, TransitionId, limits};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename = "Saved")]
pub(super) struct Fields<D> {
    pub(super) version: u32,
    pub(super) chart: u32,
    /// Each path starts with `/` if other states shared its last name, and can then be matched by nothing less.
    pub(super) states: Vec<(StateId, String)>,
    pub(super) transitions: Vec<(TransitionId, Signature)>,
    pub(super) snapshot: Snapshot<D>,
    #[serde(default = "Option::default")]
    pub(super) unfinished: Option<SavedWork<D>>,
    #[serde(default = "Option::default")]
    pub(super) supplement: Option<Box<SavedSupplement<D>>>,
}

/// What version 3 adds: a snapshot's supplement, and what the serde form of version 2 leaves out of unfinished work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSupplement<D> {
    kept: Supplement<D>,
    findings: Findings,
    names_outcome: bool,
}

impl<D> SavedSupplement<D> {
    pub(super) fn take_from(snapshot: &mut Snapshot<D>) -> Option<Box<Self>> {
        let names_outcome = snapshot.unfinished.as_mut().is_some_and(|work| std::mem::take(&mut work.names_outcome));
        let deciding = snapshot.unfinished.as_mut().and_then(|work| work.deciding.as_mut());
        let findings = deciding.map(|deciding| std::mem::take(&mut deciding.findings)).unwrap_or_default();
        let kept = snapshot.supplement.take();
        (kept.is_some() || names_outcome || findings != Findings::default())
            .then(|| Box::new(Self { kept: kept.map(|kept| *kept).unwrap_or_default(), findings, names_outcome }))
    }

    /// Checks what fitting the snapshot to a chart does not put right.
    pub(super) fn put_in(self, snapshot: &mut Snapshot<D>, version: u32) -> Result<(), SaveError> {
        let require = |holds: bool, damage| if holds { Ok(()) } else { Err(SaveError::Damaged(damage)) };
        let Supplement { cooldowns, entry_data, .. } = &self.kept;
        require(version >= 3, "it has cooldowns, a generator or entry data, which its version cannot")?;
        require(cooldowns.is_sorted_by(|a, b| a.0 < b.0), "its cooldowns are out of order")?;
        require(cooldowns.iter().all(|&(_, end)| end <= snapshot.now + Time::LATEST), "a cooldown is out of range")?;
        require(entry_data.pushed.len() <= snapshot.stack.len(), "it has entry data for a push that it lacks")?;
        require(entry_data.lists().all(|list| list.is_sorted_by(|a, b| a.0 < b.0)), "its entry data is out of order")?;
        if let Some(work) = &mut snapshot.unfinished {
            work.names_outcome = self.names_outcome;
            if let Some(deciding) = &mut work.deciding {
                deciding.findings = self.findings;
            }
        }
        snapshot.supplement = self.kept.boxed();
        Ok(())
    }
}

/// Unfinished work, with what the serde forms of version 1 leave out of the queues.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedWork<D> {
    work: Box<Unfinished<D>>,
    /// The chain of steps that led to each timer, internal event, deferred event and waiting request, in that order.
    depths: Vec<u32>,
    /// For each waiting request, whether it counts only in the visit that is under way.
    tied: Vec<bool>,
}

fn depths<D>(snapshot: &mut Snapshot<D>) -> impl Iterator<Item = &mut u32> {
    (snapshot.timers.iter_mut().map(|timer| &mut timer.depth))
        .chain(snapshot.internal.iter_mut().map(|internal| &mut internal.depth))
        .chain(snapshot.deferred.iter_mut().map(|held| &mut held.depth))
        .chain(snapshot.waiting.iter_mut().map(|waiting| &mut waiting.depth))
}

impl<D> SavedWork<D> {
    pub(super) fn take_from(snapshot: &mut Snapshot<D>) -> Option<Self> {
        Some(Self {
            work: snapshot.unfinished.take()?,
            depths: depths(snapshot).map(std::mem::take).collect(),
            tied: snapshot.waiting.iter_mut().map(|waiting| std::mem::take(&mut waiting.serial) != 0).collect(),
        })
    }

    /// Checks what can be checked without a chart. A machine fits the rest to its states when it is restored.
    pub(super) fn put_in(mut self, snapshot: &mut Snapshot<D>, version: u32) -> Result<(), SaveError> {
        let require = |holds: bool, damage| if holds { Ok(()) } else { Err(SaveError::Damaged(damage)) };
        let work = &mut self.work;
        let active = work.position.as_ref().map_or(&[][..], |position| &position.active);
        let lengths = (depths(snapshot).count(), snapshot.waiting.len());
        require(version >= 2, "it has unfinished work, which its version cannot")?;
        require(lengths == (self.depths.len(), self.tied.len()), "its unfinished work does not match its queues")?;
        require(work.step.tasks.len() <= 8 * limits::STATES, "its unfinished step is too long")?;
        require(active.is_sorted_by(|a, b| a.0 < b.0), "its active states are out of order")?;
        require(active.iter().all(|&(_, since)| since <= snapshot.now), "a state was entered in the future")?;
        require(
            work.tick.iter().all(|tick| snapshot.now + tick.left <= Time::LATEST && tick.delta.is_finite()),
            "its unfinished tick is out of range",
        )?;
        // Any chain past the limit is cut in the same way.
        let capped = |depth: u32| depth.min(limits::CHAIN + 1);
        work.depth = capped(work.depth);
        depths(snapshot).zip(self.depths).for_each(|(depth, saved)| *depth = capped(saved));
        snapshot.waiting.iter_mut().zip(self.tied).for_each(|(waiting, tied)| waiting.serial = tied.into());
        snapshot.unfinished = Some(self.work);
        Ok(())
    }
}

// A save has just the fields of its version, so that the release which brought that version in can read it.
impl<D: Serialize> Serialize for Fields<D> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        let has_supplement = self.version >= 3 || self.supplement.is_some();
        let has_unfinished = self.version >= 2 || self.unfinished.is_some();
        let mut fields =
            writer.serialize_struct("Saved", 5 + usize::from(has_unfinished) + usize::from(has_supplement))?;
        fields.serialize_field("version", &self.version)?;
        fields.serialize_field("chart", &self.chart)?;
        fields.serialize_field("states", &self.states)?;
        fields.serialize_field("transitions", &self.transitions)?;
        fields.serialize_field("snapshot", &self.snapshot)?;
        if has_unfinished {
            fields.serialize_field("unfinished", &self.unfinished)?;
        }
        if has_supplement {
            fields.serialize_field("supplement", &self.supplement)?;
        }
        fields.end()
    }
}

// Written out because a format with no field names, such as postcard, has only the version to tell it where a save ends.
impl<'de, D: Deserialize<'de>> Deserialize<'de> for Saved<D> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        const NAMES: &[&str] = &["version", "chart", "states", "transitions", "snapshot", "unfinished", "supplement"];
        reader.deserialize_struct("Saved", NAMES, FieldsVisitor(PhantomData)).map(Self)
    }
}

struct FieldsVisitor<D>(PhantomData<D>);

impl<'de, D: Deserialize<'de>> Visitor<'de> for FieldsVisitor<D> {
    type Value = Fields<D>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Saved")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let missing = A::Error::missing_field;
        let version = items.next_element()?.ok_or_else(|| missing("version"))?;
        Ok(Fields {
            version,
            chart: items.next_element()?.ok_or_else(|| missing("chart"))?,
            states: items.next_element()?.ok_or_else(|| missing("states"))?,
            transitions: items.next_element()?.ok_or_else(|| missing("transitions"))?,
            snapshot: items.next_element()?.ok_or_else(|| missing("snapshot"))?,
            unfinished: if matches!(version, 2 | 3) { items.next_element()?.flatten() } else { None },
            supplement: if version == 3 { items.next_element()?.flatten() } else { None },
        })
    }
}
